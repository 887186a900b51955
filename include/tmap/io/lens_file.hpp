#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/names.hpp>

namespace tmap::inline v0 {

/// Coordinates that were computed elsewhere, with the ids of their rows.
struct LensFile {
  Names samples;
  Lens lens;
  /// One for each axis, if the file is an ordination; otherwise empty.
  Eigen::VectorXd eigenvalues{};

  /// The rows of `wanted`, on `axes` counted from 0. With none, an ordination gives its first two, and a
  /// plain table all of its columns.
  [[nodiscard]] Lens select(const Names& wanted, std::vector<Index> axes = {}) const {
    const std::vector<Index> rows = detail::find_each(wanted, samples);
    if (const auto lacking = std::ranges::find(rows, detail::absent); lacking != rows.end())
      throw InvalidArgument("the lens has no row for sample " +
                            detail::quote(wanted[lacking - rows.begin()]));
    if (axes.empty())
      axes = detail::first_indices(eigenvalues.size() > 0 ? std::min<Index>(2, lens.cols()) : lens.cols());
    for (const Index axis : axes) {
      if (axis >= 0 && axis < lens.cols()) continue;
      throw InvalidArgument(
          detail::message("there is no axis ", axis + 1, ", counting from 1; the lens has ", lens.cols()));
    }
    Lens selected = lens(rows, axes);
    selected.axes = detail::pick(lens.axis_names(), axes);
    if (lens.explained_variance.size() > 0) selected.explained_variance = lens.explained_variance(axes);
    return selected;
  }
};

}  // namespace tmap::inline v0
