#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/analysis/node_sets.hpp>
#include <tmap/cluster/linkage.hpp>

namespace tmap::inline v0 {

struct Domains {
  /// The variables of each domain. Those with more variables come first.
  IndexLists variables;
  /// The domain with the most variables enriched at each node, then with their highest sum of scores; or
  /// `unassigned`.
  std::vector<Index> of_node;
};

namespace detail {

/// Sets of nodes under the Jaccard distance.
struct NodeSetSpace {
  NodeSets sets;

  [[nodiscard]] Index size() const { return sets.count(); }

  void fill(Ids rows, Ids columns, Tile tile) const {
    for (Index r = 0; r < std::ssize(rows); ++r) {
      for (Index c = 0; c < std::ssize(columns); ++c) {
        Index shared = 0;
        sets.count_shared(sets[rows[r]], columns[c], std::span(&shared, 1));
        const Index either = sets.size(rows[r]) + sets.size(columns[c]) - shared;
        tile(r, c) = static_cast<double>(either - shared) / static_cast<double>(either);
      }
    }
  }
};

}  // namespace detail

/// SAFE's domains (Baryshnikova 2016): groups of variables that are enriched in the same places, by average
/// linkage on the Jaccard distance of their enriched nodes. A greater `height` gives fewer, broader domains.
/// It keeps 8 bytes for each pair of enriched variables.
inline Domains domains(const Variables& variables, const Enrichment& enrichment, const Among& among = {},
                       double height = 0.75, const Execution& execution = {}) {
  const std::vector<Index> chosen = detail::enriched_variables(variables, enrichment, among);
  Execution silent = execution;
  silent.progress = nullptr;
  const Labels labels = Linkage{Link::average, height}(detail::NodeSetSpace{{enrichment, chosen}},
                                                       detail::first_indices(std::ssize(chosen)), silent);
  Domains found{IndexLists(labels.empty() ? 0 : std::ranges::max(labels) + 1),
                std::vector(enrichment.enriched.q.rows(), unassigned)};
  for (Index i = 0; i < std::ssize(labels); ++i) found.variables[labels[i]].push_back(chosen[i]);
  std::ranges::sort(found.variables, {}, [&](const auto& group) {
    return std::pair<Index, const std::string&>(-std::ssize(group), variables.name(group[0]));
  });

  std::vector<std::pair<Index, double>> best(found.of_node.size());
  for (Index domain = 0; domain < std::ssize(found.variables); ++domain) {
    std::vector<std::pair<Index, double>> votes(best.size());
    for (const Index variable : found.variables[domain]) {
      for (const Index node : enriched_nodes(enrichment, variable)) {
        ++votes[node].first;
        votes[node].second += enrichment.enriched.score(node, variable);
      }
    }
    for (Index node = 0; node < std::ssize(best); ++node)
      if (votes[node] > best[node])
        std::tie(best[node], found.of_node[node]) = std::pair(votes[node], domain);
  }
  return found;
}

}  // namespace tmap::inline v0
