#pragma once

#include <tmap/filter/gower_matrix.hpp>
#include <tmap/filter/ordination.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// The first `components` principal coordinates of `space`. Time goes with the square of the samples.
inline Ordination principal_coordinates(const AnySpace& space, Index components,
                                        const Execution& execution = {}) {
  detail::require_ordinable(space.size(), components);
  const detail::GowerMatrix gower(space, execution);
  const auto inner_products = [&](const Eigen::MatrixXd& vectors) { return gower.times(vectors, execution); };
  return detail::ordinate(inner_products, gower.trace(), space.size(), components, execution, "PCoA");
}

}  // namespace tmap::inline v0
