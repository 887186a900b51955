#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Puts each box in the first free space that holds it. What it leaves of that space is cut in two: the rest
/// of its row, which is tried first, and all that is below. Empty unless all fit.
inline std::optional<Eigen::MatrixX2d> pack_into(const Eigen::MatrixX2d& sizes, const Eigen::Array2d& room) {
  struct Space {
    Eigen::Array2d corner;
    Eigen::Array2d size;
  };
  const Eigen::Array2d smallest = sizes.colwise().minCoeff();
  std::vector<Space> spaces{{{0, 0}, room}};
  Eigen::MatrixX2d corners(sizes.rows(), 2);
  for (Index box = 0; box < sizes.rows(); ++box) {
    const Eigen::Array2d size = sizes.row(box);
    auto found = std::ranges::find_if(spaces, [&](const Space& space) { return (size <= space.size).all(); });
    if (found == spaces.end()) return {};
    const auto [corner, whole] = *found;
    corners.row(box) = corner;
    found = spaces.erase(found);
    for (const Space& rest : {Space{{corner.x(), corner.y() + size.y()}, {whole.x(), whole.y() - size.y()}},
                              Space{{corner.x() + size.x(), corner.y()}, {whole.x() - size.x(), size.y()}}}) {
      if ((smallest <= rest.size).all()) found = spaces.insert(found, rest);
    }
  }
  return corners;
}

/// The top left corner of each box, with y running down, in about the smallest frame of the given shape.
/// `sizes` has a row of width and height for each, and the largest should come first.
inline Eigen::MatrixX2d pack_boxes(const Eigen::MatrixX2d& sizes, double aspect_ratio) {
  double area = 0;
  for (const auto size : sizes.rowwise()) area += size.prod();
  double height = std::max(
      {std::sqrt(area / aspect_ratio), sizes.col(0).maxCoeff() / aspect_ratio, sizes.col(1).maxCoeff()});
  while (!pack_into(sizes, {height * aspect_ratio, height})) height *= 1.02;
  // If there is room to spare, a narrower frame keeps the small boxes beside the large ones.
  Eigen::Array2d room(height * aspect_ratio, height);
  Eigen::MatrixX2d corners;
  while (auto fitted = pack_into(sizes, room)) {
    corners = *std::move(fitted);
    room.x() *= 0.97;
  }
  return corners;
}

}  // namespace tmap::inline v0::detail
