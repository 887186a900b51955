#pragma once

#include <tmap/core/random.hpp>
#include <tmap/filter/embedding/positions.hpp>
#include <tmap/filter/landmarks.hpp>

namespace tmap::inline v0::detail {

/// Adds noise of up to `reach` either way, so that samples in the same place can part.
inline void jitter(Positions& layout, Index components, double reach, Random& random) {
  for (Index axis = 0; axis < components; ++axis)
    for (float& value : layout.col(axis)) value += static_cast<float>(reach * (2 * random.uniform() - 1));
}

/// Approximate principal coordinates within [-1, 1], which give an embedding its overall arrangement.
inline Positions starting_positions(const AnySpace& space, Index components, Random& random,
                                    const Execution& execution) {
  constexpr Index landmarks = 256;
  Eigen::MatrixXd placed =
      landmark_coordinates(space, random.choose(landmarks, space.size()), components, execution)
          .lens.leftCols(components);
  if (const double extent = placed.cwiseAbs().maxCoeff(); extent > 0) placed /= extent;
  Positions layout = Positions::Zero(space.size(), 3);
  layout.leftCols(components) = placed.array().cast<float>();
  jitter(layout, components, 1e-3, random);
  return layout;
}

}  // namespace tmap::inline v0::detail
