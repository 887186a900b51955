#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/node_means.hpp>
#include <tmap/network/network.hpp>
#include <tmap/network/unit_kinds.hpp>

namespace tmap::inline v0 {

/// One variable's findings. In a summary of decline, read "declined" for "enriched".
struct SummaryRow {
  std::string name;
  Source source = Source::metadata;
  Index variable = 0;      ///< Its column in the `Variables` and the `Enrichment`.
  double total_score = 0;  ///< The sum of its SAFE scores over all nodes.
  Index enriched_nodes = 0;
  Index enriched_samples = 0;  ///< The distinct members of those nodes.
  double enriched_score = 0;   ///< The sum of its SAFE scores over those nodes.
  double abundance_ratio = 0;  ///< Its sum over those samples / over all samples; `missing` if that is 0.
  double score_ratio = 0;      ///< enriched_score / total_score, or 0.
  Index observed_samples = 0;
  Association association{};
};

/// Ranked by enriched score; then by association p and effect, total score and name.
using Summary = std::vector<SummaryRow>;

namespace detail {

inline void rank(Summary& summary) {
  std::ranges::sort(summary, {}, [](const SummaryRow& row) {
    return std::tuple(-row.enriched_score, std::fmin(row.association.p, 1),
                      -std::fmax(row.association.effect, 0), -row.total_score, std::string_view(row.name));
  });
}

/// Sets all of `row` that follows from the scores and the values.
inline void add_findings(SummaryRow& row, const UnitKinds& kinds, const IndexLists& kinds_of_node,
                         const SparseValues& cells, const Enrichment& enrichment, Direction direction) {
  const auto scores = enrichment[direction].score.col(row.variable);
  std::vector<char> is_enriched(kinds.count());
  for (Index node = 0; node < scores.size(); ++node) {
    row.total_score += scores[node];
    if (!enrichment.is_significant(node, row.variable, direction)) continue;
    ++row.enriched_nodes;
    row.enriched_score += scores[node];
    for (const Index kind : kinds_of_node[node])
      if (std::exchange(is_enriched[kind], 1) == 0) row.enriched_samples += kinds.sizes[kind];
  }
  double inside = 0;
  double everywhere = 0;
  for (Index k = 0; k < cells.size(); ++k) {
    if (std::isnan(cells.values[k])) continue;
    everywhere += cells.values[k];
    inside += cells.values[k] * is_enriched[kinds.of_unit[cells.rows[k]]];
  }
  row.abundance_ratio = everywhere != 0 ? inside / everywhere : missing;
  row.score_ratio = row.total_score > 0 ? row.enriched_score / row.total_score : 0;
}

/// `members` are the positions of each node's values in a variable.
template <VariableUnit Unit>
Summary summarize(const IndexLists& members, const VariablesOf<Unit>& variables, const Enrichment& enrichment,
                  Direction direction, const Execution& execution) {
  const Eigen::MatrixXd& scores = enrichment[direction].score;
  if (scores.rows() != std::ssize(members) || scores.cols() != variables.size()) {
    throw InvalidArgument(message("the enrichment is of ", counted(scores.rows(), "node"), " and ",
                                  counted(scores.cols(), "variable"), ", not of these ", members.size(),
                                  " and ", variables.size()));
  }
  const UnitKinds kinds(members, variables.length());
  const IndexLists kinds_of_node = invert(kinds.nodes, scores.rows());
  Summary summary(variables.size());
  parallel_for(execution, "", variables.size(), [&](Index variable) {
    SummaryRow& row = summary[variable] = {variables.name(variable), variables.source(variable), variable};
    add_findings(row, kinds, kinds_of_node, variables.non_zeros(variable), enrichment, direction);
    row.observed_samples = variables.observed_count(variable);
    if (!enrichment.associations.empty()) row.association = enrichment.associations.at(variable);
  });
  rank(summary);
  return summary;
}

}  // namespace detail

/// A ranked row for each variable.
inline Summary summarize(const Network& network, const Variables& variables, const Enrichment& enrichment,
                         Direction direction = Direction::enriched, const Execution& execution = {}) {
  detail::require_same_samples(network, variables);
  return detail::summarize(members(network), variables, enrichment, direction, execution);
}

/// The same for values of vertices, each of which counts as one sample.
inline Summary summarize(const NodeVariables& variables, const Enrichment& enrichment,
                         Direction direction = Direction::enriched, const Execution& execution = {}) {
  return detail::summarize(detail::each_alone(variables.length()), variables, enrichment, direction,
                           execution);
}

}  // namespace tmap::inline v0
