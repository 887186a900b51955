#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/metric/kernel/fold.hpp>

namespace tmap::inline v0 {

/// What one feature adds to a metric that is a sum over features.
///
///   - `difference(a, b)` is symmetric, and 0 if a equals b.
///   - `overlap(a, b)` is (difference(a, 0) + difference(0, b) - difference(a, b)) / 2, and exactly 0 if
///     either value is. It lets a sparse table be summed over the features that two samples share.
///
/// Both are `[[gnu::always_inline]]` templates over `simd::Pack`.
template <class T>
concept Terms = requires(const T& terms, const simd::Pack<double, 1, 8>& value) {
  { terms.difference(value, value) } -> std::same_as<simd::Pack<double, 1, 8>>;
  { terms.overlap(value, value) } -> std::same_as<simd::Pack<double, 1, 8>>;
};

/// The sums for two different samples, the earlier one first.
struct PairSums {
  double differences;
  double first_size;  ///< A sample's size is its differences from an empty sample.
  double second_size;
  Index first;
  Index second;

  [[nodiscard]] double sizes() const { return first_size + second_size; }
  /// The sum of the overlaps.
  [[nodiscard]] double shared() const { return (sizes() - differences) / 2; }
};

namespace detail {

// These depend on the terms alone, so metrics with the same terms share their machine code.
template <Terms T>
struct AddDifferences {
  T terms;

  template <class Pack>
  [[gnu::always_inline]] Pack operator()(const Pack& total, const Pack& a, const Pack& b) const {
    return total + terms.difference(a, b);
  }
};

template <Terms T>
struct AddOverlaps {
  T terms;

  template <class Pack>
  [[gnu::always_inline]] Pack operator()(const Pack& total, const Pack& a, const Pack& b) const {
    return total + terms.overlap(a, b);
  }
};

/// 0 / 0 is 0: two samples with nothing in them do not differ.
inline double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace detail

/// The fast path for a metric of the form `finish(sums of terms)`: vector instructions, and no work for
/// zeros. Return one from a metric's `prepare(table)`.
template <Terms T, std::invocable<PairSums> Finish>
class SumKernel {
 public:
  SumKernel(Table table, T terms, Finish finish)
      : table_(std::move(table)), terms_(terms), finish_(std::move(finish)) {
    for (Index i = 0; i < table_.sample_count(); ++i) {
      sizes_.push_back(detail::fold_pair(Differences{terms_}, table_.cells(i), {}));
      if (std::isfinite(4 * sizes_.back())) continue;
      throw InvalidArgument("sample " + detail::quote(table_.samples()[i]) +
                            " has values too large to measure");
    }
    if (!table_.is_dense()) check_overlaps();
  }

  void fill(Ids rows, Ids columns, Tile& tile) const {
    const bool is_dense = table_.is_dense();
    if (is_dense) detail::fold_tile(Differences{terms_}, table_, rows, columns, tile);
    if (!is_dense) detail::fold_tile(Overlaps{terms_}, table_, rows, columns, tile);
    for (Index r = 0; r < std::ssize(rows); ++r) {
      double* out = tile.row(r).data();
      for (Index c = 0; c < std::ssize(columns); ++c) {
        const Index first = std::min(rows[r], columns[c]);
        const Index second = std::max(rows[r], columns[c]);
        PairSums sums{out[c], sizes_[first], sizes_[second], first, second};
        if (!is_dense) sums.differences = differences_from(sums, out[c]);
        out[c] = first == second ? 0 : finish_(sums);
      }
    }
  }

 private:
  using Differences = detail::AddDifferences<T>;
  using Overlaps = detail::AddOverlaps<T>;

  /// An `overlap` that does not go with its `difference` would give wrong distances, so a few pairs are
  /// summed both ways.
  void check_overlaps() const {
    const Index count = table_.sample_count();
    for (Index first = 0; first < count; first += detail::block_count(count, 8)) {
      for (const Index second : {first, (first + 1) % count}) {
        const double sizes = sizes_[first] + sizes_[second];
        const double direct =
            detail::fold_pair(Differences{terms_}, table_.cells(first), table_.cells(second));
        const double derived =
            sizes - 2 * detail::fold_pair(Overlaps{terms_}, table_.cells(first), table_.cells(second));
        if (std::abs(derived - direct) > 1e-6 * (sizes + direct) + std::numeric_limits<double>::min()) {
          throw PolicyError(
              detail::message("the Metric's overlap(a, b) must be (difference(a, 0) + difference(0, b) - "
                              "difference(a, b)) / 2, but it makes differences of ",
                              direct, " into ", derived));
        }
      }
    }
  }

  /// For near twins the subtraction leaves too few digits, so their differences are summed directly.
  [[nodiscard]] double differences_from(const PairSums& pair, double overlaps) const {
    constexpr double closeness = 1e-4;
    const double differences = pair.sizes() - (overlaps + overlaps);
    if (differences >= closeness * pair.sizes() || pair.first == pair.second) return differences;
    return detail::fold_pair(Differences{terms_}, table_.cells(pair.first), table_.cells(pair.second));
  }

  Table table_;
  T terms_;
  Finish finish_;
  std::vector<double> sizes_;
};

}  // namespace tmap::inline v0
