#pragma once

#include <filesystem>
#include <string>

#include <tmap/data/encode.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/mapper.hpp>
#include <tmap/workflow/study.hpp>

namespace tmap::inline v0 {

/// Which variables a run scores.
enum class Scored { all, metadata, table };

/// `ShuffleSamples` or `ShuffleNodes`, chosen at run time.
struct ChosenShuffle : ShuffleSamples {
  bool moves_nodes = false;
};

/// All that a run chooses at run time. The flags of the `tmap` command fill it in.
struct RunSettings {
  StudyFiles files{};
  std::filesystem::path out{};

  /// For the lens, unless distances or a lens are given.
  std::string metric = "braycurtis";
  /// For clustering. "given" means the given distances, which also serve when there is no table.
  std::string cluster_metric = "euclidean";
  Pcoa pcoa{};
  GridCover cover{};
  Dbscan dbscan{};
  bool keep_noise = false;

  EncodeOptions encoding{};
  Scored scored = Scored::all;
  Safe<ChosenShuffle> safe{};
  bool write_p_values = false;
};

}  // namespace tmap::inline v0
