#pragma once

#include <vector>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// A cluster of samples.
struct Node {
  std::vector<Index> members;  ///< Its samples, rising.
  Index cell = 0;              ///< The cell of the cover that it came from.
  Eigen::VectorXd position;    ///< The mean of its samples on the lens.
};

/// Joins two nodes that share samples.
struct Edge {
  Index shared = 0;  ///< The number of samples that both ends hold.
};

/// What a network was made from.
struct NetworkOrigin {
  Names samples;  ///< All of them, in a node or not.
  Lens lens;
  Parameters parameters;
};

/// A Mapper network: a Boost.Graph graph whose vertices are 0, 1, ...; `network[vertex]` is a `Node` and
/// `network[edge]` an `Edge`. Boost copies this type where others would move, so build it where it is
/// returned.
using Network =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, Node, Edge, NetworkOrigin>;

inline const NetworkOrigin& origin(const Network& network) { return network[boost::graph_bundle]; }

inline Index node_count(const Network& network) { return static_cast<Index>(num_vertices(network)); }

inline Index sample_count(const Network& network) { return std::ssize(origin(network).samples); }

/// The nodes of each connected component, in order of their first nodes.
inline IndexLists components(const Network& network) {
  std::vector<Index> labels(num_vertices(network));
  std::vector<boost::default_color_type> visits(labels.size());
  IndexLists lists(boost::connected_components(network, labels.data(), boost::color_map(visits.data())));
  for (Index node = 0; node < std::ssize(labels); ++node) lists[labels[node]].push_back(node);
  return lists;
}

inline Index component_count(const Network& network) { return std::ssize(components(network)); }

/// The samples of each node.
inline IndexLists members(const Network& network) {
  IndexLists lists;
  lists.reserve(num_vertices(network));
  for (Index node = 0; node < node_count(network); ++node) lists.push_back(network[node].members);
  return lists;
}

/// The samples that are in no node, because the clusterer called them noise in each of their cells.
inline std::vector<Index> samples_left_out(const Network& network) {
  std::vector<Index> samples = detail::first_indices(sample_count(network));
  std::vector<bool> is_covered(samples.size());
  for (Index node = 0; node < node_count(network); ++node)
    for (const Index sample : network[node].members) is_covered[sample] = true;
  std::erase_if(samples, [&](Index sample) { return is_covered[sample]; });
  return samples;
}

/// The share of the samples that are in a node.
inline double coverage(const Network& network) {
  const Index covered = sample_count(network) - std::ssize(samples_left_out(network));
  return covered == 0 ? 0 : static_cast<double>(covered) / static_cast<double>(sample_count(network));
}

}  // namespace tmap::inline v0
