#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include <tmap/core/lens.hpp>
#include <tmap/filter/leading_eigenpairs.hpp>

namespace tmap::inline v0 {

struct Ordination {
  /// Each eigenvector times the root of its eigenvalue, turned so that its largest entry is positive.
  /// An axis without a positive eigenvalue is all zeros.
  Lens lens;
  /// The algebraically largest, falling. Distances that are not Euclidean have negative ones.
  Eigen::VectorXd eigenvalues;
  /// The sum of all eigenvalues, computed or not.
  double trace = 0;
};

namespace detail {

inline void require_ordinable(Index samples, Index components) {
  require(components >= 1, "components", components, "at least 1");
  require(samples >= 1, "the number of samples", samples, "at least 1");
}

/// There may be fewer `pairs` than `components`.
inline Ordination ordination_of(const Eigenpairs& pairs, double trace, Index components) {
  Lens lens = Eigen::MatrixXd::Zero(pairs.vectors.rows(), components);
  lens.explained_variance.setZero(components);
  for (Index axis = 1; axis <= components; ++axis) lens.axes.push_back(message("PC", axis));
  const double rounding = 1e-10 * pairs.values[0];
  for (Index axis = 0; axis < pairs.values.size() && pairs.values[axis] > rounding; ++axis) {
    Index extreme = 0;
    pairs.vectors.col(axis).cwiseAbs().maxCoeff(&extreme);
    lens.col(axis) =
        pairs.vectors.col(axis) * std::copysign(std::sqrt(pairs.values[axis]), pairs.vectors(extreme, axis));
    lens.explained_variance[axis] = pairs.values[axis] / trace;
  }
  return {lens, pairs.values, trace};
}

/// From the centred inner products of `samples` samples.
inline Ordination ordinate(const SymmetricOperator& inner_products, double trace, Index samples,
                           Index components, const Execution& execution, std::string_view stage) {
  execution.report(stage, 0);
  return ordination_of(
      leading_eigenpairs(inner_products, samples, std::min(components, samples), execution, stage), trace,
      components);
}

inline Eigen::MatrixXd centred(Eigen::MatrixXd vectors) {
  for (Index j = 0; j < vectors.cols(); ++j) vectors.col(j).array() -= vectors.col(j).mean();
  return vectors;
}

}  // namespace detail
}  // namespace tmap::inline v0
