#pragma once

#include <algorithm>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/core/random.hpp>
#include <tmap/filter/landmarks.hpp>
#include <tmap/filter/principal_coordinates.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// The paper's filter: principal coordinates analysis.
struct Pcoa {
  /// Each further axis multiplies the number of cells that a sample lies in.
  Index components = 2;
  /// Takes these axes, counted from 0, in place of the first `components`.
  std::vector<Index> axes{};
  /// With more samples than this, they are placed by their distances to `landmarks` of them, chosen at
  /// random.
  Index exact_up_to = most_exact_samples;
  /// More are slower, and closer to the exact lens.
  Index landmarks = 1024;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    if (axes.empty()) return first_axes(AnySpace::view(space), components, execution);
    const auto [lowest, highest] = std::ranges::minmax(axes);
    detail::require(lowest >= 0, "an axis", lowest, "0 or more");
    const Lens all = first_axes(AnySpace::view(space), highest + 1, execution);
    Lens chosen(all.rows(), std::ssize(axes));
    chosen.explained_variance = all.explained_variance(axes);
    chosen.landmarks = all.landmarks;
    chosen.axes = detail::pick(all.axes, axes);
    for (Index axis = 0; axis < chosen.cols(); ++axis) chosen.col(axis) = all.col(axes[axis]);
    return chosen;
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "pcoa"}, {"components", axes.empty() ? components : std::ssize(axes)}};
  }

 private:
  [[nodiscard]] Lens first_axes(const AnySpace& space, Index count, const Execution& execution) const {
    if (space.size() <= std::max(exact_up_to, landmarks))
      return principal_coordinates(space, count, execution).lens;
    detail::require(landmarks > count, "landmarks", landmarks, "more than the axes");
    return landmark_coordinates(space, Random(0).choose(landmarks, space.size()), count, execution).lens;
  }
};

}  // namespace tmap::inline v0
