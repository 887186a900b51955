#pragma once

#include <algorithm>
#include <cmath>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/filter/gower_matrix.hpp>
#include <tmap/filter/leading_eigenpairs.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

struct PrincipalCoordinates {
  /// Each eigenvector times the root of its eigenvalue, turned so that its largest entry is positive.
  /// An axis without a positive eigenvalue is all zeros.
  Lens lens;
  /// The algebraically largest, falling. Distances that are not Euclidean have negative ones.
  Eigen::VectorXd eigenvalues;
  /// The sum of all eigenvalues, computed or not.
  double trace = 0;
};

/// The first `components` principal coordinates of `space`. Time goes with the square of the samples.
inline PrincipalCoordinates principal_coordinates(const AnySpace& space, Index components,
                                                  const Execution& execution = {}) {
  detail::require(components >= 1, "components", components, "at least 1");
  detail::require(space.size() >= 1, "the number of samples", space.size(), "at least 1");
  const detail::GowerMatrix gower(space, execution);
  execution.report("PCoA", 0);
  const detail::Eigenpairs pairs = detail::leading_eigenpairs(
      [&](const Eigen::MatrixXd& vectors) { return gower.times(vectors, execution); }, space.size(),
      std::min(components, space.size()), execution, "PCoA");

  Lens lens = Eigen::MatrixXd::Zero(space.size(), components);
  lens.explained_variance.setZero(components);
  const double rounding = 1e-10 * pairs.values[0];
  for (Index axis = 0; axis < pairs.values.size() && pairs.values[axis] > rounding; ++axis) {
    Index extreme = 0;
    pairs.vectors.col(axis).cwiseAbs().maxCoeff(&extreme);
    lens.col(axis) =
        pairs.vectors.col(axis) * std::copysign(std::sqrt(pairs.values[axis]), pairs.vectors(extreme, axis));
    lens.explained_variance[axis] = pairs.values[axis] / gower.trace();
  }
  return {lens, pairs.values, gower.trace()};
}

/// The paper's filter: principal coordinates analysis.
struct Pcoa {
  /// Each further axis multiplies the number of cells that a sample lies in.
  Index components = 2;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return principal_coordinates(AnySpace::view(space), components, execution).lens;
  }

  [[nodiscard]] Parameters parameters() const { return {{"filter", "pcoa"}, {"components", components}}; }
};

}  // namespace tmap::inline v0
