#pragma once

#include <concepts>
#include <string>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// Where a filter puts each sample: an Eigen matrix with a row per sample and a column per axis.
struct Lens : Eigen::MatrixXd {
  using Eigen::MatrixXd::Matrix;

  /// Each axis's share of the total variance. Empty unless the filter is an ordination.
  Eigen::VectorXd explained_variance;
  /// A name for each axis, or none.
  Names axes;
  /// How many samples the others were placed by, if the lens is an approximation; or else 0.
  Index landmarks = 0;

  Lens() = default;

  /// All zeros.
  template <std::integral Rows, std::integral Columns>
  Lens(const Rows& samples, const Columns& axis_count)
      : Eigen::MatrixXd(Eigen::MatrixXd::Zero(static_cast<Index>(samples), static_cast<Index>(axis_count))) {}

  template <class Derived>
  Lens(const Eigen::EigenBase<Derived>& coordinates)  // NOLINT(*-explicit-*): a filter may return any matrix
      : Eigen::MatrixXd(coordinates.derived()) {}

  /// `axes`, or else "axis1", "axis2", ...
  [[nodiscard]] Names axis_names() const {
    if (std::ssize(axes) == cols()) return axes;
    Names numbered;
    for (Index axis = 1; axis <= cols(); ++axis) numbered.push_back("axis" + std::to_string(axis));
    return numbered;
  }
};

}  // namespace tmap::inline v0
