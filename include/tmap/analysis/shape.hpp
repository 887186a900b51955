#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <tmap/network/neighbourhoods.hpp>
#include <tmap/network/network.hpp>
#include <tmap/network/unit_kinds.hpp>

namespace tmap::inline v0 {

struct NetworkShape {
  Index nodes = 0;
  Index edges = 0;
  double coverage = 0;  ///< The share of the samples that are in a node.
  /// The share of the pairs of nodes that no path joins, counting each node with itself as joined.
  double sparseness = 0;
  Index components = 0;
  /// Independent cycles that go round a hole. Three nodes that share a sample enclose none, so unlike
  /// edges - nodes + components, this does not grow with the overlap.
  Index loops = 0;
};

namespace detail {

/// The rank, modulo 2, of the triangles of nodes that share a sample: the cycles that they fill in.
class FilledCycles {
 public:
  explicit FilledCycles(const Network& network) : neighbours_(adjacency(network)) {
    for (const auto& list : neighbours_)
      first_edges_.push_back(std::exchange(edge_ends_, edge_ends_ + std::ssize(list)));
    kept_.resize(edge_ends_);
    IndexLists groups = UnitKinds(members(network), sample_count(network)).nodes;
    std::ranges::sort(groups);
    for (const auto& nodes : groups) add_group(nodes);
  }

  [[nodiscard]] Index count() const { return rank_; }

 private:
  /// A number that rises with `high` and then `low`; `absent` if they are not joined.
  [[nodiscard]] Index edge(Index low, Index high) const {
    const auto found = std::ranges::lower_bound(neighbours_[high], low);
    return found == neighbours_[high].end() || *found != low
               ? absent
               : first_edges_[high] + (found - neighbours_[high].begin());
  }

  /// If the first node is joined to all the others, the triangles through it fill all that the rest would.
  void add_group(Ids nodes) {
    for (bool is_enough = false; !is_enough && nodes.size() >= 3; nodes = nodes.subspan(1)) {
      spokes_.clear();
      for (const Index node : nodes) spokes_.push_back(edge(nodes[0], node));
      is_enough = std::ranges::count(spokes_, absent) == 1;
      for (Index k = 2; k < std::ssize(nodes); ++k)
        for (Index j = 1; j < k; ++j) add_triangle(spokes_[j], spokes_[k], edge(nodes[j], nodes[k]));
    }
  }

  /// Gaussian elimination on lists of edges, by their last.
  void add_triangle(Index first, Index second, Index third) {
    if (std::min({first, second, third}) == absent) return;
    for (cycle_ = {first, second, third}; !cycle_.empty(); std::swap(cycle_, rest_)) {
      std::vector<Index>& earlier = kept_[cycle_.back()];
      if (earlier.empty()) {
        earlier = cycle_;
        ++rank_;
        return;
      }
      rest_.clear();
      std::ranges::set_symmetric_difference(cycle_, earlier, std::back_inserter(rest_));
    }
  }

  IndexLists neighbours_;
  std::vector<Index> first_edges_;
  Index edge_ends_ = 0;
  IndexLists kept_;
  Index rank_ = 0;
  std::vector<Index> spokes_;
  std::vector<Index> cycle_;
  std::vector<Index> rest_;
};

}  // namespace detail

inline NetworkShape shape(const Network& network) {
  NetworkShape found{node_count(network), static_cast<Index>(num_edges(network)), coverage(network)};
  if (found.nodes == 0) return found;
  Index joined = 0;
  for (const auto& component : components(network)) {
    ++found.components;
    joined += std::ssize(component) * (std::ssize(component) + 1);
  }
  found.sparseness = 1 - static_cast<double>(joined) / static_cast<double>(found.nodes * (found.nodes + 1));
  found.loops = found.edges - found.nodes + found.components - detail::FilledCycles(network).count();
  return found;
}

}  // namespace tmap::inline v0
