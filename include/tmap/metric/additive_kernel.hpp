#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/data/table.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0::detail {

/// A few samples turned on their side, so that one load gives a feature's value in all of them.
/// Only features that occur in these samples take room.
class Panel {
 public:
  Panel(const Table& table, Index width) : table_(&table), width_(width), starts_(table.feature_count()) {}

  void hold(Ids samples) {
    for (const Index sample : held_)
      for (const int feature : table_->cells(sample).features) starts_[feature] = 0;
    held_ = samples;
    Index end = width_;  // The first line stays zero, for the features that no sample has.
    for (const Index sample : held_) {
      for (const int feature : table_->cells(sample).features) {
        const bool is_new = starts_[feature] == 0;
        starts_[feature] = is_new ? end : starts_[feature];
        end += is_new ? width_ : 0;
      }
    }
    values_.assign(end, 0);
    for (Index lane = 0; lane < std::ssize(held_); ++lane)
      table_->for_each_cell(held_[lane],
                            [&](Index feature, double value) { values_[starts_[feature] + lane] = value; });
  }

  [[nodiscard]] const double* line(int feature) const { return values_.data() + starts_[feature]; }

 private:
  const Table* table_;
  Index width_;
  Ids held_;
  std::vector<Index> starts_;
  simd::Buffer<double> values_;
};

/// Tiles of an additive metric's distances.
///
/// Each lane of a register is one pair of samples and adds up its features in order, so a pair's distance
/// has the same bits in any tile, either way round, on any instruction set. A dense table sums differences.
/// A sparse one sums overlaps, for which only the features present in one of the samples count.
template <AdditiveMetric M>
class AdditiveKernel {
 public:
  AdditiveKernel(Table table, M metric) : table_(std::move(table)), metric_(std::move(metric)) {
    sizes_.resize(table_.sample_count());
    simd::run_baseline(Sizes{this, sizes_.data()});
    for (Index i = 0; i < table_.sample_count(); ++i) {
      if (!std::isfinite(4 * sizes_[i])) {
        throw InvalidArgument(
            message("sample ", quote(table_.samples()[i]), " has values too large to measure"));
      }
    }
  }

  void fill(Ids rows, Ids columns, Tile& tile) const {
    constexpr Index fewest_pairs_for_a_panel = 8;
    if (tile.size() < fewest_pairs_for_a_panel) return simd::run_baseline(ByPair{this, rows, columns, &tile});
    if (table_.is_dense()) return simd::run(ByPanel<true>{this, rows, columns, &tile});
    simd::run(ByPanel<false>{this, rows, columns, &tile});
  }

 private:
  template <bool Dense, class Pack>
  [[nodiscard, gnu::always_inline]] Pack term(const Pack& a, const Pack& b) const {
    if constexpr (Dense) {
      return metric_.difference(a, b);
    } else {
      return metric_.overlap(a, b);
    }
  }

  /// The sum of terms of one pair, over the features that either sample has.
  template <bool Dense>
  [[nodiscard, gnu::always_inline]] double sum_pair(Index first, Index second) const {
    const Table::Cells& a = table_.cells(first);
    const Table::Cells& b = table_.cells(second);
    Single sum = Single::zero();
    for (Index i = 0, j = 0; i < a.size() || j < b.size();) {
      const bool in_a = i < a.size() && (j == b.size() || a.features[i] <= b.features[j]);
      const bool in_b = j < b.size() && (i == a.size() || b.features[j] <= a.features[i]);
      sum += term<Dense>(Single::all(in_a ? a.values[i++] : 0), Single::all(in_b ? b.values[j++] : 0));
    }
    return value_of(sum);
  }

  template <bool Dense>
  [[nodiscard, gnu::always_inline]] double finish(Index first, Index second, double sum) const {
    const double sizes = sizes_[first] + sizes_[second];
    if constexpr (Dense) return metric_.finish(sum, sizes);
    // For near twins the subtraction leaves too few digits, so their differences are summed directly.
    constexpr double near = 1e-4;
    const double differences = sizes - (sum + sum);
    return metric_.finish(differences >= near * sizes ? differences : sum_pair<true>(first, second), sizes);
  }

  struct Sizes {
    const AdditiveKernel* kernel = nullptr;
    double* sizes;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      for (Index i = 0; i < kernel->table_.sample_count(); ++i)
        sizes[i] = kernel->template sum_pair<false>(i, i);
    }
  };

  struct ByPair {
    const AdditiveKernel* kernel = nullptr;
    Ids rows;
    Ids columns;
    Tile* tile = nullptr;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      for (Index r = 0; r < std::ssize(rows); ++r) {
        for (Index c = 0; c < std::ssize(columns); ++c)
          (*tile)(r, c) = kernel->table_.is_dense() ? distance<true>(r, c) : distance<false>(r, c);
      }
    }

    template <bool Dense>
    [[nodiscard, gnu::always_inline]] double distance(Index r, Index c) const {
      return kernel->template finish<Dense>(rows[r], columns[c],
                                            kernel->template sum_pair<Dense>(rows[r], columns[c]));
    }
  };

  template <bool Dense>
  struct ByPanel {
    const AdditiveKernel* kernel = nullptr;
    Ids rows;
    Ids columns;
    Tile* tile = nullptr;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      constexpr int registers = 8;  // Enough independent sums to keep the adders busy.
      constexpr int lanes = Bytes / sizeof(double);
      constexpr Index width = Index{registers} * lanes;
      using Pack = simd::Pack<double, lanes, Bytes>;

      Panel panel(kernel->table_, width);
      for (Index first = 0; first < std::ssize(columns); first += width) {
        const Ids held = columns.subspan(first, std::min(width, std::ssize(columns) - first));
        panel.hold(held);
        for (Index r = 0; r < std::ssize(rows); ++r) {
          const Table::Cells cells = kernel->table_.cells(rows[r]);
          std::array<Pack, registers> sums{};
          for (Index k = 0; k < cells.size(); ++k) {
            const Pack value = Pack::all(cells.values[k]);
            const double* line = panel.line(cells.features[k]);
#pragma GCC unroll 8
            for (Index i = 0; i < registers; ++i)
              sums[i] += kernel->template term<Dense>(value, Pack::load(line + i * lanes));
          }
          std::array<double, width> totals;  // NOLINT(*-member-init): stored next
#pragma GCC unroll 8
          for (Index i = 0; i < registers; ++i) sums[i].store(&totals[i * lanes]);
          double* out = &(*tile)(r, first);
          for (Index c = 0; c < std::ssize(held); ++c)
            out[c] = kernel->template finish<Dense>(rows[r], held[c], totals[c]);
        }
      }
    }
  };

  Table table_;
  M metric_;
  std::vector<double> sizes_;  // Each sample's overlap with itself.
};

}  // namespace tmap::inline v0::detail
