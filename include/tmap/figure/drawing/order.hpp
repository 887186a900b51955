#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail::drawing {

/// 0, 1, ..., count - 1, by rising `key_of`. Ties go to the earlier.
template <class KeyOf>
std::vector<Index> rising_order(Index count, KeyOf key_of) {
  std::vector<std::pair<double, Index>> keyed;
  keyed.reserve(count);
  for (Index i = 0; i < count; ++i) keyed.emplace_back(key_of(i), i);
  std::ranges::sort(keyed);
  std::vector<Index> order;
  order.reserve(count);
  for (const auto& [key, i] : keyed) order.push_back(i);
  return order;
}

}  // namespace tmap::inline v0::detail::drawing
