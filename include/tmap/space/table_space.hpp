#pragma once

#include <memory>
#include <utility>

#include <tmap/data/table.hpp>
#include <tmap/metric/additive_kernel.hpp>
#include <tmap/metric/metric.hpp>
#include <tmap/metric/row_kernel.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

namespace detail {

template <class M>
struct KernelFor {
  using Type = RowKernel<M>;
};

template <AdditiveMetric M>
struct KernelFor<M> {
  using Type = AdditiveKernel<M>;
};

}  // namespace detail

/// A dense or sparse table under a metric. Distances are computed when asked for, and never kept.
template <Metric M>
class TableSpace {
 public:
  TableSpace(Table table, M metric) : table_(std::move(table)) {
    if constexpr (requires { metric.check(table_); }) metric.check(table_);
    kernel_ = std::make_shared<const Kernel>(table_, std::move(metric));
  }

  [[nodiscard]] Index size() const { return table_.sample_count(); }
  void fill(Ids rows, Ids columns, Tile tile) const { kernel_->fill(rows, columns, tile); }
  [[nodiscard]] const Names& samples() const { return table_.samples(); }
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  using Kernel = typename detail::KernelFor<M>::Type;

  Table table_;
  std::shared_ptr<const Kernel> kernel_;
};

}  // namespace tmap::inline v0
