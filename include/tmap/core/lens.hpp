#pragma once

#include <Eigen/Core>

namespace tmap::inline v0 {

/// Where a filter puts each sample: an Eigen matrix with a row per sample and a column per axis.
struct Lens : Eigen::MatrixXd {
  using Eigen::MatrixXd::Matrix;

  /// Each axis's share of the total variance. Empty unless the filter is an ordination.
  Eigen::VectorXd explained_variance;

  Lens() = default;

  template <class Derived>
  Lens(const Eigen::EigenBase<Derived>& coordinates)  // NOLINT(*-explicit-*): a filter may return any matrix
      : Eigen::MatrixXd(coordinates.derived()) {}
};

}  // namespace tmap::inline v0
