#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/network/network.hpp>
#include <tmap/network/unit_kinds.hpp>

namespace tmap::inline v0 {

struct NerveOptions {
  /// The samples that two nodes must share to be joined. Raising it drops the weakest edges.
  Index min_shared = 1;
  /// Gives each sample that is noise in all of its cells a node of its own.
  bool keep_noise = false;
  /// Keeps only the first of nodes that have the same samples.
  bool merge_identical = false;
};

namespace detail {

inline void add_edges(Network& network, Index sample_count, Index min_shared, const Execution& execution) {
  const UnitKinds kinds(members(network), sample_count);
  std::vector<Index> shared(node_count(network));
  std::vector<Index> later_neighbours;
  for (Index node = 0; const auto& own_kinds : invert(kinds.nodes, node_count(network))) {
    execution.stop_if_cancelled();
    later_neighbours.clear();
    for (const Index kind : own_kinds) {
      for (const Index other : kinds.nodes[kind]) {
        if (other <= node) continue;
        if (shared[other] == 0) later_neighbours.push_back(other);
        shared[other] += kinds.sizes[kind];
      }
    }
    std::ranges::sort(later_neighbours);
    for (const Index other : later_neighbours)
      if (const Index count = std::exchange(shared[other], 0); count >= min_shared)
        add_edge(node, other, Edge{count}, network);
    ++node;
  }
}

}  // namespace detail

/// The network of some clusters: a node for each, and an edge between any two that share samples.
/// Edges are ordered by their lower node, then their higher.
inline Network nerve(std::vector<Cluster> clusters, NetworkOrigin origin, const NerveOptions& options = {},
                     const Execution& execution = {}) {
  const Index sample_count = origin.lens.rows();
  origin.samples = detail::checked_names(std::move(origin.samples), sample_count, "sample");
  detail::require(options.min_shared >= 1, "min_shared", options.min_shared, "at least 1");
  for (Cluster& cluster : clusters)
    if (!std::ranges::is_sorted(cluster.members)) std::ranges::sort(cluster.members);
  if (std::set<std::vector<Index>> seen; options.merge_identical) {
    std::erase_if(clusters, [&](const Cluster& cluster) { return !seen.insert(cluster.members).second; });
  }
  Network network(clusters.size());
  for (Index node = 0; node < std::ssize(clusters); ++node) {
    std::vector<Index>& members = clusters[node].members;

    const bool is_sound = !members.empty() && members.front() >= 0 && members.back() < sample_count &&
                          std::ranges::adjacent_find(members) == members.end();
    if (!is_sound) {
      throw InvalidArgument(
          detail::message("cluster ", node, " must hold one or more distinct rows of the lens"));
    }
    Eigen::VectorXd position = Eigen::VectorXd::Zero(origin.lens.cols());
    for (const Index sample : members) position += origin.lens.row(sample).transpose();
    position /= static_cast<double>(members.size());
    network[node] = {std::move(members), clusters[node].cell, std::move(position)};
  }

  detail::add_edges(network, sample_count, options.min_shared, execution);
  origin.parameters["min_shared"] = options.min_shared;
  origin.parameters["keep_noise"] = options.keep_noise;
  origin.parameters["merge_identical"] = options.merge_identical;
  network[boost::graph_bundle] = std::move(origin);
  return network;
}

}  // namespace tmap::inline v0
