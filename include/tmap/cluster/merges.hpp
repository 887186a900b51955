#pragma once

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/cluster/clusterer.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>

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

/// For each sample outside a growing tree, its shortest link to it. A sample inside has an infinite floor and
/// link.
class LinksToTree {
 public:
  explicit LinksToTree(const Eigen::VectorXd& floors)
      : floors_(floors),
        heights_(Eigen::VectorXd::Constant(floors.size(), infinity)),
        ends_(Eigen::VectorXd::Zero(floors.size())) {}

  /// Takes `sample` into the tree, given its distances, and returns the shortest link that is left.
  Merge add(Index sample, const double* distances) {
    const double floor = std::exchange(floors_[sample], infinity);
    heights_[sample] = infinity;
    simd::run(Shorten{this, static_cast<double>(sample), floor, distances});
    const Index next = std::ranges::find(heights_, heights_.minCoeff()) - heights_.begin();
    return {heights_[next], static_cast<Index>(ends_[next]), next, 0};
  }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  struct Shorten {
    LinksToTree* links;
    double sample;
    double floor;
    const double* distances;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      constexpr int lanes = Bytes / sizeof(double);
      const Index count = links->floors_.size();
      shorten<simd::Pack<double, lanes, Bytes>>(0, count - count % lanes, lanes);
      shorten<simd::Pack<double, 1, Bytes>>(count - count % lanes, count, 1);
    }

    template <class Pack>
    [[gnu::always_inline]] void shorten(Index first, Index last, Index step) const {
      const Shorten self = *this;
      const double* floors = links->floors_.data();
      double* heights = links->heights_.data();
      double* ends = links->ends_.data();
      for (Index i = first; i < last; i += step) {
        const Pack before = Pack::load(heights + i);
        const Pack after = min(
            before, max(Pack::load(self.distances + i), max(Pack::load(floors + i), Pack::all(self.floor))));
        after.store(heights + i);
        where_equal(after, before, Pack::load(ends + i), Pack::all(self.sample)).store(ends + i);
      }
    }
  };

  Eigen::VectorXd floors_;
  Eigen::VectorXd heights_;
  Eigen::VectorXd ends_;  // The samples that the links lead to, as numbers that fit the same lanes.
};

/// Single linkage, lowest first, by Prim's algorithm. No sample is nearer to another than its own floor.
inline std::vector<Merge> spanning_tree(const RowMatrix& distances, const Eigen::VectorXd& floors,
                                        const Execution& execution) {
  LinksToTree links(floors);
  std::vector<Merge> merges;
  for (Index latest = 0; std::ssize(merges) < distances.rows() - 1; latest = merges.back().second) {
    execution.stop_if_cancelled();
    merges.push_back(links.add(latest, distances.row(latest).data()));
    merges.back().found = std::ssize(merges) - 1;
  }
  sort_by_height(merges);
  return merges;
}

/// Renumbers labels from 0 in order of first appearance. They are below their number, times two.
inline Labels renumbered(Labels labels) {
  Labels numbers(2 * labels.size(), noise);
  for (Index next = 0; Index& label : labels) {
    if (label == noise) continue;
    if (numbers[label] == noise) numbers[label] = next++;
    label = numbers[label];
  }
  return labels;
}

}  // namespace tmap::inline v0::detail
