#pragma once

#include <algorithm>
#include <concepts>
#include <map>
#include <utility>
#include <vector>

#include <boost/graph/graph_traits.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <tmap/core/disjoint_sets.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/percentile.hpp>

namespace tmap::inline v0 {

/// Any Boost.Graph graph that can list its vertices and edges. Direction, loops and repeated edges are
/// ignored.
template <class G>
concept Graph = requires(const G& graph) {
  num_vertices(graph);
  source(*edges(graph).first, graph);
  *vertices(graph).first;
};

/// Each vertex's neighbours, rising. Vertices are numbered in the order of `vertices(graph)`.
template <Graph G>
IndexLists adjacency(const G& graph) {
  std::map<typename boost::graph_traits<G>::vertex_descriptor, Index> numbers;
  for (const auto& vertex : boost::make_iterator_range(vertices(graph)))
    numbers.emplace_hint(numbers.end(), vertex, std::ssize(numbers));
  IndexLists neighbours(numbers.size());
  for (const auto& edge : boost::make_iterator_range(edges(graph))) {
    const Index a = numbers.at(source(edge, graph));
    const Index b = numbers.at(target(edge, graph));
    if (a == b) continue;
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  for (auto& list : neighbours) list = detail::distinct(std::move(list));
  return neighbours;
}

struct Neighbourhoods {
  Index radius = 0;  ///< In hops.
  IndexLists nodes;  ///< For each node, itself and those within the radius, rising.
};

namespace detail {

/// A breadth-first search from every node at once, taken one hop at a time.
class GrowingBalls {
 public:
  explicit GrowingBalls(IndexLists neighbours)
      : neighbours_(std::move(neighbours)), balls_(neighbours_.size()), seen_(neighbours_.size(), -1) {
    for (Index node = 0; node < std::ssize(balls_); ++node) balls_[node].nodes = {node};
  }

  /// The pairs of distinct nodes that a path joins, found from the sizes of the components.
  [[nodiscard]] Index connected_pairs() const {
    DisjointSets components(std::ssize(neighbours_));
    for (Index node = 0; node < std::ssize(neighbours_); ++node)
      for (const Index other : neighbours_[node]) components.join(node, other);
    std::vector<Index> sizes(neighbours_.size());
    Index pairs = 0;
    for (Index node = 0; node < std::ssize(neighbours_); ++node) pairs += sizes[components.find(node)]++;
    return pairs;
  }

  /// Widens every ball by a hop, and returns the number of pairs that this brought within reach.
  Index grow(const Execution& execution) {
    Index reached = 0;
    for (Ball& ball : balls_) {
      execution.stop_if_cancelled();
      const Index end = std::ssize(ball.nodes);
      ++search_;
      for (Index i = ball.inner_rim; i < end; ++i) seen_[ball.nodes[i]] = search_;
      for (Index i = ball.rim; i < end; ++i) {
        for (const Index next : neighbours_[ball.nodes[i]])
          if (std::exchange(seen_[next], search_) != search_) ball.nodes.push_back(next);
      }
      ball.inner_rim = std::exchange(ball.rim, end);
      reached += std::ssize(ball.nodes) - end;
    }
    return reached / 2;
  }

  IndexLists finish() && {
    IndexLists lists;
    for (Ball& ball : balls_) std::ranges::sort(lists.emplace_back(std::move(ball.nodes)));
    return lists;
  }

 private:
  struct Ball {
    std::vector<Index> nodes;  // By distance. Only the last two layers can be met again.
    Index inner_rim = 0;
    Index rim = 0;
  };

  IndexLists neighbours_;
  std::vector<Ball> balls_;
  std::vector<Index> seen_;
  Index search_ = 0;
};

}  // namespace detail

/// The nodes within `hops` of each node.
template <Graph G>
Neighbourhoods neighbourhoods(const G& graph, Index hops, const Execution& execution = {}) {
  detail::require(hops >= 0, "the radius", hops, "0 or more");
  detail::GrowingBalls balls(adjacency(graph));
  for (Index hop = 0; hop < hops && balls.grow(execution) > 0;) ++hop;
  return {hops, std::move(balls).finish()};
}

/// The same, with the radius at a percentile of the hop distances between distinct, connected nodes (0 with
/// no edges). The search stops at that radius, so the distances of far pairs are never computed.
template <Graph G>
Neighbourhoods neighbourhoods(const G& graph, Percentile percentile, const Execution& execution = {}) {
  percentile.check();
  detail::GrowingBalls balls(adjacency(graph));
  Index radius = 0;
  if (const Index pairs = balls.connected_pairs(); pairs > 0) {
    // Hops are whole, so interpolating towards the next distance would reach no further node.
    const auto rank = static_cast<Index>(percentile.position(pairs));
    for (Index within = 0; within <= rank; ++radius) within += balls.grow(execution);
  }
  return {radius, std::move(balls).finish()};
}

}  // namespace tmap::inline v0
