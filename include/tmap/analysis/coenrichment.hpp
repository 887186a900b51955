#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <boost/graph/adjacency_list.hpp>

#include <tmap/analysis/among.hpp>
#include <tmap/analysis/overlap_census.hpp>
#include <tmap/core/percentile.hpp>

namespace tmap::inline v0 {

struct CoenrichedVariable {
  std::string name;
  Source source = Source::metadata;
  Index variable = 0;  ///< Its position among the `Variables`.
  Index enriched_nodes = 0;
  double enriched_score = 0;
};

struct CoenrichedPair {
  /// -log10 of the adjusted p-value. Nodes are not independent, so it ranks pairs and is no error rate.
  double weight = 0;
  Index shared = 0;  ///< Nodes where both are enriched.
};

struct CoenrichmentOrigin {
  /// More pairs passed than `most_pairs`.
  bool is_truncated = false;
};

/// Its vertices are the variables that have a partner, by name. Its edges come heaviest first.
using CoenrichmentNetwork = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS,
                                                  CoenrichedVariable, CoenrichedPair, CoenrichmentOrigin>;

struct CoenrichmentOptions {
  /// All pairs of these are tested.
  Among among{};
  /// Keeps only pairs with one of these at an end. Their weights stay the same.
  std::optional<Among> around{};
  /// Keeps significant pairs up to this percentile of the adjusted p-values of all pairs. 100 keeps every
  /// one.
  Percentile percentile{0.5};
  /// Keeps only the heaviest, if there are more.
  Index most_pairs = 100'000;
};

namespace detail {

/// `pairs` hold positions among `variables`, and come heaviest first.
inline CoenrichmentNetwork coenrichment_graph(std::span<const OverlapCensus::Pair> pairs,
                                              const Variables& variables, const Enrichment& enrichment,
                                              bool is_truncated) {
  std::vector<Index> ends;
  for (const auto& pair : pairs) ends.insert(ends.end(), {pair.first, pair.second});
  ends = distinct(std::move(ends));
  std::ranges::sort(ends, {}, [&](Index variable) -> const std::string& { return variables.name(variable); });
  CoenrichmentNetwork graph(ends.size(), {is_truncated});
  std::vector<Index> vertex_of(variables.size());
  for (Index vertex = 0; const Index variable : ends) {
    const std::vector<Index> nodes = enriched_nodes(enrichment, variable);
    graph[vertex] = {variables.name(variable), variables.source(variable), variable, std::ssize(nodes),
                     enrichment.enriched.score.col(variable)(nodes).sum()};
    vertex_of[variable] = vertex++;
  }
  for (const auto& pair : pairs)
    add_edge(vertex_of[pair.first], vertex_of[pair.second], {-pair.log_q / std::numbers::ln10, pair.shared},
             graph);
  return graph;
}

}  // namespace detail

/// Joins variables whose enriched nodes overlap more than by chance, by Fisher's exact test.
inline CoenrichmentNetwork coenrichment(const Variables& variables, const Enrichment& enrichment,
                                        const CoenrichmentOptions& options = {},
                                        const Execution& execution = {}) {
  options.percentile.check();
  detail::require(options.most_pairs >= 1, "most_pairs", options.most_pairs, "at least 1");
  const std::vector<Index> by_name = detail::enriched_variables(variables, enrichment, options.among);
  std::vector<char> is_centre(variables.size());
  for (const Index variable : options.around.value_or(Among()).in(variables)) is_centre[variable] = 1;
  if (by_name.size() < 2) return {};

  const detail::NodeSets unordered(enrichment, by_name);
  std::vector<Index> by_size = detail::first_indices(unordered.count());  // Places in `by_name`.
  std::ranges::sort(by_size, {}, [&](Index place) { return std::tuple(unordered.size(place), place); });
  std::vector<Index> chosen;
  chosen.reserve(by_size.size());
  for (const Index place : by_size) chosen.push_back(by_name[place]);
  const detail::NodeSets sets(enrichment, chosen);
  const Index tested = std::ssize(options.among.in(variables));
  const Index tests = tested * (tested - 1) / 2;
  const detail::OverlapCensus census(sets, enrichment.enriched.q.rows(), static_cast<double>(tests),
                                     enrichment.alpha, execution);

  double last = std::floor(options.percentile.position(tests));
  if (!options.around) last = std::min(last, static_cast<double>(options.most_pairs));
  const auto touches_centre = [&](Index a, Index b) {
    return is_centre[chosen[a]] + is_centre[chosen[b]] > 0;
  };
  std::vector<detail::OverlapCensus::Pair> pairs =
      census.pairs(census.log_q_at(last), touches_centre, execution);
  for (auto& pair : pairs)
    std::tie(pair.first, pair.second) = std::minmax({by_size[pair.first], by_size[pair.second]});
  std::ranges::sort(pairs, {}, [](const auto& pair) {
    return std::tuple(pair.log_q, -pair.shared, pair.first, pair.second);
  });
  const bool is_truncated = std::ssize(pairs) > options.most_pairs;
  if (is_truncated) pairs.resize(options.most_pairs);
  for (auto& pair : pairs)
    std::tie(pair.first, pair.second) = std::pair(by_name[pair.first], by_name[pair.second]);
  return detail::coenrichment_graph(pairs, variables, enrichment, is_truncated);
}

}  // namespace tmap::inline v0
