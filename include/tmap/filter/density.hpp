#pragma once

#include <optional>

#include <tmap/core/percentile.hpp>
#include <tmap/filter/centrality.hpp>
#include <tmap/space/k_nearest.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Each sample's mean distance to its nearest others. Where they are all its twins it takes the smallest mean
/// above 0 in their place, or 1 if there is none, so that it can be divided by.
inline Eigen::ArrayXd spacings(const AnySpace& space, Index neighbours, const Execution& execution) {
  require(neighbours >= 1, "neighbours", neighbours, "at least 1");
  Eigen::ArrayXd means = Eigen::ArrayXd::Zero(space.size());
  if (space.size() > 1) means = k_nearest(space, neighbours, execution).distances.rowwise().mean();
  if (!(means > 0).any()) return means + 1;
  return means.max((means > 0).select(means, means.maxCoeff()).minCoeff());
}

}  // namespace detail

/// One axis: the mean of exp(-d^2 / (2 bandwidth^2)) over a sample's distances to all samples.
struct GaussianDensity {
  /// Raising it smooths. Left out, it is the median of the samples' mean distances to their ten nearest.
  std::optional<double> bandwidth{};

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    const auto usual_spacing = [&] {
      const Eigen::ArrayXd spacings = detail::spacings(AnySpace::view(space), 10, execution);
      return Percentile{50}.of({spacings.begin(), spacings.end()});
    };
    const double width = bandwidth ? *bandwidth : usual_spacing();
    detail::require(width > 0, "bandwidth", width, "above 0");
    return detail::summarize_distances(
        AnySpace::view(space), execution, "gaussian_density",
        [&](const Eigen::ArrayXd& row) { return (-0.5 * (row / width).square()).exp().mean(); });
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described{{"filter", "gaussian_density"}};
    if (bandwidth) described["bandwidth"] = *bandwidth;
    return described;
  }
};

/// One axis: 1 / a sample's mean distance to its nearest others.
struct NeighbourDensity {
  /// Raising it smooths.
  Index neighbours = 15;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    Lens lens = detail::spacings(AnySpace::view(space), neighbours, execution).inverse();
    lens.axes = {"knn_density"};
    return lens;
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "knn_density"}, {"neighbours", neighbours}};
  }
};

}  // namespace tmap::inline v0
