#pragma once

#include <algorithm>
#include <concepts>

#include <tmap/core/error.hpp>
#include <tmap/core/lens.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// The samples of each cell of a cover.
using Cells = IndexLists;

/// `cover(lens)` gives cells of sample ids. Cells that overlap give the network its edges.
///
/// Optional, and all const:
///   - `candidates(lens)` gives covers to try in its place, finest first, of which the Mapper keeps the first
///     that loses few samples.
///   - `nearby(jitter, random)` gives one like it, for `stability`.
///   - `parameters()` is recorded with the network.
template <class C>
concept Cover = requires(const C& cover, const Lens& lens) {
  { cover(lens) } -> std::convertible_to<Cells>;
};

/// Runs `cover` and holds it to its contract. Each cell comes back sorted.
template <Cover C>
Cells apply_cover(const C& cover, const Lens& lens) {
  Cells cells = cover(lens);
  for (Index i = 0; i < std::ssize(cells); ++i) {
    auto& cell = cells[i];
    if (!std::ranges::is_sorted(cell)) std::ranges::sort(cell);
    if (!cell.empty() && (cell.front() < 0 || cell.back() >= lens.rows())) {
      throw PolicyError(detail::message("the Cover put sample ",
                                        cell.front() < 0 ? cell.front() : cell.back(), " in cell ", i,
                                        ", but samples run from 0 to ", lens.rows() - 1));
    }
    if (const auto twice = std::ranges::adjacent_find(cell); twice != cell.end()) {
      throw PolicyError(detail::message("the Cover put sample ", *twice, " in cell ", i, " twice"));
    }
  }
  return cells;
}

}  // namespace tmap::inline v0
