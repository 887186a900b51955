#pragma once

#include <array>
#include <tuple>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/association_log.hpp>
#include <tmap/enrich/permutation/centred_variable.hpp>
#include <tmap/enrich/permutation/shuffles.hpp>

namespace tmap::inline v0::detail {

/// How many permuted scores were at least the observed one, and how many were above it. The rest of the
/// first are ties.
struct TailCounts {
  Index at_least;
  Index above;
};

struct Counted {
  const CentredVariable* variable;
  const AssociationLog* log;  ///< Null if that test is not made.
};

/// Memory that one thread's counters use in turn.
class Scratch {
 public:
  enum class Use { sums, inputs, shuffled, count };

  /// Room for `size` numbers, which are whatever was left there.
  template <class Real>
  Real* room(Use use, Index size) {
    simd::Buffer<Real>& buffer = std::get<Buffers<Real>>(buffers_).at(static_cast<std::size_t>(use));
    if (std::ssize(buffer) < size) buffer = simd::Buffer<Real>(size);
    return buffer.data();
  }

 private:
  template <class Real>
  using Buffers = std::array<simd::Buffer<Real>, static_cast<std::size_t>(Use::count)>;

  std::tuple<Buffers<float>, Buffers<double>> buffers_;
};

/// Counts permuted scores for a few variables.
class Counter {  // NOLINT(*-special-member-functions): only ever held by pointer
 public:
  virtual ~Counter() = default;

  /// Several threads may call it at once. Counts are whole numbers, so their order leaves no trace.
  virtual void count(const ShuffleRun& run, Scratch& scratch) = 0;

  /// For the counter's `member`th variable, once all `permutations` are counted.
  [[nodiscard]] virtual TailCounts result(Index member, Index score, Index permutations) const = 0;
};

}  // namespace tmap::inline v0::detail
