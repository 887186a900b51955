#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <Eigen/Eigenvalues>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

struct Eigenpairs {
  Eigen::VectorXd values;   ///< Falling.
  Eigen::MatrixXd vectors;  ///< A unit column for each.
};

/// All eigenpairs of a small symmetric matrix, of which only the lower triangle is read.
///
/// Eigen's solver would undo the reflections with blocked matrix products. Those are slow to compile, and
/// their last digits depend on the processor's cache sizes.
inline Eigenpairs eigenpairs(Eigen::MatrixXd matrix) {
  const Index size = matrix.rows();
  double scale = std::numeric_limits<double>::min();
  for (Index j = 0; j < size; ++j)
    for (Index i = j; i < size; ++i) scale = std::max(scale, std::abs(matrix(i, j)));
  matrix /= scale;

  const Eigen::Tridiagonalization<Eigen::MatrixXd> reduced(matrix);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(reduced.diagonal(), reduced.subDiagonal());

  Eigenpairs pairs{Eigen::VectorXd(size), Eigen::MatrixXd(size, size)};
  for (Index j = 0; j < size; ++j) {
    pairs.values[j] = scale * solver.eigenvalues()[size - 1 - j];
    pairs.vectors.col(j) = solver.eigenvectors().col(size - 1 - j);
  }
  const Eigen::VectorXd& factors = reduced.householderCoefficients();
  for (Index k = size - 2; k >= 0; --k) {
    Eigen::VectorXd normal = reduced.packedMatrix().col(k).tail(size - 1 - k);
    normal[0] = 1;
    for (Index j = 0; j < size; ++j) {
      auto part = pairs.vectors.col(j).tail(size - 1 - k);
      part -= factors[k] * part.dot(normal) * normal;
    }
  }
  return pairs;
}

}  // namespace tmap::inline v0::detail
