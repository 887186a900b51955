#pragma once

#include <optional>
#include <vector>

#include <tmap/core/random.hpp>
#include <tmap/cover/grid.hpp>

namespace tmap::inline v0 {

/// Balls on the lens. Each sample, in order, that no ball holds yet becomes the centre of one. Unlike a
/// grid's, the number of cells that a sample lies in hardly grows with the number of axes.
struct BallCover {
  /// In the lens's units. Left out, it starts from the number of samples, and the Mapper raises it until few
  /// samples are lost.
  std::optional<double> radius{};

  /// Time goes with the samples times the balls.
  Cells operator()(const Lens& lens) const {
    if (lens.rows() == 0) return {};
    const double reach = candidates(lens)[0].radius.value_or(0);
    detail::require(reach >= 0, "the radius", reach, "0 or more");
    Cells cells;
    std::vector<bool> is_covered(lens.rows());
    Eigen::ArrayXd squares(lens.rows());
    for (Index centre = 0; centre < lens.rows(); ++centre) {
      if (is_covered[centre]) continue;
      squares.setZero();
      for (Index axis = 0; axis < lens.cols(); ++axis)
        squares += (lens.col(axis).array() - lens(centre, axis)).square();
      auto& ball = cells.emplace_back();
      for (Index i = 0; i < lens.rows(); ++i)
        if (squares[i] <= reach * reach) ball.push_back(i);
      for (const Index sample : ball) is_covered[sample] = true;
    }
    return cells;
  }

  /// This cover alone if its radius is set; otherwise balls about as wide as an automatic grid's cells.
  [[nodiscard]] std::vector<BallCover> candidates(const Lens& lens) const {
    if (radius) return {*this};
    const double diagonal = (lens.colwise().maxCoeff() - lens.colwise().minCoeff()).norm();
    std::vector<BallCover> covers;
    for (const Index resolution : detail::automatic_resolutions(lens))
      covers.push_back({1.25 * diagonal / static_cast<double>(resolution)});
    return covers;
  }

  [[nodiscard]] BallCover nearby(double jitter, Random& random) const {
    return radius ? BallCover{*radius * random.factor(jitter / 2)} : *this;
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described{{"cover", "ball"}};
    if (radius) described["ball_radius"] = *radius;
    return described;
  }
};

}  // namespace tmap::inline v0
