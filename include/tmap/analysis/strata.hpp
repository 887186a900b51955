#pragma once

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/enrich/node_means.hpp>
#include <tmap/enrich/permutation/standard_scores.hpp>
#include <tmap/network/neighbourhoods.hpp>

namespace tmap::inline v0 {

/// The variable that leads in each node and sample, by its position among the `Variables`; or `unassigned`.
struct Strata {
  std::vector<Index> of_node;
  std::vector<Index> of_sample;
};

namespace detail {

/// With the neighbourhoods that `enrichment` was scored on; the default ones, if it does not say.
inline ScoreModel model_behind(const Network& network, const Enrichment& enrichment,
                               const Execution& execution) {
  const auto given = [&](const char* name) {
    return enrichment.parameters.contains(name) ? enrichment.parameters.at(name) : false;
  };
  const auto radius = given("radius");
  Neighbourhoods nearby = std::holds_alternative<Index>(radius)
                              ? neighbourhoods(network, std::get<Index>(radius), execution)
                              : neighbourhoods(network, Percentile{0.5}, execution);
  return sample_model(network, std::move(nearby.nodes),
                      given("node_weights") == Parameters::mapped_type("size"), execution);
}

/// For each of `candidates`, the nodes where it is enriched and no other scores higher.
inline IndexLists nodes_led(const Enrichment& enrichment, Ids candidates) {
  const Eigen::MatrixXd& scores = enrichment.enriched.score;
  std::vector<double> best(scores.rows());
  for (const Index variable : candidates)
    for (Index node = 0; node < scores.rows(); ++node)
      if (enrichment.is_significant(node, variable))
        best[node] = std::max(best[node], scores(node, variable));
  IndexLists led;
  for (const Index variable : candidates) {
    led.emplace_back();
    for (Index node = 0; node < scores.rows(); ++node)
      if (scores(node, variable) == best[node] && enrichment.is_significant(node, variable))
        led.back().push_back(node);
  }
  return led;
}

}  // namespace detail

/// Each node takes the variable with the highest SAFE score among those enriched there. Many reach the
/// ceiling, so ties go to the higher standardised neighbourhood score. Each sample takes the variable that
/// leads in most of its nodes, with ties broken by the sum of those standardised scores.
inline Strata stratify(const Network& network, const Variables& variables, const Enrichment& enrichment,
                       const Among& among = {}, const Execution& execution = {}) {
  detail::require_same_samples(network, variables);
  detail::require_same_nodes(network, enrichment);
  Strata strata{std::vector(node_count(network), unassigned), std::vector(sample_count(network), unassigned)};
  const std::vector<Index> candidates = detail::enriched_variables(variables, enrichment, among);
  if (candidates.empty()) return strata;

  const IndexLists led = detail::nodes_led(enrichment, candidates);
  const detail::ScoreModel model = detail::model_behind(network, enrichment, execution);
  std::vector<std::vector<double>> heights(led.size());
  parallel_for(execution, "", std::ssize(led), [&](Index i) {
    if (led[i].empty()) return;
    const Eigen::ArrayXd standard = detail::standard_scores(model, variables.non_zeros(candidates[i]));
    for (const Index node : led[i]) heights[i].push_back(standard[model.score_of(node)]);
  });
  std::vector<Index> leaders(node_count(network), unassigned);  // Among the candidates.
  std::vector<double> highest(leaders.size());
  for (Index i = 0; i < std::ssize(led); ++i) {
    for (Index k = 0; k < std::ssize(led[i]); ++k) {
      const Index node = led[i][k];
      if (leaders[node] != unassigned && heights[i][k] <= highest[node]) continue;
      std::tie(leaders[node], highest[node], strata.of_node[node]) =
          std::tuple(i, heights[i][k], candidates[i]);
    }
  }

  std::vector<Index> of_kind;
  for (const auto& nodes : model.kinds().nodes) {
    std::map<Index, std::pair<Index, double>> votes;
    for (const Index node : nodes) {
      if (leaders[node] == unassigned) continue;
      ++votes[leaders[node]].first;
      votes[leaders[node]].second += highest[node];
    }
    const auto winner = std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second);
    of_kind.push_back(votes.empty() ? unassigned : candidates[winner->first]);
  }
  std::ranges::transform(model.kinds().of_unit, strata.of_sample.begin(),
                         [&](Index kind) { return of_kind[kind]; });
  return strata;
}

struct StratumSize {
  Index variable = 0;
  Index nodes = 0;
  Index samples = 0;
};

/// By nodes and then samples, largest first.
inline std::vector<StratumSize> stratum_sizes(const Strata& strata) {
  std::map<Index, StratumSize> sizes;
  for (const Index variable : strata.of_node)
    ++sizes.try_emplace(variable, StratumSize{variable}).first->second.nodes;
  for (const Index variable : strata.of_sample) ++sizes[variable].samples;
  sizes.erase(unassigned);
  std::vector<StratumSize> ranked;
  ranked.reserve(sizes.size());
  for (const auto& [variable, size] : sizes) ranked.push_back(size);
  std::ranges::sort(ranked, {}, [](const StratumSize& size) {
    return std::tuple(-size.nodes, -size.samples, size.variable);
  });
  return ranked;
}

}  // namespace tmap::inline v0
