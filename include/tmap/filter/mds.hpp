#pragma once

#include <limits>

#include <tmap/filter/pcoa.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

/// Metric multidimensional scaling by SMACOF: moves the samples, from their principal coordinates, until
/// their distances on the lens match the space's as well as they can. It keeps all distances, 8 n^2 bytes.
struct Mds {
  Index components = 2;
  Index iterations = 300;
  /// It stops when a step lowers the stress by less than this share.
  double tolerance = 1e-5;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return embed(AnySpace::view(space), execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "mds"}, {"components", components}, {"iterations", iterations}};
  }

 private:
  [[nodiscard]] Lens embed(const AnySpace& space, const Execution& execution) const {
    detail::require(iterations >= 0, "iterations", iterations, "0 or more");
    const RowMatrix targets = all_distances(space, execution);
    Eigen::MatrixXd positions = principal_coordinates(space, components, execution).lens.leftCols(components);
    double previous = std::numeric_limits<double>::infinity();
    for (Index step = 0; step < iterations; ++step) {
      execution.report("MDS", static_cast<double>(step) / static_cast<double>(iterations));
      const double stress = guttman_step(targets, positions, execution);
      if (stress >= previous * (1 - tolerance)) break;
      previous = stress;
    }
    return positions;
  }

  /// Moves each sample to the mean of where the others would have it. Returns the stress before the move.
  static double guttman_step(const RowMatrix& targets, Eigen::MatrixXd& positions,
                             const Execution& execution) {
    const detail::Tiling tiling{positions.rows()};
    Eigen::MatrixXd moved(positions.rows(), positions.cols());
    Eigen::VectorXd stresses(positions.rows());
    parallel_for(execution, "", tiling.strips(), [&](Index strip) {
      Eigen::ArrayXd lengths;
      for (Index k = 0; k < tiling.length(strip); ++k) {
        const Index i = detail::Tiling::start(strip) + k;
        const auto offsets = [&](Index axis) { return positions(i, axis) - positions.col(axis).array(); };
        lengths = offsets(0).square();
        for (Index axis = 1; axis < positions.cols(); ++axis) lengths += offsets(axis).square();
        lengths = lengths.sqrt();
        const auto wanted = targets.row(i).transpose().array();
        stresses[i] = (lengths - wanted).square().sum();
        lengths = wanted / lengths.max(1e-150);  // Samples that coincide have no offset, and do not push.
        for (Index axis = 0; axis < positions.cols(); ++axis)
          moved(i, axis) = (lengths * offsets(axis)).mean();
      }
    });
    positions = moved;
    return stresses.sum();
  }
};

}  // namespace tmap::inline v0
