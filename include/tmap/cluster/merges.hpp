#pragma once

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include <tmap/cluster/clusterer.hpp>

/// What hierarchical clusterers share.
namespace tmap::inline v0::detail {

/// The clusters that hold two samples become one.
struct Merge {
  double height;
  Index first;
  Index second;
  Index found;  ///< The order of discovery, which breaks ties.
};

inline void sort_by_height(std::vector<Merge>& merges) {
  std::ranges::sort(merges, {}, [](const Merge& merge) { return std::tuple(merge.height, merge.found); });
}

/// Single linkage, lowest first, by Prim's algorithm. No sample is nearer to another than its own floor.
inline std::vector<Merge> spanning_tree(const RowMatrix& distances, const Eigen::VectorXd& floors,
                                        const Execution& execution) {
  std::vector<Merge> outside;  // For each sample not yet in the tree, its shortest link to it.
  for (Index i = 1; i < distances.rows(); ++i)
    outside.push_back({std::numeric_limits<double>::infinity(), 0, i, 0});
  std::vector<Merge> merges;
  for (Index latest = 0; !outside.empty(); latest = merges.back().second) {
    execution.stop_if_cancelled();
    auto shortest = outside.begin();
    for (auto link = outside.begin(); link != outside.end(); ++link) {
      const double height = std::max({distances(latest, link->second), floors[latest], floors[link->second]});
      if (height < link->height) *link = {height, latest, link->second, 0};
      if (link->height < shortest->height) shortest = link;
    }
    shortest->found = std::ssize(merges);
    merges.push_back(*shortest);
    outside.erase(shortest);
  }
  sort_by_height(merges);
  return merges;
}

/// Renumbers labels from 0 in order of first appearance. They are below their number, times two.
inline Labels renumbered(Labels labels) {
  Labels numbers(2 * labels.size(), noise);
  for (Index next = 0; Index & label : labels) {
    if (label == noise) continue;
    if (numbers[label] == noise) numbers[label] = next++;
    label = numbers[label];
  }
  return labels;
}

}  // namespace tmap::inline v0::detail
