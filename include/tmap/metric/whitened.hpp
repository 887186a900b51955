#pragma once

#include <cmath>
#include <string_view>

#include <tmap/data/transforms.hpp>
#include <tmap/metric/minkowski.hpp>

namespace tmap::inline v0 {

/// Euclidean, with each feature in units of its standard deviation over the table. Constant features add
/// nothing.
struct StandardizedEuclidean {
  static constexpr std::string_view name = "seuclidean";

  [[nodiscard]] static auto prepare(const Table& table) {
    const Eigen::ArrayXd deviations = detail::feature_moments(table).deviations;
    return Euclidean::prepare(detail::map_cells(table, [&](Index /*sample*/, Index feature, double value) {
      return detail::share(value, deviations[feature]);
    }));
  }
};

/// Euclidean, after undoing the covariance of the features over the table. A feature that follows from
/// others, as the last does in relative abundances, adds nothing. The table is made dense, and needs more
/// samples than features.
struct Mahalanobis {
  static constexpr std::string_view name = "mahalanobis";

  [[nodiscard]] static auto prepare(const Table& table) {
    if (table.sample_count() <= table.feature_count()) {
      throw InvalidArgument(
          detail::message("Mahalanobis needs more samples than features, but the table has ",
                          table.sample_count(), " and ", table.feature_count()));
    }
    // Uncorrelated features of variance 1 are an orthonormal basis of the centred columns, scaled.
    const double length = std::sqrt(static_cast<double>(table.sample_count() - 1));
    Eigen::MatrixXd columns = standardize(table).to_dense() / length;
    Index rank = 0;
    for (Index feature = 0; feature < columns.cols(); ++feature) {
      Eigen::VectorXd rest = columns.col(feature);
      for (int pass = 0; pass < 2; ++pass)
        for (Index i = 0; i < rank; ++i) rest -= columns.col(i).dot(rest) * columns.col(i);
      if (rest.norm() > 1e-8) columns.col(rank++) = rest.normalized();
    }
    return Euclidean::prepare(Table(columns.leftCols(rank) * length, table.samples()));
  }
};

}  // namespace tmap::inline v0
