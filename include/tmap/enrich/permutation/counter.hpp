#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <mutex>
#include <span>
#include <type_traits>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/association_log.hpp>
#include <tmap/enrich/permutation/centred_variable.hpp>
#include <tmap/enrich/permutation/footprints.hpp>
#include <tmap/enrich/permutation/shuffles.hpp>

namespace tmap::inline v0::detail {

/// How many permuted scores were at least the observed one, and how many were above it. The rest of the
/// first are ties.
struct TailCounts {
  Index at_least;
  Index above;
};

/// What the counters of a test share.
struct CountingPlan {
  const ScoreModel* model;
  const SumProgram* program;
  const Footprints* footprints;
  const Layering* layering;
  const AssociationModel* association;  ///< Null if that test is not made.
};

struct Counted {
  const CentredVariable* variable;
  AssociationLog* log;  ///< Null likewise.
};

/// Counts permuted scores for one or more variables.
class Counter {  // NOLINT(*-special-member-functions): only ever held by pointer
 public:
  virtual ~Counter() = default;

  /// Several threads may call it at once. Counts are whole numbers, so their order leaves no trace.
  virtual void count(std::span<const ShuffleBatch> batches) = 0;

  /// For the counter's `member`th variable, once all `permutations` are counted.
  [[nodiscard]] virtual TailCounts result(Index member, Index score, Index permutations) const = 0;
};

/// Tie bounds and tail counts, in rows of a cache line for vector instructions.
template <class Real>
class Tally {
 public:
  using Count = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  static constexpr int lanes = 64 / sizeof(Real);
  /// The lanes for `above` follow those for `at_least`.
  static constexpr Index row_size = Index{2} * lanes;

  explicit Tally(Index rows) : bounds_(rows * row_size), totals_(rows * row_size) {}

  void set_bounds(Index row, Index lane, double lower, double upper) {
    constexpr Real smallest = std::numeric_limits<Real>::min();
    const auto top = static_cast<Real>(upper);
    bounds_[row * row_size + lane] = static_cast<Real>(lower);
    bounds_[row * row_size + lanes + lane] =
        top + (std::abs(top) * std::numeric_limits<Real>::epsilon() + smallest);
  }

  /// For the association test: a score's centre and its weight, laid out like the two bounds.
  void set_standard(Index row, Index lane, double centre, double weight) {
    standards_.resize(bounds_.size());
    standards_[row * row_size + lane] = static_cast<Real>(centre);
    standards_[row * row_size + lanes + lane] = static_cast<Real>(weight);
  }

  /// Null if none was set.
  [[nodiscard]] const Real* standards() const { return standards_.empty() ? nullptr : standards_.data(); }

  [[nodiscard]] TailCounts result(Index row, Index lane) const {
    return {totals_[row * row_size + lane], totals_[row * row_size + lanes + lane]};
  }

  [[nodiscard]] const Real* bounds() const { return bounds_.data(); }

  /// Zero counts for one thread to fill in and hand to `add`.
  [[nodiscard]] simd::Buffer<Count> blank() const { return simd::Buffer<Count>(totals_.size()); }

  void add(const simd::Buffer<Count>& counts) {
    using Array = Eigen::Array<Count, Eigen::Dynamic, 1>;
    const std::scoped_lock lock(mutex_);
    Array::Map(totals_.data(), std::ssize(totals_)) += Array::Map(counts.data(), std::ssize(counts));
  }

  /// Counts the first `live` of `scores` against one row of bounds.
  template <int Bytes, std::size_t Size>
  [[gnu::always_inline]] static void compare(const std::array<simd::Pack<Real, lanes, Bytes>, Size>& scores,
                                             Index live, const Real* bounds, Count* counts) {
#pragma GCC unroll 2
    for (Index half = 0; half < row_size; half += lanes) {
      const auto bound = simd::Pack<Real, lanes, Bytes>::load(bounds + half);
      auto count = simd::Pack<Count, lanes, Bytes>::load(counts + half);
#pragma GCC unroll 4
      for (Index k = 0; k < Index{Size}; ++k)
        if (k < live) count.count_at_least(scores[k], bound);
      count.store(counts + half);
    }
  }

 private:
  simd::Buffer<Real> bounds_;
  simd::Buffer<Real> standards_;
  simd::Buffer<Count> totals_;
  std::mutex mutex_;
};

}  // namespace tmap::inline v0::detail
