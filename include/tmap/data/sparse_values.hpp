#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// One variable without its zeros. A `missing` value is stored like any other.
struct SparseValues {
  std::vector<int> rows;  ///< Rising.
  std::vector<double> values;

  SparseValues() = default;

  explicit SparseValues(const Eigen::VectorXd& all) {
    reserve((all.array() != 0).count());
    for (Index row = 0; row < all.size(); ++row) add(row, all[row]);
  }

  void reserve(Index count) {
    rows.reserve(count);
    values.reserve(count);
  }

  void add(Index row, double value) {
    if (value == 0) return;
    rows.push_back(static_cast<int>(row));
    values.push_back(value);
  }

  [[nodiscard]] Index size() const { return std::ssize(values); }

  [[nodiscard]] Index gap_count() const {
    return std::ranges::count_if(values, [](double value) { return std::isnan(value); });
  }

  [[nodiscard]] Eigen::VectorXd to_dense(Index length) const {
    Eigen::VectorXd all = Eigen::VectorXd::Zero(length);
    for (Index k = 0; k < size(); ++k) all[rows[k]] = values[k];
    return all;
  }
};

}  // namespace tmap::inline v0
