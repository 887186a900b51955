#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include <tmap/analyze.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>

namespace tmap::inline v0 {

struct AxisMerit {
  Index axis = 0;  ///< Counted from 0.
  double explained_variance = 0;
  /// The sum of the targets' enriched scores on the network of this axis alone.
  double enriched_score = 0;
  double merit = 0;             ///< The product of the two.
  double cumulative_share = 0;  ///< Of all merit, down to this axis.
  bool is_selected = false;
};

/// The paper's supervised choice among the axes of an ordination: they are ranked by merit, and taken until
/// they have `share` of it. With no merit at all, none is taken. The targets then have a hand in the lens, so
/// their p-values on it are too small.
template <Cover C, Clusterer K, EnrichmentScorer S>
std::vector<AxisMerit> select_axes(const Lens& ordination, const AnySpace& for_clusters, const C& cover,
                                   const K& clusterer, const S& scorer, const Variables& targets,
                                   double share = 0.7, const Execution& execution = {}) {
  detail::require(share > 0 && share <= 1, "share", share, "above 0 and at most 1");
  if (ordination.explained_variance.size() != ordination.cols())
    throw InvalidArgument(
        "axes can be selected only from an ordination that gives their explained variance, such as PCoA or "
        "PCA");
  const auto& prepared = prepare_clusterer(clusterer, for_clusters, execution);
  std::vector<AxisMerit> axes;
  for (Index axis = 0; axis < ordination.cols(); ++axis) {
    AxisMerit& found = axes.emplace_back(AxisMerit{axis, ordination.explained_variance[axis]});
    if (found.explained_variance <= 0) continue;
    const Mapper mapper{GivenLens{ordination.col(axis)}, cover, prepared};
    for (const SummaryRow& row : analyze(mapper, scorer, for_clusters, targets, execution).enriched)
      found.enriched_score += row.enriched_score;
    found.merit = found.explained_variance * found.enriched_score;
  }
  std::ranges::sort(axes, {}, [](const AxisMerit& axis) { return std::tuple(-axis.merit, axis.axis); });
  double total = 0;
  for (const AxisMerit& axis : axes) total += axis.merit;
  for (double above = 0; AxisMerit& axis : axes) {
    axis.is_selected = above < share * total;
    above += axis.merit;
    axis.cumulative_share = total > 0 ? above / total : 0;
  }
  return axes;
}

}  // namespace tmap::inline v0
