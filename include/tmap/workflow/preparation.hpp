#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <tmap/core/percentile.hpp>
#include <tmap/data/taxonomy.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/data/tree.hpp>
#include <tmap/workflow/sample_sieve.hpp>

namespace tmap::inline v0 {

enum class Normalization { relative, none, hellinger, clr, standardize };

inline constexpr std::array<std::string_view, 5> normalization_names{"relative", "none", "hellinger", "clr",
                                                                     "standardize"};

/// What is done to a study's table, in this order.
struct Preparation {
  /// Samples with fewer reads are left out.
  double min_depth = 0;
  /// Reads to draw from each sample, or 0 for all. Samples with fewer are left out.
  Index rarefy = 0;
  std::optional<Rank> rank{};
  /// Features present in a smaller share of the samples are left out.
  double min_prevalence = 0;
  /// Leaves out empty samples even if the normalisation could keep them, for a metric that cannot.
  bool drop_empty = false;
  Normalization normalization = Normalization::relative;
  /// For log-ratios, here and in the Aitchison metric.
  std::optional<double> pseudocount{};
  std::uint64_t seed = 0;
};

/// A study's table at the stages that metrics need. Stages that are the same share their memory.
struct StudyTables {
  Table tips;    ///< Not summed to a rank, so that its features are the tree's.
  Table counts;  ///< Not normalised.
  Table normalized;
  std::optional<Tree> tree{};
  /// Samples that were kept although they have under a tenth of the median depth.
  Index shallow_samples = 0;
};

namespace detail {

inline Table normalize(const Table& counts, const Preparation& steps) {
  if (steps.normalization == Normalization::relative) return relative_abundance(counts);
  if (steps.normalization == Normalization::hellinger) return hellinger(counts);
  if (steps.normalization == Normalization::clr) return centred_log_ratio(counts, steps.pseudocount);
  return steps.normalization == Normalization::standardize ? standardize(counts) : counts;
}

/// 0 for a table with negative values, which has no depths.
inline Index count_shallow(const Table& counts) {
  for (Index i = 0; i < counts.sample_count(); ++i)
    if (std::ranges::any_of(counts.cells(i).values, [](double value) { return value < 0; })) return 0;
  const std::vector<double> reads = depths(counts);
  const double limit = Percentile{50}.of(reads) / 10;
  return std::ranges::count_if(reads, [&](double depth) { return depth < limit; });
}

/// Why an empty sample is left out. Saved records have these words, and `RunInputs` looks for them.
inline constexpr std::string_view empty_reason = "empty: every value is 0";

/// `lineages` are needed only for a rank.
inline StudyTables prepare_table(const Table& as_read, const Names& lineages, const Preparation& steps,
                                 SampleSieve& sieve, const Execution& execution) {
  require(steps.min_depth >= 0, "min_depth", steps.min_depth, "0 or more");
  const double least = std::max(steps.min_depth, static_cast<double>(steps.rarefy));
  execution.stop_if_cancelled();
  const std::vector<double> reads = depths(sieve.select(as_read));
  sieve.drop_if([&](Index i) { return least > 0 && reads[i] < least; },
                message("fewer than ", least, " reads"));

  execution.stop_if_cancelled();
  Table tips = sieve.select(as_read);
  if (steps.rarefy != 0) tips = rarefy(tips, steps.rarefy, steps.seed, execution);
  Table counts = steps.rank ? sum_to_rank(tips, lineages, *steps.rank) : tips;
  if (steps.min_prevalence != 0) counts = filter_by_prevalence(counts, steps.min_prevalence);
  require(counts.feature_count() > 0, "the prevalence", steps.min_prevalence,
          "one that some feature reaches");

  if (steps.drop_empty ||
      (steps.normalization != Normalization::none && steps.normalization != Normalization::standardize)) {
    const std::vector<Index> empty = empty_samples(counts);
    sieve.drop_if([&](Index i) { return std::ranges::binary_search(empty, i); }, std::string(empty_reason));
    counts = sieve.select(counts);
  }
  execution.stop_if_cancelled();
  const Index shallow = count_shallow(counts);
  execution.stop_if_cancelled();
  return {steps.rank ? sieve.select(tips) : counts, counts, normalize(counts, steps), {}, shallow};
}

}  // namespace detail
}  // namespace tmap::inline v0
