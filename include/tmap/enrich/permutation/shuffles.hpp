#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <tmap/enrich/permutation/sum_program.hpp>
#include <tmap/stats/layering.hpp>

namespace tmap::inline v0::detail {

/// Permutations are counted this many at a time, which shares the cost of reading steps and bounds.
inline constexpr Index batch_size = 4;

/// Up to `batch_size` permutations, in each of the forms that a counter reads.
struct ShuffleBatch {
  Index first = 0;  ///< The number of its first permutation.
  Index size = 0;
  /// For each of the program's reads, the unit whose value it gets in each
  /// permutation.
  std::vector<std::uint32_t> donors;
  /// For each unit, where its value goes in each permutation.
  std::vector<std::int32_t> receivers;
  /// For each permutation, if some counter writes its values out.
  std::vector<Shuffle> shuffles;
};

struct Shuffler {
  const Layering* layering;
  const SumProgram* program;
  std::uint64_t seed;
  bool wants_cycles;

  /// Permutations `first` up to `last`.
  [[nodiscard]] std::vector<ShuffleBatch> draw(Index first, Index last) const {
    std::vector<ShuffleBatch> batches(block_count(last - first, batch_size));
    for (Index i = first; i < last; ++i) {
      ShuffleBatch& batch = batches[(i - first) / batch_size];
      Shuffle shuffle = layering->draw(seed, i, wants_cycles);
      if (layering->is_plain()) note(shuffle[0].order, batch);
      if (wants_cycles || !layering->is_plain()) batch.shuffles.push_back(std::move(shuffle));
      batch.first = i - batch.size++;
    }
    return batches;
  }

 private:
  void note(Ids order, ShuffleBatch& batch) const {
    batch.receivers.resize(order.size() * batch_size);
    batch.donors.resize(program->units.size() * batch_size);
    std::int32_t* receivers = batch.receivers.data() + batch.size;
    std::uint32_t* donors = batch.donors.data();
    Index place = batch.size;
    for (const std::uint32_t unit : program->units)
      donors[std::exchange(place, place + batch_size)] = static_cast<std::uint32_t>(order[unit]);
    for (std::int32_t unit = 0; const Index donor : order) receivers[donor * batch_size] = unit++;
  }
};

}  // namespace tmap::inline v0::detail
