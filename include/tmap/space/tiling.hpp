#pragma once

#include <algorithm>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Cuts all pairs of `count` samples into square tiles. By symmetry only the tiles on and below the diagonal
/// are needed: strip s is the tiles (s, 0) to (s, s).
struct Tiling {
  /// Large enough to repay a kernel's setup, small enough for a tile to stay in cache.
  static constexpr Index side = 128;

  Index count;

  [[nodiscard]] constexpr Index strips() const { return block_count(count, side); }
  [[nodiscard]] static constexpr Index start(Index strip) { return strip * side; }
  [[nodiscard]] constexpr Index length(Index strip) const { return std::min(side, count - start(strip)); }
  [[nodiscard]] Ids part(Ids samples, Index strip) const {
    return samples.subspan(start(strip), length(strip));
  }

  /// Where a tile starts when they are stored one after another, strip by strip.
  [[nodiscard]] static constexpr Index offset(Index strip, Index column) {
    return (strip * (strip + 1) / 2 + column) * side * side;
  }
};

}  // namespace tmap::inline v0::detail
