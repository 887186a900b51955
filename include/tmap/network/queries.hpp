#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <tmap/core/names.hpp>
#include <tmap/network/network.hpp>

/// Questions about a network. Lists come back rising, and a node or sample that does not exist is refused.
namespace tmap::inline v0 {

namespace detail {

inline const Node& checked_node(const Network& network, Index node) {
  require(node >= 0 && node < node_count(network), "a node", node, "one of the network's");
  return network[node];
}

inline std::vector<bool> sample_mask(const Network& network, Ids samples) {
  std::vector<bool> is_chosen(sample_count(network));
  for (const Index sample : samples) {
    require(sample >= 0 && sample < sample_count(network), "a sample", sample, "one of the network's");
    is_chosen[sample] = true;
  }
  return is_chosen;
}

}  // namespace detail

/// The position of the sample with that id.
inline Index find_sample(const Network& network, std::string_view id) {
  const Names& samples = origin(network).samples;
  const auto found = std::ranges::find(samples, id);
  if (found == samples.end()) throw InvalidArgument("the network has no sample called " + detail::quote(id));
  return found - samples.begin();
}

/// The nodes that hold any of `samples`.
inline std::vector<Index> nodes_of_samples(const Network& network, Ids samples) {
  const std::vector<bool> is_chosen = detail::sample_mask(network, samples);
  std::vector<Index> nodes = detail::first_indices(node_count(network));
  std::erase_if(nodes, [&](Index node) {
    return std::ranges::none_of(network[node].members, [&](Index sample) { return is_chosen[sample]; });
  });
  return nodes;
}

inline std::vector<Index> nodes_of_sample(const Network& network, Index sample) {
  return nodes_of_samples(network, Ids(&sample, 1));
}

/// The samples that any of `nodes` holds.
inline std::vector<Index> samples_of_nodes(const Network& network, Ids nodes) {
  std::vector<Index> samples;
  std::vector<bool> is_held(sample_count(network));
  for (const Index node : nodes) {
    for (const Index sample : detail::checked_node(network, node).members) {
      if (!is_held[sample]) samples.push_back(sample);
      is_held[sample] = true;
    }
  }
  // Sorting is quicker for a few, and reading the marks for many.
  if (32 * samples.size() < is_held.size()) return detail::distinct(std::move(samples));
  samples.clear();
  for (Index sample = 0; sample < std::ssize(is_held); ++sample)
    if (is_held[sample]) samples.push_back(sample);
  return samples;
}

/// The samples that two nodes share: those of the edge between them.
inline std::vector<Index> shared_samples(const Network& network, Index first, Index second) {
  std::vector<Index> samples;
  std::ranges::set_intersection(detail::checked_node(network, first).members,
                                detail::checked_node(network, second).members, std::back_inserter(samples));
  return samples;
}

/// The hop distance of a node that no path reaches.
inline constexpr Index unreachable = -1;

/// From `start` to each node.
inline std::vector<Index> hop_distances(const Network& network, Index start) {
  detail::checked_node(network, start);
  std::vector<Index> hops(num_vertices(network), unreachable);
  std::vector<boost::default_color_type> visits(hops.size());
  hops[start] = 0;
  boost::breadth_first_search(
      network, start,
      boost::visitor(boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge())))
          .color_map(visits.data()));
  return hops;
}

/// The given nodes, numbered from 0 in rising order, with the edges among them. Samples keep their numbers,
/// so the same variables can be scored on it.
inline Network subnetwork_of_nodes(const Network& network, Ids nodes) {
  const std::vector<Index> kept = detail::distinct({nodes.begin(), nodes.end()});
  std::vector<Index> numbers(num_vertices(network), detail::absent);
  Network part(kept.size());
  part[boost::graph_bundle] = origin(network);
  for (Index i = 0; i < std::ssize(kept); ++i) {
    part[i] = detail::checked_node(network, kept[i]);
    numbers[kept[i]] = i;
  }
  for (const auto& edge : boost::make_iterator_range(edges(network))) {
    const Index a = numbers[source(edge, network)];
    const Index b = numbers[target(edge, network)];
    if (a != detail::absent && b != detail::absent) add_edge(a, b, network[edge], part);
  }
  return part;
}

/// The nodes that hold any of `samples`, whole, with the edges among them.
inline Network subnetwork_of_samples(const Network& network, Ids samples) {
  return subnetwork_of_nodes(network, nodes_of_samples(network, samples));
}

}  // namespace tmap::inline v0
