#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/data/table.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0::detail {

/// Tiles of any metric's distances, one call per pair.
///
/// A few rows at a time are written out in full. Each gets an array of its own, because Eigen's sums depend
/// on alignment and a pair's distance must be the same in every tile.
template <RowMetric M>
class RowKernel {
 public:
  RowKernel(Table table, M metric) : table_(std::move(table)), metric_(std::move(metric)) {}

  void fill(Ids rows, Ids columns, Tile& tile) const {
    constexpr Index panel_width = 32;
    std::vector<Eigen::ArrayXd> panel(std::min(panel_width, std::ssize(columns)));
    Eigen::ArrayXd row;
    for (Index first = 0; first < std::ssize(columns); first += panel_width) {
      const Index width = std::min(panel_width, std::ssize(columns) - first);
      for (Index c = 0; c < width; ++c) expand(columns[first + c], panel[c]);
      for (Index r = 0; r < std::ssize(rows); ++r) {
        expand(rows[r], row);
        for (Index c = 0; c < width; ++c) {
          const Index other = columns[first + c];
          tile(r, first + c) = rows[r] < other ? measure(rows[r], row, other, panel[c])
                                               : measure(other, panel[c], rows[r], row);
        }
      }
    }
  }

 private:
  void expand(Index sample, Eigen::ArrayXd& values) const {
    values.setZero(table_.feature_count());
    table_.for_each_cell(sample, [&](Index feature, double value) { values[feature] = value; });
  }

  [[nodiscard]] double measure(Index first, const Eigen::ArrayXd& a, Index second,
                               const Eigen::ArrayXd& b) const {
    return first == second ? 0
                           : static_cast<double>(metric_(Row(a.data(), a.size()), Row(b.data(), b.size())));
  }

  Table table_;
  M metric_;
};

}  // namespace tmap::inline v0::detail
