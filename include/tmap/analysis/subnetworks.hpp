#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <tuple>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/analysis/node_sets.hpp>
#include <tmap/core/disjoint_sets.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/network/queries.hpp>
#include <tmap/stats/fisher.hpp>

namespace tmap::inline v0 {

/// Another variable that is enriched in a subnetwork. Its weights are -log10 of Fisher's p-value, times the
/// number of variables that were tried; they rank markers, and are no error rates.
struct Marker {
  Index variable = 0;
  Index nodes = 0;  ///< Of the subnetwork, in which it is enriched.
  /// Against the nodes where the subnetwork's own variable is not enriched.
  double weight = 0;
  /// Against that variable's other subnetworks: how well it tells this one from them. `missing` if there is
  /// none.
  double specificity = missing;
};

/// A connected part of the nodes where one variable is enriched.
struct EnrichedSubnetwork {
  Index variable = 0;
  std::vector<Index> nodes{};
  std::vector<Index> samples{};
  double score = 0;  ///< The sum of the variable's SAFE scores over the nodes.
  /// Local co-enrichment: those with a significant weight or specificity, by the sum of the two.
  std::vector<Marker> markers{};
};

namespace detail {

/// Highest score first.
inline std::vector<EnrichedSubnetwork> split_enriched_nodes(const Network& network,
                                                            const Enrichment& enrichment, Index variable) {
  const std::vector<Index> nodes = enriched_nodes(enrichment, variable);
  DisjointSets parts(node_count(network));
  for (const Index node : nodes)
    for (const auto other : boost::make_iterator_range(adjacent_vertices(node, network)))
      if (enrichment.is_significant(static_cast<Index>(other), variable))
        parts.join(node, static_cast<Index>(other));
  std::vector<EnrichedSubnetwork> found;
  std::vector<Index> places(node_count(network));
  for (const Index node : nodes) {
    if (parts.find(node) == node) {
      places[node] = std::ssize(found);
      found.push_back({variable});
    }
    EnrichedSubnetwork& part = found[places[parts.find(node)]];
    part.nodes.push_back(node);
    part.score += enrichment.enriched.score(node, variable);
  }
  for (EnrichedSubnetwork& part : found) part.samples = samples_of_nodes(network, part.nodes);
  std::ranges::sort(found, {},
                    [](const EnrichedSubnetwork& part) { return std::tuple(-part.score, part.nodes[0]); });
  return found;
}

class MarkerSearch {
 public:
  MarkerSearch(const Variables& variables, const Enrichment& enrichment)
      : enrichment_(&enrichment),
        candidates_(enriched_variables(variables, enrichment, {})),
        sets_(enrichment, candidates_),
        node_count_(enrichment.enriched.q.rows()),
        test_(node_count_) {}

  /// `parts` are all the subnetworks of one variable.
  void add_markers(std::vector<EnrichedSubnetwork>& parts) const {
    const std::vector<Index> whole = enriched_nodes(*enrichment_, parts[0].variable);
    const std::vector<Index> in_whole = shared_with(whole);
    const double least_weight = -std::log10(enrichment_->alpha);
    for (EnrichedSubnetwork& part : parts) {
      const std::vector<Index> in_part = shared_with(part.nodes);
      const Index size = std::ssize(part.nodes);
      for (Index i = 0; i < sets_.count(); ++i) {
        if (in_part[i] == 0 || candidates_[i] == part.variable) continue;
        Marker marker{candidates_[i], in_part[i],
                      weigh({size + node_count_ - std::ssize(whole), size,
                             in_part[i] + sets_.size(i) - in_whole[i], in_part[i]})};
        if (parts.size() > 1) marker.specificity = weigh({std::ssize(whole), size, in_whole[i], in_part[i]});
        if (std::fmax(marker.weight, marker.specificity) >= least_weight) part.markers.push_back(marker);
      }
      rank(part.markers);
    }
  }

 private:
  [[nodiscard]] std::vector<Index> shared_with(Ids nodes) const {
    NodeSets own(node_count_);
    own.add(nodes);
    std::vector<Index> shared(sets_.count());
    sets_.count_shared(own[0], 0, shared);
    return shared;
  }

  [[nodiscard]] double weigh(const OverlapTest::Counts& counts) const {
    return std::max(0.0, -(test_.log_p(counts) + std::log(sets_.count() - 1)) / std::numbers::ln10);
  }

  /// Ties keep the order of names.
  static void rank(std::vector<Marker>& markers) {
    std::vector<Index> order = first_indices(std::ssize(markers));
    std::ranges::sort(order, {}, [&](Index i) {
      return std::tuple(-markers[i].weight - std::fmax(markers[i].specificity, 0), i);
    });
    std::vector<Marker> ranked;
    ranked.reserve(order.size());
    for (const Index i : order) ranked.push_back(markers[i]);
    markers = std::move(ranked);
  }

  const Enrichment* enrichment_;
  std::vector<Index> candidates_;
  NodeSets sets_;
  Index node_count_;
  OverlapTest test_;
};

}  // namespace detail

/// The separate regions where each of `among` is enriched, with their samples and the other variables that
/// mark them. They come by their variable's name, then highest score first.
inline std::vector<EnrichedSubnetwork> enriched_subnetworks(const Network& network,
                                                            const Variables& variables,
                                                            const Enrichment& enrichment,
                                                            const Among& among = {},
                                                            const Execution& execution = {}) {
  detail::require_same_nodes(network, enrichment);
  const std::vector<Index> chosen = detail::enriched_variables(variables, enrichment, among);
  const detail::MarkerSearch search(variables, enrichment);
  std::vector<std::vector<EnrichedSubnetwork>> by_variable(chosen.size());
  parallel_for(execution, "", std::ssize(chosen), [&](Index i) {
    by_variable[i] = detail::split_enriched_nodes(network, enrichment, chosen[i]);
    search.add_markers(by_variable[i]);
  });
  std::vector<EnrichedSubnetwork> all;
  for (auto& parts : by_variable) std::ranges::move(parts, std::back_inserter(all));
  return all;
}

}  // namespace tmap::inline v0
