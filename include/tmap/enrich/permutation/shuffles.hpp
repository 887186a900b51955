#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/random.hpp>
#include <tmap/enrich/permutation/sum_program.hpp>

namespace tmap::inline v0::detail {

/// A `Null`, with its type erased.
using Rearrange = std::function<void(std::span<Index>, Random&)>;

/// Permutations are counted this many at a time, which shares the cost of reading steps and bounds.
inline constexpr Index batch_size = 4;

/// One permutation as its cycles. Along a cycle, each unit takes the value of the next.
struct Cycles {
  std::vector<std::uint32_t> units;
  std::vector<Index> ends;
};

/// Up to `batch_size` permutations, in each of the forms that a counter reads.
struct ShuffleBatch {
  Index size = 0;
  /// For each of the program's reads, the unit whose value it gets in each permutation.
  std::vector<std::uint32_t> donors;
  /// For each unit, where its value goes in each permutation.
  std::vector<std::int32_t> receivers;
  /// For each permutation, if some variable has gaps.
  std::vector<Cycles> cycles;
};

/// Draws permutations. Permutation i depends on the seed and on i, and on nothing else.
struct Shuffler {
  const Rearrange* rearrange;
  const SumProgram* program;
  Index unit_count;
  std::uint64_t seed;
  bool wants_cycles;

  /// Permutations `first` up to `last`.
  [[nodiscard]] std::vector<ShuffleBatch> draw(Index first, Index last) const {
    std::vector<ShuffleBatch> batches(block_count(last - first, batch_size));
    std::vector<Index> order(unit_count);
    for (Index i = first; i < last; ++i) {
      std::iota(order.begin(), order.end(), Index{0});
      Random random(seed, static_cast<std::uint64_t>(i));
      (*rearrange)(order, random);

      ShuffleBatch& batch = batches[(i - first) / batch_size];
      batch.receivers.resize(unit_count * batch_size, -1);
      batch.donors.resize(program->units.size() * batch_size);
      note_receivers(order, batch.receivers.data() + batch.size);
      note_donors(order, batch.donors.data() + batch.size);
      ++batch.size;
      if (wants_cycles) batch.cycles.push_back(cycles(order));
    }
    return batches;
  }

 private:
  static void note_receivers(Ids order, std::int32_t* receivers) {
    for (Index i = 0; i < std::ssize(order); ++i) {
      if (order[i] < 0 || order[i] >= std::ssize(order) || receivers[order[i] * batch_size] >= 0) {
        throw PolicyError(message("the Null must rearrange 0 to ", order.size() - 1, ", but it put ",
                                  order[i], " in place ", i, ", which is out of range or a repeat"));
      }
      receivers[order[i] * batch_size] = static_cast<std::int32_t>(i);
    }
  }

  void note_donors(Ids order, std::uint32_t* donors) const {
    for (Index place = 0; const std::uint32_t unit : program->units) {
      donors[place] = static_cast<std::uint32_t>(order[unit]);
      place += batch_size;
    }
  }

  /// Uses `order` up.
  static Cycles cycles(std::span<Index> order) {
    Cycles found;
    found.units.reserve(order.size());
    for (Index start = 0; start < std::ssize(order); ++start) {
      if (order[start] < 0) continue;
      for (Index unit = start; order[unit] >= 0; unit = std::exchange(order[unit], -1))
        found.units.push_back(static_cast<std::uint32_t>(unit));
      found.ends.push_back(std::ssize(found.units));
    }
    return found;
  }
};

}  // namespace tmap::inline v0::detail
