#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include <tmap/core/eigenpairs.hpp>
#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/random.hpp>

namespace tmap::inline v0::detail {

/// Multiplies a symmetric matrix, which need not be stored, by several columns at once.
using SymmetricOperator = std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)>;

/// An orthonormal basis, grown a block at a time, with its image under a symmetric operator.
///
/// Products are taken a column at a time: Eigen blocks a matrix product by the processor's cache size, which
/// would make the last digits depend on the machine.
class KrylovBasis {
 public:
  KrylovBasis(Index size, Index capacity)
      : basis_(size, capacity),
        image_(size, capacity),
        projection_(Eigen::MatrixXd::Zero(capacity, capacity)) {}

  [[nodiscard]] Index size() const { return used_; }

  /// Adds the part of each column that the basis lacks, or a random direction if it lacks none.
  void extend(const Eigen::MatrixXd& directions, const SymmetricOperator& multiply) {
    const Index first = used_;
    for (Index j = 0; j < directions.cols() && used_ < basis_.rows(); ++j) {
      Eigen::VectorXd direction = directions.col(j);
      while (!orthonormalize(direction))
        for (double& entry : direction) entry = random_.uniform() - 0.5;
      basis_.col(used_++) = direction;
    }
    image_.middleCols(first, used_ - first) = multiply(basis_.middleCols(first, used_ - first));
    for (Index j = first; j < used_; ++j)
      for (Index i = 0; i <= j; ++i) projection_(j, i) = basis_.col(i).dot(image_.col(j));
  }

  /// The eigenpairs of the operator within the basis, in the basis's coordinates.
  [[nodiscard]] Eigenpairs solve() const { return eigenpairs(projection_.topLeftCorner(used_, used_)); }

  [[nodiscard]] Eigen::MatrixXd vectors(const Eigenpairs& ritz, Index count) const {
    return combine(basis_, ritz, count);
  }

  [[nodiscard]] Eigen::MatrixXd residuals(const Eigenpairs& ritz, Index count) const {
    return combine(image_, ritz, count) - vectors(ritz, count) * ritz.values.head(count).asDiagonal();
  }

  /// Keeps only the `count` leading directions.
  void shrink(const Eigenpairs& ritz, Index count) {
    basis_.leftCols(count) = combine(basis_, ritz, count);
    image_.leftCols(count) = combine(image_, ritz, count);
    projection_.topLeftCorner(count, count) = ritz.values.head(count).asDiagonal();
    used_ = count;
  }

 private:
  [[nodiscard]] Eigen::MatrixXd combine(const Eigen::MatrixXd& columns, const Eigenpairs& ritz,
                                        Index count) const {
    Eigen::MatrixXd combined = Eigen::MatrixXd::Zero(columns.rows(), count);
    for (Index j = 0; j < count; ++j)
      for (Index i = 0; i < used_; ++i) combined.col(j) += ritz.vectors(i, j) * columns.col(i);
    return combined;
  }

  /// Gram-Schmidt twice, which is enough. False if nothing but rounding is left.
  bool orthonormalize(Eigen::VectorXd& direction) const {
    double length = direction.norm();
    for (int pass = 0; pass < 2 && length > 0; ++pass) {
      direction /= length;
      for (Index i = 0; i < used_; ++i) direction -= basis_.col(i).dot(direction) * basis_.col(i);
      length = direction.norm();
    }
    if (!(length > 0.5)) return false;
    direction /= length;
    return true;
  }

  Eigen::MatrixXd basis_;
  Eigen::MatrixXd image_;
  Eigen::MatrixXd projection_;  // Its lower triangle.
  Index used_ = 0;
  Random random_{0};
};

/// The `count` algebraically largest eigenpairs of a `size` x `size` operator, by block Lanczos with thick
/// restarts. The block is wider than `count`, so repeated eigenvalues are all found. Progress is the share
/// of the digits that have settled.
inline Eigenpairs leading_eigenpairs(const SymmetricOperator& multiply, Index size, Index count,
                                     const Execution& execution, std::string_view stage) {
  constexpr double tolerance = 1e-11;
  constexpr Index most_steps = 2000;
  const Index block = std::min(size, block_count(count + 2, 4) * 4);
  const Index capacity = std::min(size, 4 * block + 64);

  KrylovBasis basis(size, capacity);
  Eigen::MatrixXd directions = Eigen::MatrixXd::Zero(size, block);
  for (Index step = 0; step < most_steps; ++step) {
    basis.extend(directions, multiply);
    const Eigenpairs ritz = basis.solve();
    const double scale = ritz.values.cwiseAbs().maxCoeff();
    directions = basis.residuals(ritz, block) / (scale > 0 ? scale : 1);
    const double error = directions.leftCols(count).colwise().norm().maxCoeff();
    if (error <= tolerance || basis.size() == size)
      return {ritz.values.head(count), basis.vectors(ritz, count)};
    if (!std::isfinite(error)) break;

    execution.report(stage, std::clamp(std::log(error) / std::log(tolerance), 0.0, 1.0));
    if (capacity < size && basis.size() + block > capacity) basis.shrink(ritz, capacity / 2);
  }
  throw Error(
      message(stage, " did not converge: the distances are too large to square, or are not symmetric"));
}

}  // namespace tmap::inline v0::detail
