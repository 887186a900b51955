#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/node_means.hpp>
#include <tmap/network/network.hpp>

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

/// `members_of(node)` gives the positions of the node's values in a variable.
template <VariableUnit Unit, class MembersOf>
Summary summarize(Index node_count, MembersOf members_of, const VariablesOf<Unit>& variables,
                  const Enrichment& enrichment, Direction direction) {
  const Eigen::MatrixXd& scores = enrichment[direction].score;
  if (scores.rows() != node_count || scores.cols() != variables.size()) {
    throw InvalidArgument(message("the enrichment is of ", counted(scores.rows(), "node"), " and ",
                                  counted(scores.cols(), "variable"), ", not of these ", node_count, " and ",
                                  variables.size()));
  }
  Summary summary;
  for (Index variable = 0; variable < variables.size(); ++variable) {
    SummaryRow row{variables.name(variable), variables.source(variable), variable};
    std::vector<char> is_enriched(variables.length());
    for (Index node = 0; node < node_count; ++node) {
      row.total_score += scores(node, variable);
      if (!enrichment.is_significant(node, variable, direction)) continue;
      ++row.enriched_nodes;
      row.enriched_score += scores(node, variable);
      for (const Index sample : members_of(node)) is_enriched[sample] = 1;
    }

    const Eigen::VectorXd values = variables.values(variable);
    double inside = 0;
    double everywhere = 0;
    for (Index sample = 0; sample < values.size(); ++sample) {
      row.enriched_samples += is_enriched[sample];
      if (std::isnan(values[sample])) continue;

      everywhere += values[sample];
      if (is_enriched[sample] != 0) inside += values[sample];
    }
    row.observed_samples = variables.observed_count(variable);
    row.abundance_ratio = everywhere != 0 ? inside / everywhere : missing;
    row.score_ratio = row.total_score > 0 ? row.enriched_score / row.total_score : 0;
    if (!enrichment.associations.empty()) row.association = enrichment.associations.at(variable);
    summary.push_back(std::move(row));
  }
  std::ranges::sort(summary, {}, [](const SummaryRow& row) {
    return std::tuple(-row.enriched_score, std::fmin(row.association.p, 1),
                      -std::fmax(row.association.effect, 0), -row.total_score, std::string_view(row.name));
  });
  return summary;
}

}  // namespace detail

/// A ranked row for each variable.
inline Summary summarize(const Network& network, const Variables& variables, const Enrichment& enrichment,
                         Direction direction = Direction::enriched) {
  detail::require_same_samples(network, variables);
  const auto members_of = [&](Index node) { return Ids(network[node].members); };
  return detail::summarize(node_count(network), members_of, variables, enrichment, direction);
}

/// The same for values of vertices, each of which counts as one sample.
inline Summary summarize(const NodeVariables& variables, const Enrichment& enrichment,
                         Direction direction = Direction::enriched) {
  const auto itself = [](Index node) { return std::array{node}; };
  return detail::summarize(variables.length(), itself, variables, enrichment, direction);
}

}  // namespace tmap::inline v0
