#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <tmap/core/random.hpp>

namespace tmap::inline v0::detail {

/// The least space between two nodes.
inline constexpr double node_gap = 0.15;

/// Finds the discs, of radius 1 at most, that may touch another. It wraps around, so it needs no bounds.
class DiscGrid {
 public:
  explicit DiscGrid(Index discs)
      : side_(std::bit_ceil(static_cast<std::uint64_t>(4 + 2 * std::sqrt(static_cast<double>(discs))))),
        last_(side_ * side_, none),
        earlier_(discs) {}

  void add(Index disc, const Eigen::RowVector2d& centre) {
    earlier_[disc] = std::exchange(last_[cell(line(centre.x()), line(centre.y()))], disc);
  }

  void visit_near(const Eigen::RowVector2d& centre, const auto& visit) const {
    const std::uint64_t column = line(centre.x());
    const std::uint64_t row = line(centre.y());
    for (const std::uint64_t y : {row - 1, row, row + 1})
      for (const std::uint64_t x : {column - 1, column, column + 1})
        for (Index disc = last_[cell(x, y)]; disc != none; disc = earlier_[disc]) visit(disc);
  }

 private:
  static constexpr Index none = -1;

  static std::uint64_t line(double coordinate) {
    return static_cast<std::uint64_t>(coordinate / (2 + node_gap) + 0x1p30);
  }
  [[nodiscard]] std::uint64_t cell(std::uint64_t x, std::uint64_t y) const {
    return (y & (side_ - 1)) * side_ + (x & (side_ - 1));
  }

  std::uint64_t side_;
  std::vector<Index> last_;
  std::vector<Index> earlier_;
};

/// A point of the square that reaches 1 from the origin.
inline Eigen::RowVector2d random_offset(Random& random) {
  const double x = 2 * random.uniform() - 1;
  return {x, 2 * random.uniform() - 1};
}

/// Pushes each pair of discs that overlap apart, once, and a little further than they need.
inline void jostle(Eigen::MatrixX2d& positions, const Eigen::VectorXd& radii) {
  DiscGrid grid(positions.rows());
  for (Index a = 0; a < positions.rows(); ++a) {
    grid.visit_near(positions.row(a), [&](Index b) {
      const Eigen::RowVector2d offset = positions.row(a) - positions.row(b);
      const double wanted = radii[a] + radii[b] + 2 * node_gap;
      if (offset.squaredNorm() >= wanted * wanted || offset.squaredNorm() == 0) return;
      const Eigen::RowVector2d push = offset * ((wanted / offset.norm() - 1) / 2);
      positions.row(a) += push;
      positions.row(b) -= push;
    });
    grid.add(a, positions.row(a));
  }
}

/// Leaves no overlap: a disc that meets an earlier one tries places further and further from its own.
inline void separate(Eigen::MatrixX2d& positions, const Eigen::VectorXd& radii, Random& random) {
  DiscGrid grid(positions.rows());
  for (Index a = 0; a < positions.rows(); ++a) {
    const auto is_taken = [&](const Eigen::RowVector2d& place) {
      bool meets = false;
      grid.visit_near(place, [&](Index b) {
        const double least = radii[a] + radii[b] + node_gap;
        meets = meets || (place - positions.row(b)).squaredNorm() < least * least;
      });
      return meets;
    };
    Eigen::RowVector2d place = positions.row(a);
    for (double reach = 0.2; is_taken(place);) {
      const Eigen::RowVector2d offset = random_offset(random);
      if (offset.squaredNorm() > 1) continue;
      place = positions.row(a) + reach * offset;
      reach = reach * 1.02 + 0.03;
    }
    positions.row(a) = place;
    grid.add(a, place);
  }
}

}  // namespace tmap::inline v0::detail
