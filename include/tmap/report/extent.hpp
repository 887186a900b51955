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

  ReportExtent(const Network& network, const ReportOptions& options)
      : smallest_group(options.holds_samples ? 1 : 5) {
    const auto size_of = [&](Index node) { return std::ssize(network[node].members); };
    nodes = heaviest(node_count(network), options.limits.nodes, size_of);

    for (const Index node : nodes) members += size_of(node);
    has_samples = options.holds_samples && sample_count(network) <= options.limits.samples &&
                  members <= options.limits.members;
  }
};

}  // namespace tmap::inline v0::detail
