#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

/// The network of some clusters: a node for each, and an edge between any two that share a sample.
/// Edges are ordered by their lower node, then their higher.
inline Network nerve(std::vector<Cluster> clusters, NetworkOrigin origin, const Execution& execution = {}) {
  const Index sample_count = origin.lens.rows();
  origin.samples = detail::checked_names(std::move(origin.samples), sample_count, "sample");
  Network network(clusters.size());
  IndexLists nodes_of_sample(sample_count);
  for (Index node = 0; node < std::ssize(clusters); ++node) {
    std::vector<Index>& members = clusters[node].members;
    std::ranges::sort(members);
    const bool is_sound = !members.empty() && members.front() >= 0 && members.back() < sample_count &&
                          std::ranges::adjacent_find(members) == members.end();
    if (!is_sound) {
      throw InvalidArgument(
          detail::message("cluster ", node, " must hold one or more distinct rows of the lens"));
    }
    Eigen::VectorXd position = Eigen::VectorXd::Zero(origin.lens.cols());
    for (const Index sample : members) {
      position += origin.lens.row(sample).transpose();
      nodes_of_sample[sample].push_back(node);
    }
    position /= static_cast<double>(members.size());
    network[node] = {std::move(members), clusters[node].cell, std::move(position)};
  }

  std::vector<Index> shared(clusters.size());
  std::vector<Index> later_neighbours;
  for (Index node = 0; node < std::ssize(clusters); ++node) {
    execution.stop_if_cancelled();
    later_neighbours.clear();
    for (const Index sample : network[node].members) {
      for (const Index other : nodes_of_sample[sample])
        if (other > node && shared[other]++ == 0) later_neighbours.push_back(other);
    }
    std::ranges::sort(later_neighbours);
    for (const Index other : later_neighbours)
      add_edge(node, other, Edge{std::exchange(shared[other], 0)}, network);
  }
  network[boost::graph_bundle] = std::move(origin);
  return network;
}

}  // namespace tmap::inline v0
