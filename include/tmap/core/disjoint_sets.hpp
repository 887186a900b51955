#pragma once

#include <algorithm>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Union-find in which a set is known by its smallest item, so the order of joining leaves no trace.
class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parents_(first_indices(count)) {}

  Index find(Index item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(Index first, Index second) {
    const Index a = find(first);
    const Index b = find(second);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace tmap::inline v0::detail
