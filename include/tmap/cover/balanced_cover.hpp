#pragma once

#include <algorithm>
#include <vector>

#include <tmap/cover/grid_cover.hpp>

namespace tmap::inline v0 {

/// A grid on the ranks of each axis, so that intervals hold equally many samples and outliers waste none.
/// Equal values stay together. The options are `GridCover`'s.
struct BalancedCover {
  PerAxis<Index> resolution{};
  PerAxis<double> overlap = 0.75;

  Cells operator()(const Lens& lens) const {
    Lens ranks(lens.rows(), lens.cols());
    for (Index axis = 0; axis < lens.cols(); ++axis) {
      std::vector<double> rising(lens.col(axis).begin(), lens.col(axis).end());
      std::ranges::sort(rising);
      for (Index i = 0; i < lens.rows(); ++i) {
        const auto [first, last] = std::ranges::equal_range(rising, lens(i, axis));
        ranks(i, axis) = static_cast<double>((first - rising.begin()) + (last - rising.begin()));
      }
    }
    return grid()(ranks);
  }

  [[nodiscard]] std::vector<BalancedCover> candidates(const Lens& lens) const {
    std::vector<BalancedCover> covers;
    for (const GridCover& cover : grid().candidates(lens))
      covers.push_back({cover.resolution, cover.overlap});
    return covers;
  }

  [[nodiscard]] BalancedCover nearby(double jitter, Random& random) const {
    const GridCover moved = grid().nearby(jitter, random);
    return {moved.resolution, moved.overlap};
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described = grid().parameters();
    described["cover"] = "balanced";
    return described;
  }

 private:
  [[nodiscard]] GridCover grid() const { return {resolution, overlap}; }
};

}  // namespace tmap::inline v0
