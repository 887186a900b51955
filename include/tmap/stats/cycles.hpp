#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// One permutation as its cycles. Along a cycle, each unit takes the value of the next.
struct Cycles {
  std::vector<std::uint32_t> units;
  std::vector<Index> ends;

  Cycles() = default;

  explicit Cycles(Ids order) {
    std::vector<std::uint32_t> next(order.begin(), order.end());
    units.reserve(next.size());
    constexpr std::size_t most_in_cache = 1U << 15U;
    if (next.size() > most_in_cache) walk_side_by_side(next);
    for (std::uint32_t start = 0; start < next.size(); ++start) {
      if (next[start] == visited) continue;
      for (std::uint32_t unit = start; next[unit] != visited; unit = std::exchange(next[unit], visited))
        units.push_back(unit);
      ends.push_back(std::ssize(units));
    }
  }

 private:
  static constexpr std::uint32_t visited = std::numeric_limits<std::uint32_t>::max();

  /// One walk waits for memory at every step. So a walker starts from every so many units, all take turns
  /// until each reaches another's start, and their stretches are then joined. A short cycle may have no
  /// walker.
  void walk_side_by_side(std::vector<std::uint32_t>& next) {
    constexpr std::uint32_t spacing = 256;
    struct Step {
      std::uint32_t unit;
      std::uint32_t walker;
    };
    struct Stretch {
      Index length = 0;
      Index follower = 0;
      Index place = absent;  // In `units`.
    };
    std::vector<Stretch> stretches(block_count(std::ssize(next), spacing));
    std::vector<Step> steps;
    steps.reserve(next.size());
    for (std::uint32_t walker = 0; walker < stretches.size(); ++walker)
      steps.push_back({walker * spacing, walker});
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto [unit, walker] = steps[i];
      const std::uint32_t after = std::exchange(next[unit], visited);
      ++stretches[walker].length;
      stretches[walker].follower = after / spacing;
      if (after % spacing != 0) steps.push_back({after, walker});
    }
    for (Index first = 0, end = 0; first < std::ssize(stretches); ++first) {
      if (stretches[first].place != absent) continue;
      for (Index walker = first; stretches[walker].place == absent; walker = stretches[walker].follower)
        stretches[walker].place = std::exchange(end, end + stretches[walker].length);
      ends.push_back(end);
    }
    units.resize(steps.size());
    for (const auto [unit, walker] : steps) units[stretches[walker].place++] = unit;
  }
};

}  // namespace tmap::inline v0::detail
