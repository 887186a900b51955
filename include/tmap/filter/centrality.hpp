#pragma once

#include <string>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

namespace detail {

/// A lens of one axis, on which each sample lies at `summary(its distances to all samples)`.
template <class Summary>
Lens summarize_distances(const AnySpace& space, const Execution& execution, const std::string& name,
                         Summary summary) {
  Lens lens(space.size(), 1);
  lens.axes = {name};
  for_each_strip(space, execution, "distances", [&](Index first, const RowMatrix& rows) {
    for (Index r = 0; r < rows.rows(); ++r) lens(first + r, 0) = summary(Eigen::ArrayXd(rows.row(r)));
  });
  return lens;
}

}  // namespace detail

/// One axis: a sample's mean distance to all samples, itself included. It is low at the centre of the data.
struct L1Centrality {
  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return detail::summarize_distances(AnySpace::view(space), execution, "l1_centrality",
                                       [](const Eigen::ArrayXd& row) { return row.mean(); });
  }

  [[nodiscard]] static Parameters parameters() { return {{"filter", "l1_centrality"}}; }
};

/// One axis: a sample's distance to the farthest sample.
struct LInfinityCentrality {
  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return detail::summarize_distances(AnySpace::view(space), execution, "linf_centrality",
                                       [](const Eigen::ArrayXd& row) { return row.maxCoeff(); });
  }

  [[nodiscard]] static Parameters parameters() { return {{"filter", "linf_centrality"}}; }
};

}  // namespace tmap::inline v0
