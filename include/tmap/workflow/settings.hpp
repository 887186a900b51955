#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/analysis/stability.hpp>
#include <tmap/cluster/dbscan.hpp>
#include <tmap/cluster/hdbscan.hpp>
#include <tmap/cluster/k_medoids.hpp>
#include <tmap/cluster/linkage.hpp>
#include <tmap/cover/ball_cover.hpp>
#include <tmap/cover/grid_cover.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/filter/columns.hpp>
#include <tmap/filter/density.hpp>
#include <tmap/filter/tsne.hpp>
#include <tmap/filter/umap.hpp>
#include <tmap/metric/minkowski.hpp>
#include <tmap/network/nerve.hpp>
#include <tmap/workflow/preparation.hpp>
#include <tmap/workflow/study_files.hpp>

namespace tmap::inline v0 {

enum class Job { network, enrichment };

enum class TableFormat { tsv, biom };

/// Which variables a run scores.
enum class Scored { all, metadata, table };

/// Empty for all.
inline std::optional<Source> source_of(Scored scored) {
  if (scored == Scored::all) return {};
  return scored == Scored::table ? Source::table : Source::metadata;
}

/// `FollowDesign` or `ShuffleNodes`, chosen at run time.
struct ChosenShuffle : FollowDesign {
  bool moves_nodes = false;
};

/// The name of the metric that stands for the given distances.
inline constexpr std::string_view given_metric = "given";

struct MetricSettings {
  /// For the lens, unless distances or a lens are given.
  std::string for_lens = "braycurtis";
  /// The given distances serve when there is no table.
  std::string for_clusters = "euclidean";
  Minkowski minkowski{};
  double unifrac_alpha = 0.5;
};

struct FilterSettings {
  /// Several are joined into one lens.
  Names names{"pcoa"};
  /// For each filter that has a choice.
  Index components = 2;
  std::vector<Index> pcoa_axes{};
  double perplexity = Tsne{}.perplexity;
  Index neighbours = Umap{}.neighbours;
  double min_distance = Umap{}.min_distance;
  GaussianDensity density{};
  Columns columns{};
};

struct CoverSettings {
  std::string name = "grid";
  /// For the balanced cover too.
  GridCover grid{};
  BallCover ball{};
};

struct ClustererSettings {
  std::string name = "dbscan";
  Dbscan dbscan{};
  Hdbscan hdbscan{};
  Linkage linkage{};
  KMedoids k_medoids{};
};

struct FindingsSettings {
  /// Variables or text columns. With none, the table's features.
  Names stratify_by{};
  /// Variables or text columns to find subnetworks, partners and stability for. With none, the leading ones.
  Names focus{};
  /// Left out, the usual one; or, with a focus, every significant pair.
  std::optional<Percentile> coenrichment{};
  double domain_height = 0.75;
  /// How many to find, or 0.
  Index enterotypes = 0;
  bool fidelity = false;
  /// With no repeats, it is not assessed.
  StabilityOptions stability{.repeats = 0};
};

/// All that a run chooses at run time. The flags of the `tmap` command fill it in; policies go by the names
/// in <tmap/workflow/choices.hpp>.
struct RunSettings {
  StudyFiles files{};
  Preparation preparation{};
  std::filesystem::path out{};
  /// For rarefaction, lenses and permutations, in place of their own.
  std::uint64_t seed = 0;
  /// With more samples than this, PCoA and eps are approximated. It stands in for the policies' own.
  Index exact_up_to = most_exact_samples;
  /// Bytes. A run that would need more is refused. Left out, it is what the machine has.
  std::optional<Index> memory_limit{};

  MetricSettings metric{};
  FilterSettings filter{};
  CoverSettings cover{};
  ClustererSettings clusterer{};
  NerveOptions nerve{};

  EncodeOptions encoding{};
  Scored scored = Scored::all;
  Safe<ChosenShuffle> safe{};
  /// A table with more features than this is scored in blocks, and only so many keep their scores by node.
  /// Left out, it is as many as make ten million scores, but at least 1,000.
  std::optional<Index> kept_features{};
  bool write_p_values = false;
  FindingsSettings findings{};
  /// Without it, report.html holds nothing about single samples.
  bool reports_samples = true;

  /// `kept_features`, or what stands for it on a network of so many nodes.
  [[nodiscard]] Index most_kept_features(Index nodes) const {
    return kept_features.value_or(std::max<Index>(1000, 10'000'000 / std::max<Index>(nodes, 1)));
  }
};

}  // namespace tmap::inline v0
