#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/error.hpp>

namespace tmap::inline v0 {

/// Fisher's exact test of how two subsets of some items overlap. It works in logarithms, so a p-value that is
/// too small for a `double` keeps its size and its order.
class OverlapTest {
 public:
  explicit OverlapTest(Index most_items) {
    // A compensated sum is as exact as `std::lgamma`, which is not safe in threads.
    for (double lost = 0; std::ssize(log_factorials_) <= most_items;) {
      const double sum = log_factorials_.back();
      const double term = std::log(static_cast<double>(log_factorials_.size())) + lost;
      lost = term - (log_factorials_.emplace_back(sum + term) - sum);
    }
  }

  /// Of `items`, `first` are in one subset, `second` in the other, and `shared` in both.
  struct Counts {
    Index items;
    Index first;
    Index second;
    Index shared;

    [[nodiscard]] bool exceeds_chance() const { return shared * items > first * second; }
    [[nodiscard]] Index least_shared() const { return std::max<Index>(0, first + second - items); }
    [[nodiscard]] Index most_shared() const { return std::min(first, second); }
  };

  /// The logarithm of the chance of just this overlap.
  [[nodiscard]] double log_chance(const Counts& counts, Index shared) const {
    const auto [items, first, second, observed] = counts;
    const std::vector<double>& f = log_factorials_;
    return (f[first] + f[items - first]) + (f[second] + f[items - second]) - f[items] -
           (f[shared] + f[items - first - second + shared]) - (f[first - shared] + f[second - shared]);
  }

  /// The natural logarithm of the two-sided p-value; but 0, for p = 1, unless they overlap more than by
  /// chance.
  [[nodiscard]] double log_p(const Counts& counts) const {
    detail::require(counts.items < std::ssize(log_factorials_) && counts.shared >= counts.least_shared() &&
                        counts.shared <= counts.most_shared(),
                    "the overlap", counts.shared, "one that the subsets can have");
    if (!counts.exceeds_chance()) return 0;
    const double observed = log_chance(counts, counts.shared);
    // The other tail starts at the last overlap below chance that is no likelier, allowing for rounding.
    Index low = counts.least_shared() - 1;
    for (Index high = counts.first * counts.second / counts.items + 1; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (log_chance(counts, middle) <= observed + 1e-9 ? low : high) = middle;
    }
    double sum = tail(counts, counts.shared, 1);
    if (low >= counts.least_shared())
      sum += std::exp(log_chance(counts, low) - observed) * tail(counts, low, -1);
    return std::min(0.0, observed + std::log(sum));
  }

 private:
  /// The chances from `start` outwards, in units of the first.
  static double tail(const Counts& counts, Index start, Index step) {
    const Index neither = counts.items - counts.first - counts.second;
    double sum = 0;
    double term = 1;
    for (Index k = start; term > 1e-14 * sum; k += step) {
      sum += term;
      const Index lower = std::min(k, k + step);
      const auto rising = static_cast<double>((counts.first - lower) * (counts.second - lower));
      const auto falling = static_cast<double>((lower + 1) * (neither + lower + 1));
      term *= step > 0 ? rising / falling : falling / rising;
    }
    return sum;
  }

  std::vector<double> log_factorials_{0};
};

}  // namespace tmap::inline v0
