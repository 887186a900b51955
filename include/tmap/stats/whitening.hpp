#pragma once

#include <cmath>

#include <tmap/core/eigenpairs.hpp>

namespace tmap::inline v0::detail {

/// W such that W'W is the inverse of a symmetric matrix, on the directions in which that is clearly positive.
/// The rows for those directions come first, and the others are 0.
inline Eigen::MatrixXd whitening(const Eigen::MatrixXd& matrix) {
  const auto [values, vectors] = eigenpairs(matrix);
  Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(matrix.rows(), matrix.cols());
  for (Index i = 0; i < values.size() && values[i] > 1e-10 * values[0]; ++i)
    rows.row(i) = vectors.col(i) / std::sqrt(values[i]);
  return rows;
}

inline Eigen::MatrixXd pseudo_inverse(const Eigen::MatrixXd& matrix) {
  const Eigen::MatrixXd half = whitening(matrix);
  return half.transpose().lazyProduct(half);
}

}  // namespace tmap::inline v0::detail
