#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <tmap/core/eigenpairs.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/filter/principal_coordinates.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Some samples of a space.
struct LandmarkSpace {
  const AnySpace* whole;
  Ids samples;

  [[nodiscard]] Index size() const { return std::ssize(samples); }

  void fill(Ids rows, Ids columns, Tile tile) const { whole->fill(in_whole(rows), in_whole(columns), tile); }

  [[nodiscard]] std::vector<Index> in_whole(Ids own) const {
    std::vector<Index> found;
    found.reserve(own.size());
    for (const Index i : own) found.push_back(samples[i]);
    return found;
  }
};

/// Weighted sums of the squared distances from the landmarks to a strip of samples.
struct PlaceByLandmarks {
  static constexpr Index width = 64;
  static constexpr Index axes = 8;
  const double* distances;  ///< Landmarks x `width`.
  Index landmarks;
  const double* weights;  ///< `axes` for each landmark,
  Index stride;           ///< and this far from one's to the next's.
  double* out;            ///< `axes` x `width`.

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    constexpr int lanes = Bytes / sizeof(double);
    using Pack = simd::Pack<double, lanes, Bytes>;
    for (Index first = 0; first < width; first += lanes) {
      std::array<Pack, axes> sums{};
      for (Index landmark = 0; landmark < landmarks; ++landmark) {
        const Pack distance = Pack::load(distances + landmark * width + first);
#pragma GCC unroll 8
        for (Index axis = 0; axis < axes; ++axis)
          sums[axis] += distance * distance * Pack::all(weights[landmark * stride + axis]);
      }
#pragma GCC unroll 8
      for (Index axis = 0; axis < axes; ++axis) sums[axis].store(out + axis * width + first);
    }
  }
};

/// Each sample's weighted sums of its squared distances to the `landmarks`, about their means.
/// `weights` has a row for each landmark, and a multiple of eight columns.
inline Eigen::MatrixXd place_by_landmarks(const AnySpace& space, Ids landmarks, const RowMatrix& weights,
                                          const Execution& execution) {
  using Kernel = PlaceByLandmarks;
  const std::vector<Index> samples = first_indices(space.size());
  Eigen::MatrixXd placed(space.size(), weights.cols());
  constexpr Index per_task = 16 * Kernel::width;
  parallel_for(execution, "landmarks", block_count(space.size(), per_task), [&](Index task) {
    RowMatrix tile = RowMatrix::Zero(std::ssize(landmarks), Kernel::width);
    Eigen::Matrix<double, Kernel::width, Kernel::axes> sums;
    for (Index first = task * per_task; first < std::min(space.size(), (task + 1) * per_task);
         first += Kernel::width) {
      execution.stop_if_cancelled();
      const Index count = std::min(Kernel::width, space.size() - first);
      space.fill(landmarks, Ids(samples).subspan(first, count), tile.leftCols(count));
      for (Index axis = 0; axis < weights.cols(); axis += Kernel::axes) {
        simd::run(Kernel{tile.data(), tile.rows(), weights.data() + axis, weights.cols(), sums.data()});
        placed.block(first, axis, count, Kernel::axes) = sums.topRows(count);
      }
    }
  });
  if (!placed.allFinite()) throw InvalidArgument("the distances are too large to square");
  return placed;
}

}  // namespace detail

/// Approximate principal coordinates, in time that goes with the samples times the `landmarks`.
///
/// The landmarks are ordinated, and every sample is placed by its distances to them (de Silva and Tenenbaum,
/// 2004). That is done on a few more axes than are wanted, which are then turned to suit all of the samples,
/// so that the choice of landmarks does not tilt the result.
inline Ordination landmark_coordinates(const AnySpace& space, Ids landmarks, Index components,
                                       const Execution& execution = {}) {
  using Kernel = detail::PlaceByLandmarks;
  detail::require_ordinable(std::ssize(landmarks), components);
  for (const Index sample : landmarks)
    detail::require(sample >= 0 && sample < space.size(), "a landmark", sample, "one of the samples");
  execution.report("landmarks", 0);
  const Index axes = detail::block_count(components + 5, Kernel::axes) * Kernel::axes - 1;
  const Ordination pilot =
      principal_coordinates(detail::LandmarkSpace{&space, landmarks}, axes, detail::one_of(execution, 1));
  RowMatrix weights = RowMatrix::Zero(std::ssize(landmarks), axes + 1);
  for (Index axis = 0; axis < axes && pilot.lens.explained_variance[axis] > 0; ++axis)
    weights.col(axis) = pilot.lens.col(axis) / (-2 * pilot.eigenvalues[axis]);
  // The last column gives a sample's squared distance from the landmarks' centre, plus their variance.
  weights.col(axes).setConstant(1 / static_cast<double>(landmarks.size()));
  Eigen::MatrixXd placed = detail::place_by_landmarks(space, landmarks, weights, execution);
  const double trace = placed.col(axes).sum() - pilot.trace * static_cast<double>(space.size()) /
                                                    static_cast<double>(landmarks.size());
  placed = detail::centred(std::move(placed));

  Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(axes, axes);
  for (Index i = 0; i < axes; ++i)
    for (Index j = 0; j <= i; ++j) scatter(i, j) = placed.col(i).dot(placed.col(j));
  const detail::Eigenpairs turn = detail::eigenpairs(scatter);
  detail::Eigenpairs pairs{turn.values.head(components), Eigen::MatrixXd::Zero(space.size(), components)};
  for (Index axis = 0; axis < components; ++axis) {
    for (Index i = 0; i < axes; ++i) pairs.vectors.col(axis) += turn.vectors(i, axis) * placed.col(i);
    pairs.vectors.col(axis).normalize();
  }
  Ordination found = detail::ordination_of(pairs, trace, components);
  found.lens.landmarks = std::ssize(landmarks);
  return found;
}

}  // namespace tmap::inline v0
