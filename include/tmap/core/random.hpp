#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// A seeded generator (SplitMix64) whose draws are the same on every platform, which those of
/// `std::shuffle` and the standard distributions are not.
///
/// One seed has many independent streams. Give each task its own, and results cannot depend on threads.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(mix(seed + step) + stream)) {}

  std::uint64_t bits() { return mix(state_ += step); }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  /// Uniform on 0, 1, ..., bound - 1, for a bound of at most 2^32. The bias is below bound / 2^64.
  Index below(Index bound) {
    const std::uint64_t draw = bits();
    const auto range = static_cast<std::uint64_t>(bound);
    const std::uint64_t carry = ((draw & 0xFFFFFFFFU) * range) >> 32U;
    return static_cast<Index>(((draw >> 32U) * range + carry) >> 32U);
  }

  /// Uniform from 1 - spread to 1 + spread.
  double factor(double spread) { return 1 + spread * (2 * uniform() - 1); }

  /// Standard normal.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// Puts `items` in a uniformly random order.
  void shuffle(std::span<Index> items) {
    Random local = *this;  // The state stays in a register: a store to `items` could alias the member.
    for (Index left = std::ssize(items); left > 1; --left)
      std::swap(items[left - 1], items[local.below(left)]);
    *this = local;
  }

  /// `count` of 0, 1, ..., bound - 1, or all of them if they are fewer; rising.
  std::vector<Index> choose(Index count, Index bound) {
    std::vector<Index> chosen = detail::first_indices(bound);
    shuffle(chosen);
    chosen.resize(std::min(count, bound));
    return detail::distinct(std::move(chosen));
  }

 private:
  static constexpr std::uint64_t step = 0x9E3779B97F4A7C15U;

  static constexpr std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace tmap::inline v0
