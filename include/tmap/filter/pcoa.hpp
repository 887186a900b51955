#pragma once

#include <algorithm>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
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

/// The paper's filter: principal coordinates analysis.
struct Pcoa {
  /// Each further axis multiplies the number of cells that a sample lies in.
  Index components = 2;
  /// Takes these axes, counted from 0, in place of the first `components`.
  std::vector<Index> axes{};

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    if (axes.empty()) return principal_coordinates(AnySpace::view(space), components, execution).lens;
    const auto [lowest, highest] = std::ranges::minmax(axes);
    detail::require(lowest >= 0, "an axis", lowest, "0 or more");
    const Lens all = principal_coordinates(AnySpace::view(space), highest + 1, execution).lens;
    Lens chosen(all.rows(), std::ssize(axes));
    chosen.explained_variance = all.explained_variance(axes);
    chosen.axes = detail::pick(all.axes, axes);
    for (Index axis = 0; axis < chosen.cols(); ++axis) chosen.col(axis) = all.col(axes[axis]);
    return chosen;
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "pcoa"}, {"components", axes.empty() ? components : std::ssize(axes)}};
  }
};

}  // namespace tmap::inline v0
