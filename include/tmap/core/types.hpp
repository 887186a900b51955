#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Core>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "tmap marks missing values with NaN: compile without -ffast-math, or add -fno-finite-math-only"
#endif

#if defined(min) || defined(max)
#error "min and max are macros here: define NOMINMAX before including <windows.h>"
#endif

namespace tmap::inline v0 {

/// A position or a count. It is 64 bits wide, so products of two sample counts are safe.
using Index = Eigen::Index;

/// Samples, by their position in a table or a space: a view of a vector, or of a list such as `{0, 1, 2}`
/// for the length of a call.
struct Ids : std::span<const Index> {
  using std::span<const Index>::span;

  Ids() = default;
  Ids(std::span<const Index> ids) : span(ids) {}  // NOLINT(*-explicit-*)
  Ids(std::initializer_list<Index> ids) : span(ids.begin(), ids.size()) {}
};

/// Lists of positions: the samples of each cell, the neighbours of each node.
using IndexLists = std::vector<std::vector<Index>>;

/// Some samples of one cell that belong together.
struct Cluster {
  std::vector<Index> members;
  Index cell = 0;
};

using Names = std::vector<std::string>;

/// A dense matrix that keeps each sample's values together.
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A view of a block of distances, for a `Space` to fill.
using Tile = Eigen::Ref<RowMatrix>;

/// The value of a variable that was not observed. Test for it with `std::isnan`.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// With more samples than this, the steps that would measure every pair of them approximate instead. It is as
/// many as PCoA can keep the distances of, within the default memory budget.
inline constexpr Index most_exact_samples = 32'000;

namespace detail {

/// 0, 1, ..., count - 1.
inline std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

/// {0}, {1}, ..., {count - 1}.
inline IndexLists each_alone(Index count) {
  IndexLists lists(count);
  for (Index i = 0; i < count; ++i) lists[i] = {i};
  return lists;
}

/// Rising, without repeats.
template <class Item = Index>
std::vector<Item> distinct(std::vector<Item> items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

/// How many blocks of `size` hold `count` things.
constexpr Index block_count(Index count, Index size) { return (count + size - 1) / size; }

/// For each of `count` items, the lists that hold it, in rising order.
inline IndexLists invert(const IndexLists& lists, Index count) {
  std::vector<Index> sizes(count);
  for (const auto& list : lists)
    for (const Index item : list) ++sizes[item];
  IndexLists holders(count);
  for (Index item = 0; item < count; ++item) holders[item].reserve(sizes[item]);
  for (Index list = 0; list < std::ssize(lists); ++list)
    for (const Index item : lists[list]) holders[item].push_back(list);
  return holders;
}

}  // namespace detail
}  // namespace tmap::inline v0
