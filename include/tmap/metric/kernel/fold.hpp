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
/// Only features that occur in these samples take room. A thread has one at a time.
class Panel {
 public:
  [[gnu::noinline]] Panel(const Table& table, Ids samples, Index width) : table_(&table), samples_(samples) {
    thread_local std::vector<Index> starts;  // All 0 between panels, so that a wide table costs no more.
    thread_local simd::Buffer<double> values;
    Index most_lines = 1;
    for (const Index sample : samples) most_lines += table.cells(sample).size();
    starts.resize(std::max(std::ssize(starts), table.feature_count()));
    values.resize(std::max(std::ssize(values), std::min(most_lines, table.feature_count() + 1) * width));
    starts_ = starts.data();
    values_ = values.data();

    Index end = width;  // The first line stays zero, for the features that no sample has.
    for (const Index sample : samples) {
      for (const int feature : table.cells(sample).features) {
        const bool is_new = starts_[feature] == 0;
        starts_[feature] = is_new ? end : starts_[feature];
        end += is_new ? width : 0;
      }
    }
    for (Index lane = 0; lane < std::ssize(samples); ++lane)
      table.for_each_cell(samples[lane],
                          [&](Index feature, double value) { values_[starts_[feature] + lane] = value; });
  }

  Panel(const Panel&) = delete;
  Panel(Panel&&) = delete;
  Panel& operator=(const Panel&) = delete;
  Panel& operator=(Panel&&) = delete;

  /// Leaves the thread's memory as it was found: all zeros.
  [[gnu::noinline]] ~Panel() {
    for (Index lane = 0; lane < std::ssize(samples_); ++lane)
      for (const int feature : table_->cells(samples_[lane]).features) values_[starts_[feature] + lane] = 0;
    for (const Index sample : samples_)
      for (const int feature : table_->cells(sample).features) starts_[feature] = 0;
  }

  [[nodiscard]] const double* line(int feature) const { return values_ + starts_[feature]; }

 private:
  const Table* table_;
  Ids samples_;
  Index* starts_ = nullptr;
  double* values_ = nullptr;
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
    // formulas. The last few columns take narrow panels.
    constexpr int lanes = Bytes / sizeof(double);
    Index first = 0;
    for (; std::ssize(columns) - first > Index{2} * lanes; first += Index{8} * lanes)
      fold<Bytes, 2, 4 * lanes>(first);
    for (; first < std::ssize(columns); first += lanes) fold<Bytes, 1, lanes>(first);
  }

  template <int Bytes, int Packs, int Lanes>
  [[gnu::always_inline]] void fold(Index first) const {
    constexpr Index width = Index{Packs} * Lanes;
    using Pack = simd::Pack<double, Lanes, Bytes>;
    const Ids held = columns.subspan(first, std::min(width, std::ssize(columns) - first));
    const Panel panel(*table, held, width);
    for (Index r = 0; r < std::ssize(rows); ++r) {
      const Table::Cells cells = table->cells(rows[r]);
      std::array<Pack, Packs> totals{};
      for (Index k = 0; k < cells.size(); ++k) {
        const Pack value = Pack::all(cells.values[k]);
        const double* line = panel.line(cells.features[k]);
#pragma GCC unroll 2
        for (Index i = 0; i < Packs; ++i) totals[i] = step(totals[i], value, Pack::load(line + i * Lanes));
      }
      std::array<double, width> spare;  // NOLINT(*-member-init): written before it is read
      double* out = std::ssize(held) == width ? &(*tile)(r, first) : spare.data();
#pragma GCC unroll 2
      for (Index i = 0; i < Packs; ++i) totals[i].store(out + i * Lanes);
      if (out == spare.data()) std::copy_n(out, held.size(), &(*tile)(r, first));
    }
  }
};

/// Over at least the features that the row's sample has. Those that only the column's has may be skipped.
template <class Step>
void fold_tile(const Step& step, const Table& table, Ids rows, Ids columns, Tile& tile) {
  simd::run(FoldPanels<Step>{step, &table, rows, columns, &tile});
}

}  // namespace tmap::inline v0::detail
