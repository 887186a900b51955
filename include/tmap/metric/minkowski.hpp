#pragma once

#include <cmath>
#include <string_view>
#include <utility>

#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/metric/kernel/terms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

/// The straight-line distance: the root of sum (a - b)^2.
struct Euclidean {
  static constexpr std::string_view name = "euclidean";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    return SumKernel(table, detail::Squares{},
                     [](const PairSums& sums) { return std::sqrt(sums.differences); });
  }
};

/// sum (a - b)^2.
struct SquaredEuclidean {
  static constexpr std::string_view name = "sqeuclidean";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    return SumKernel(table, detail::Squares{}, [](const PairSums& sums) { return sums.differences; });
  }
};

/// sum |a - b|.
struct Cityblock {
  static constexpr std::string_view name = "cityblock";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    return SumKernel(table, detail::Gaps{}, [](const PairSums& sums) { return sums.differences; });
  }
};

/// The pth root of sum |a - b|^p.
struct Minkowski {
  static constexpr std::string_view name = "minkowski";
  /// Raising it gives the largest differences more say.
  double p = 2;

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] auto prepare(const Table& table) const {
    detail::require(p > 0 && p <= 20, "p", p, "above 0 and at most 20");
    return SumKernel(table, detail::Powers{p},
                     [root = 1 / p](const PairSums& sums) { return std::pow(sums.differences, root); });
  }
};

namespace detail {

class LargestGapKernel {
 public:
  explicit LargestGapKernel(Table table) : table_(std::move(table)) {}

  void fill(Ids rows, Ids columns, Tile& tile) const {
    fold_tile(Step{}, table_, rows, columns, tile);
    if (table_.is_dense()) return;
    // That covered the features of each row's sample. Those of each column's come from the mirror tile.
    RowMatrix mirror(tile.cols(), tile.rows());
    Tile view = mirror;
    fold_tile(Step{}, table_, columns, rows, view);  // NOLINT(readability-suspicious-call-argument)
    tile = tile.cwiseMax(mirror.transpose());
  }

 private:
  struct Step {
    template <class Pack>
    [[gnu::always_inline]] Pack operator()(const Pack& largest, const Pack& a, const Pack& b) const {
      return max(largest, abs(a - b));
    }
  };

  Table table_;
};

}  // namespace detail

/// max |a - b|.
struct Chebyshev {
  static constexpr std::string_view name = "chebyshev";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) { return detail::LargestGapKernel(table); }
};

}  // namespace tmap::inline v0
