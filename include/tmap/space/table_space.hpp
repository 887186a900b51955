#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <memory>
#include <mutex>
#include <utility>

#include <tmap/core/error.hpp>
#include <tmap/data/table.hpp>
#include <tmap/metric/kernel/row_kernel.hpp>
#include <tmap/metric/metric.hpp>
#include <tmap/metric/minkowski.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Holds a metric to its contract, in one quick pass: x - |x| is 0 only if x is finite and 0 or more.
inline void check_distances(const Names& samples, Ids rows, Ids columns, const Tile& tile) {
  for (Index r = 0; r < tile.rows(); ++r) {
    const Row distances(tile.data() + r * tile.outerStride(), tile.cols());
    if ((distances - distances.abs()).sum() == 0) continue;
    Index c = 0;
    while (std::isfinite(distances[c]) && distances[c] >= 0) ++c;
    throw PolicyError(message(
        "the Metric gave ", distances[c], " for samples ", quote(samples[std::min(rows[r], columns[c])]),
        " and ", quote(samples[std::max(rows[r], columns[c])]), ", but a distance is finite and 0 or more"));
  }
}

template <Metric M>
auto kernel_for(const M& metric, const Table& table) {
  if constexpr (PreparedMetric<M>) {
    return metric.prepare(table);
  } else {
    return RowKernel<M>(table, metric);
  }
}

}  // namespace detail

/// A dense or sparse table under a metric. Distances are computed when asked for, and never kept.
template <Metric M>
class TableSpace {
 public:
  TableSpace(Table table, const M& metric)
      : table_(std::move(table)),
        kernel_(std::make_shared<const Kernel>(detail::kernel_for(metric, table_))) {}

  [[nodiscard]] Index size() const { return table_.sample_count(); }
  void fill(Ids rows, Ids columns, Tile tile) const {
    kernel_->fill(rows, columns, tile);
    detail::check_distances(samples(), rows, columns, tile);
  }
  [[nodiscard]] const Names& samples() const { return table_.samples(); }
  [[nodiscard]] const Table& table() const { return table_; }

  /// It is drawn when first asked for.
  [[nodiscard]] const detail::Sketch* sketch() const
    requires std::same_as<M, Euclidean>
  {
    const std::scoped_lock lock(sketch_->mutex);
    if (!sketch_->drawn) sketch_->drawn = std::make_unique<detail::Sketch>(table_);
    return sketch_->drawn.get();
  }

 private:
  struct LazySketch {
    std::mutex mutex;
    std::unique_ptr<const detail::Sketch> drawn;
  };

  using Kernel = decltype(detail::kernel_for(std::declval<const M&>(), std::declval<const Table&>()));

  Table table_;
  std::shared_ptr<const Kernel> kernel_;
  std::shared_ptr<LazySketch> sketch_ = std::make_shared<LazySketch>();
};

/// Takes the metric by value, so that a function becomes a pointer.
template <class M>
TableSpace(Table, M) -> TableSpace<M>;

}  // namespace tmap::inline v0
