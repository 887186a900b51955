#pragma once

#include <tmap/core/parameters.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/filter/ordination.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// The scores of the first `components` principal components. Time goes with the table's stored cells.
inline Ordination principal_components(const Table& table, Index components,
                                       const Execution& execution = {}) {
  detail::require_ordinable(table.sample_count(), components);
  const detail::FeatureMoments moments = detail::feature_moments(table);
  // Centring the vectors is enough, and keeps a sparse table sparse. A dense one may have large means, which
  // are taken off first so that they take no digits.
  const Eigen::ArrayXd offsets = moments.means * (table.is_dense() ? 1 : 0);
  const auto inner_products = [&](const Eigen::MatrixXd& vectors) {
    const RowMatrix input = detail::centred(vectors);
    RowMatrix loadings = RowMatrix::Zero(table.feature_count(), input.cols());
    RowMatrix output = RowMatrix::Zero(input.rows(), input.cols());
    for (Index i = 0; i < input.rows(); ++i)
      table.for_each_cell(
          i, [&](Index j, double value) { loadings.row(j) += (value - offsets[j]) * input.row(i); });
    for (Index i = 0; i < input.rows(); ++i)
      table.for_each_cell(
          i, [&](Index j, double value) { output.row(i) += (value - offsets[j]) * loadings.row(j); });
    return detail::centred(output);
  };
  const double trace = moments.deviations.square().sum() * static_cast<double>(table.sample_count() - 1);
  return detail::ordinate(inner_products, trace, table.sample_count(), components, execution, "PCA");
}

/// Principal component analysis of the table, whatever the metric. It needs features, not only distances.
struct Pca {
  Index components = 2;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return principal_components(AnySpace::view(space).table(), components, execution).lens;
  }

  [[nodiscard]] Parameters parameters() const { return {{"filter", "pca"}, {"components", components}}; }
};

}  // namespace tmap::inline v0
