#pragma once

#include <concepts>

#include <Eigen/Core>

#include <tmap/core/types.hpp>
#include <tmap/data/table.hpp>

namespace tmap::inline v0 {

/// One sample's value for every feature, as a metric sees it.
using Row = Eigen::Map<const Eigen::ArrayXd>;

/// `metric(a, b)` gives the distance between two samples: finite, and 0 or more. It is called from several
/// threads at once, always with the earlier sample first, and never with a sample and itself.
template <class M>
concept RowMetric = requires(const M& metric, Row a, Row b) {
  { metric(a, b) } -> std::convertible_to<double>;
};

/// `metric.prepare(table)` gives something that fills tiles as a `Space` does, such as a `SumKernel`; or it
/// throws, if the metric cannot measure that table. This is the fast path, and the only one for a metric that
/// needs more than two rows.
template <class M>
concept PreparedMetric = requires(const M& metric, const Table& table, Ids ids, Tile& tile) {
  metric.prepare(table).fill(ids, ids, tile);
};

/// The distance between two samples of a table: a `RowMetric`, or for speed a `PreparedMetric`.
///
/// Optional: a `name`, which is recorded with the network.
template <class M>
concept Metric = PreparedMetric<M> || RowMetric<M>;

/// An Eigen row or column of numbers.
template <class V>
concept Values = requires(const V& values) {
  { values(values.size() - 1) } -> std::convertible_to<double>;
};

namespace detail {

/// A prepared metric's distance between two rows, as the only two of a table.
template <class M, Values A, Values B>
double measure_rows(const M& metric, const A& a, const B& b) {
  require(a.size() == b.size(), "the length of the second row", b.size(), "that of the first");
  RowMatrix rows(2, a.size());
  for (Index feature = 0; feature < a.size(); ++feature) rows.col(feature) << a(feature), b(feature);
  const Index first = 0;
  const Index second = 1;
  RowMatrix distance(1, 1);
  Tile tile = distance;  // NOLINT(misc-const-correctness): it is written through
  metric.prepare(Table::view(rows)).fill(Ids(&first, 1), Ids(&second, 1), tile);
  return distance(0, 0);
}

}  // namespace detail
}  // namespace tmap::inline v0
