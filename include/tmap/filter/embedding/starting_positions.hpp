#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/core/random.hpp>
#include <tmap/data/distance_matrix.hpp>
#include <tmap/filter/embedding/positions.hpp>
#include <tmap/filter/pcoa.hpp>

namespace tmap::inline v0::detail {

/// Adds noise of up to `reach` either way, so that samples in the same place can part.
inline void jitter(Positions& layout, Index components, double reach, Random& random) {
  for (Index axis = 0; axis < components; ++axis)
    for (float& value : layout.col(axis)) value += static_cast<float>(reach * (2 * random.uniform() - 1));
}

/// Approximate principal coordinates within [-1, 1], which give an embedding its overall arrangement.
///
/// This is landmark scaling (de Silva and Tenenbaum, 2004): a few samples are ordinated, and all are placed
/// by their distances to those, so time goes with the number of samples and not with its square.
inline Positions starting_positions(const AnySpace& space, Index components, Random& random,
                                    const Execution& execution) {
  constexpr Index most_landmarks = 256;
  const std::vector<Index> samples = first_indices(space.size());
  std::vector<Index> landmarks = samples;
  random.shuffle(landmarks);
  landmarks.resize(std::min(most_landmarks, space.size()));

  const DistanceMatrix between(distances(space, landmarks, landmarks));
  const Ordination ordination = principal_coordinates(between, components, execution.nested());

  Eigen::MatrixXd placed = Eigen::MatrixXd::Zero(space.size(), components);
  const Tiling tiling{space.size()};
  parallel_for(execution, "landmarks", tiling.strips(), [&](Index strip) {
    RowMatrix squares = distances(space, landmarks, tiling.part(samples, strip));
    squares.array() *= squares.array();
    for (Index axis = 0; axis < components; ++axis) {
      if (ordination.lens.explained_variance[axis] == 0) continue;
      auto coordinates = placed.col(axis).segment(Tiling::start(strip), tiling.length(strip));
      for (Index i = 0; i < squares.rows(); ++i)
        coordinates -= ordination.lens(i, axis) / ordination.eigenvalues[axis] * squares.row(i).transpose();
    }
  });

  for (Index axis = 0; axis < components; ++axis) placed.col(axis).array() -= placed.col(axis).mean();
  if (!std::isfinite(ordination.trace) || !placed.allFinite())
    throw InvalidArgument("the distances are too large to square");
  if (const double extent = placed.cwiseAbs().maxCoeff(); extent > 0) placed /= extent;
  Positions layout = Positions::Zero(space.size(), 3);
  layout.leftCols(components) = placed.array().cast<float>();
  jitter(layout, components, 1e-3, random);
  return layout;
}

}  // namespace tmap::inline v0::detail
