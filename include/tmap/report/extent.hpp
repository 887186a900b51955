#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/network/network.hpp>
#include <tmap/report/options.hpp>

namespace tmap::inline v0::detail {

/// The positions of the `most` heaviest of `count` things, rising. Ties go to the earlier.
template <class WeightOf>
std::vector<Index> heaviest(Index count, Index most, WeightOf weight_of) {
  std::vector<Index> kept = first_indices(count);
  if (count <= most) return kept;
  std::ranges::nth_element(kept, kept.begin() + most, {},
                           [&](Index i) { return std::pair(-weight_of(i), i); });
  kept.resize(most);
  return distinct(std::move(kept));
}

/// For each of `count` things, its place among `kept`, or `absent`.
inline std::vector<Index> places_among(Ids kept, Index count) {
  std::vector<Index> places(count, absent);
  for (Index place = 0; const Index item : kept) places[item] = place++;
  return places;
}

/// How much of a network its report holds.
struct ReportExtent {
  std::vector<Index> nodes;
  Index members = 0;  ///< The sum of their sizes.
  /// Whether it has each sample's id, place and values, or else the nodes' means.
  bool has_samples = true;
  /// A mean of fewer samples than this says too much about each.
  Index smallest_group = 1;
};

inline ReportExtent report_extent(const Network& network, const ReportOptions& options) {
  const ReportLimits& limits = options.limits;
  for (const Index limit : {limits.samples, limits.members, limits.nodes, limits.edges, limits.variables,
                            limits.variable_bytes, limits.variable_reads, limits.pairs})
    require(limit >= 0, "a limit of the report", limit, "0 or more");

  const auto size_of = [&](Index node) { return std::ssize(network[node].members); };
  std::vector<Index> nodes = heaviest(node_count(network), limits.nodes, size_of);
  Index members = 0;
  for (const Index node : nodes) members += size_of(node);
  const bool has_room = sample_count(network) <= limits.samples && members <= limits.members;
  return {std::move(nodes), members, options.holds_samples && has_room, options.holds_samples ? 1 : 5};
}

}  // namespace tmap::inline v0::detail
