#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/data/table.hpp>

/// The one loop behind the built-in metrics: `total = step(total, a, b)` over the features of a pair of
/// samples.
///
/// Each lane of a register is one pair and takes its features in order, so a pair's total has the same bits
/// in any tile and on any instruction set. `step` is an always-inline template over `simd::Pack`.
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

template <class Step>
struct FoldPair {
  Step step;
  Table::Cells a;
  Table::Cells b;
  double* result = nullptr;

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    using Single = simd::Pack<double, 1, Bytes>;
    Single total = Single::zero();
    for (Index i = 0, j = 0; i < a.size() || j < b.size();) {
      const bool in_a = i < a.size() && (j == b.size() || a.features[i] <= b.features[j]);
      const bool in_b = j < b.size() && (i == a.size() || b.features[j] <= a.features[i]);
      total = step(total, Single::all(in_a ? a.values[i++] : 0), Single::all(in_b ? b.values[j++] : 0));
    }
    total.store(result);
  }
};

/// Over the features that either sample has.
template <class Step>
double fold_pair(const Step& step, const Table::Cells& a, const Table::Cells& b) {
  double result = 0;
  simd::run_baseline(FoldPair<Step>{step, a, b, &result});
  return result;
}

template <class Step>
struct FoldPanels {
  Step step;
  const Table* table = nullptr;
  Ids rows;
  Ids columns;
  Tile* tile = nullptr;

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    // Eight registers of totals keep the adders busy. Stepping four at a time hides the latency of long
    // formulas.
    constexpr int packs = 2;
    constexpr int lanes = Bytes / sizeof(double) * 4;
    constexpr Index width = Index{packs} * lanes;
    using Pack = simd::Pack<double, lanes, Bytes>;

    Panel panel(*table, width);
    for (Index first = 0; first < std::ssize(columns); first += width) {
      const Ids held = columns.subspan(first, std::min(width, std::ssize(columns) - first));
      panel.hold(held);
      for (Index r = 0; r < std::ssize(rows); ++r) {
        const Table::Cells cells = table->cells(rows[r]);
        std::array<Pack, packs> totals{};
        for (Index k = 0; k < cells.size(); ++k) {
          const Pack value = Pack::all(cells.values[k]);
          const double* line = panel.line(cells.features[k]);
#pragma GCC unroll 2
          for (Index i = 0; i < packs; ++i) totals[i] = step(totals[i], value, Pack::load(line + i * lanes));
        }
        std::array<double, width> spare;  // NOLINT(*-member-init): written before it is read
        double* out = std::ssize(held) == width ? &(*tile)(r, first) : spare.data();
#pragma GCC unroll 2
        for (Index i = 0; i < packs; ++i) totals[i].store(out + i * lanes);
        if (out == spare.data()) std::copy_n(out, held.size(), &(*tile)(r, first));
      }
    }
  }
};

/// Over at least the features that the row's sample has. Those that only the column's has may be skipped.
template <class Step>
void fold_tile(const Step& step, const Table& table, Ids rows, Ids columns, Tile& tile) {
  constexpr Index fewest_pairs_for_a_panel = 8;
  if (tile.size() >= fewest_pairs_for_a_panel)
    return simd::run(FoldPanels<Step>{step, &table, rows, columns, &tile});
  for (Index r = 0; r < tile.rows(); ++r)
    for (Index c = 0; c < tile.cols(); ++c)
      tile(r, c) = fold_pair(step, table.cells(rows[r]), table.cells(columns[c]));
}

}  // namespace tmap::inline v0::detail
