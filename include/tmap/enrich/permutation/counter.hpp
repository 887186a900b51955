#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <type_traits>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/shuffles.hpp>

namespace tmap::inline v0::detail {

/// How many permuted scores were at least, and at most, the observed one.
struct TailCounts {
  Index at_least;
  Index at_most;
};

/// Counts permuted scores for one or more variables.
class Counter {  // NOLINT(*-special-member-functions): only ever held by pointer
 public:
  virtual ~Counter() = default;

  /// Several threads may call it at once. Counts are whole numbers, so their order leaves no trace.
  virtual void count(std::span<const ShuffleBatch> batches) = 0;

  /// For the counter's `member`th variable.
  [[nodiscard]] virtual TailCounts result(Index member, Index score) const = 0;
};

/// Tie bounds and tail counts, laid out in rows of `Lanes` for vector instructions.
template <class Real, int Lanes>
class Tally {
 public:
  using Count = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  /// The lower tail's lanes follow the upper tail's.
  static constexpr Index row_size = Index{2} * Lanes;

  explicit Tally(Index rows) : bounds_(rows * row_size), totals_(rows * row_size) {}

  void set_bounds(Index row, Index lane, double lower, double upper) {
    bounds_[row * row_size + lane] = static_cast<Real>(lower);
    bounds_[row * row_size + Lanes + lane] = static_cast<Real>(upper);
  }

  [[nodiscard]] TailCounts result(Index row, Index lane) const {
    return {totals_[row * row_size + lane], totals_[row * row_size + Lanes + lane]};
  }

  [[nodiscard]] const Real* bounds() const { return bounds_.data(); }

  /// Zero counts for one thread to fill in and hand to `add`.
  [[nodiscard]] simd::Buffer<Count> blank() const { return simd::Buffer<Count>(totals_.size()); }

  void add(const simd::Buffer<Count>& counts) {
    using Array = Eigen::Array<Count, Eigen::Dynamic, 1>;
    const std::scoped_lock lock(mutex_);
    Array::Map(totals_.data(), std::ssize(totals_)) += Array::Map(counts.data(), std::ssize(counts));
  }

  /// Counts the first `live` of a batch's scores against one row of bounds.
  template <int Bytes>
  [[gnu::always_inline]] static void compare(
      const std::array<simd::Pack<Real, Lanes, Bytes>, batch_size>& scores, Index live, const Real* bounds,
      Count* counts) {
    const auto lower = simd::Pack<Real, Lanes, Bytes>::load(bounds);
    const auto upper = simd::Pack<Real, Lanes, Bytes>::load(bounds + Lanes);
    auto at_least = simd::Pack<Count, Lanes, Bytes>::load(counts);
    auto at_most = simd::Pack<Count, Lanes, Bytes>::load(counts + Lanes);
#pragma GCC unroll 4
    for (Index k = 0; k < batch_size; ++k) {
      if (k >= live) continue;
      at_least.count_at_least(scores[k], lower);
      at_most.count_at_least(upper, scores[k]);
    }
    at_least.store(counts);
    at_most.store(counts + Lanes);
  }

 private:
  simd::Buffer<Real> bounds_;
  simd::Buffer<Count> totals_;
  std::mutex mutex_;
};

}  // namespace tmap::inline v0::detail
