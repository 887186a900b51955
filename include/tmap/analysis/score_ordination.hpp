#pragma once

#include <utility>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/filter/pca.hpp>

namespace tmap::inline v0 {

/// Variables that are enriched in the same places lie close together.
struct ScoreOrdination {
  std::vector<Index> variables;
  Lens positions;  ///< A row for each.
};

/// The principal components of the SAFE scores, with a point for each of `among` that is enriched somewhere.
/// The others' scores are noise, which would pile up in one spot and pull the centre to it.
inline ScoreOrdination ordinate_scores(const Variables& variables, const Enrichment& enrichment,
                                       const Among& among = {}, Index components = 2,
                                       const Execution& execution = {}) {
  detail::require(components >= 1, "components", components, "at least 1");
  ScoreOrdination found{detail::enriched_variables(variables, enrichment, among),
                        Eigen::MatrixXd(0, components)};
  for (Index axis = 1; axis <= components; ++axis)
    found.positions.axes.push_back(detail::message("PC", axis));
  if (found.variables.empty()) return found;
  const Eigen::MatrixXd& all = enrichment.enriched.score;
  const RowMatrix scores = all(Eigen::seqN(0, all.rows()), found.variables).transpose();
  found.positions = principal_components(Table::view(scores), components, execution.nested()).lens;
  return found;
}

}  // namespace tmap::inline v0
