#pragma once

#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// Features of the table as the axes. It needs features, not only distances.
struct Columns {
  /// The columns of a bare matrix are called "0", "1", ...
  Names features;

  template <Space S>
  Lens operator()(const S& space) const {
    detail::require(!features.empty(), "the number of columns for the lens", features.size(), "at least 1");
    const Table table = AnySpace::view(space).table();
    const std::vector<Index> places = detail::find_each(features, table.features());
    Lens lens(table.sample_count(), std::ssize(places));
    lens.axes = features;
    for (Index axis = 0; axis < lens.cols(); ++axis) {
      if (places[axis] == detail::absent)
        throw InvalidArgument("the table has no feature called " + detail::quote(features[axis]));
      for (Index i = 0; i < lens.rows(); ++i) lens(i, axis) = table(i, places[axis]);
    }
    return lens;
  }

  [[nodiscard]] static Parameters parameters() { return {{"filter", "columns"}}; }
};

}  // namespace tmap::inline v0
