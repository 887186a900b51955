#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <tmap/enrich/permutation/association_model.hpp>
#include <tmap/enrich/permutation/landings.hpp>
#include <tmap/enrich/permutation/sum_program.hpp>
#include <tmap/stats/layering.hpp>

namespace tmap::inline v0::detail {

/// Permutations are counted this many at a time, which shares the cost of reading steps and bounds.
inline constexpr Index batch_size = 8;

/// What the counters of a test share.
struct CountingPlan {
  const ScoreModel* model;
  const SumProgram* program;
  const Footprints* footprints;  ///< Null if they would be too large.
  const Layering* layering;
  const Execution* execution;
  const AssociationModel* association;  ///< Null if that test is not made.
};

/// The forms in which some counters read their permutations.
struct ShuffleNeeds {
  Index dense_places = 0;   ///< The most places that are followed into the sum program,
  Index sparse_places = 0;  ///< and straight into scores.
  bool wants_shuffles = false;
  bool wants_cycles = false;
};

/// The place whose value a unit gets, in each permutation of a batch. Without pools there are few enough.
using Donors = std::array<std::uint16_t, batch_size>;

/// Up to `batch_size` permutations. Each takes the value in some place to a unit.
struct ShuffleBatch {
  Index first = 0;  ///< The number of its first permutation.
  Index size = 0;
  /// For each of the program's reads. Empty if it has pools.
  simd::Buffer<Donors> donors;
  /// For each permutation, the pools where each place's value goes, if there are any.
  std::array<simd::Buffer<Pools::Entry>, batch_size> pools;
  /// Pairs of axes x places x permutations x 2: where on the lens its value goes.
  simd::Buffer<float> coordinates;
  /// For each permutation, if some counter writes its values out.
  std::vector<Shuffle> shuffles;
};

/// Consecutive permutations, in each of the forms that a counter reads. Drawing again reuses the memory.
class ShuffleRun {
 public:
  std::vector<ShuffleBatch> batches;
  Landings landings;

  [[nodiscard]] Index size() const { return batches.back().first + batches.back().size - batches[0].first; }

  /// Permutations `first` up to `last`.
  void draw(const CountingPlan& plan, const ShuffleNeeds& needs, std::uint64_t seed, Index first,
            Index last) {
    const Index units = plan.model->unit_count();
    const Index places = std::max(needs.dense_places, needs.sparse_places);
    const bool wants_donors = needs.dense_places > 0 && !plan.program->pools;
    receivers_.resize(batch_size * units);
    donors_.resize(wants_donors ? units : 0);
    landings.start(needs.sparse_places, last - first);
    batches.resize(block_count(last - first, batch_size));
    for (Index start = first; ShuffleBatch& batch : batches) {
      batch.first = std::exchange(start, start + batch_size);
      batch.size = std::min(batch_size, last - batch.first);
      batch.shuffles.clear();
      for (Index k = 0; k < batch.size; ++k) {
        plan.execution->stop_if_cancelled();
        Shuffle shuffle = plan.layering->draw(seed, batch.first + k, needs.wants_cycles);
        if (places > 0) note(plan, needs, shuffle.back().order, k, batch);
        if (needs.wants_shuffles) batch.shuffles.push_back(std::move(shuffle));
      }
      batch.donors.resize(wants_donors ? plan.program->units.size() : 0);
      if (wants_donors)
        std::ranges::transform(plan.program->units, batch.donors.begin(),
                               [&](Index unit) { return donors_[unit]; });
      if (plan.association != nullptr) note_coordinates(*plan.association, places, batch);
    }
    if (needs.sparse_places > 0) landings.finish(*plan.model, *plan.footprints);
  }

 private:
  /// `order` is the batch's `k`th permutation.
  void note(const CountingPlan& plan, const ShuffleNeeds& needs, Ids order, Index k, ShuffleBatch& batch) {
    std::uint32_t* receivers = &receivers_[k * order.size()];
    for (std::uint32_t unit = 0; const Index place : order) receivers[place] = unit++;
    for (Index unit = 0; Donors& donors : donors_) donors[k] = static_cast<std::uint16_t>(order[unit++]);
    if (const auto& pools = plan.program->pools)
      pools->list({receivers, static_cast<std::size_t>(needs.dense_places)}, batch.pools.at(k));
    landings.note(batch.first + k - batches[0].first, receivers, plan.model->kinds());
  }

  void note_coordinates(const AssociationModel& association, Index places, ShuffleBatch& batch) const {
    const Index units = association.scores().unit_count();
    const std::uint32_t* receivers = receivers_.data();
    batch.coordinates.resize(association.axes() * places * batch_size);
    float* out = batch.coordinates.data();
    for (Index axis = 0; axis < association.axes(); axis += 2) {
      const float* lens = association.pair_of_axes(axis);
      for (Index place = 0; place < places; ++place) {
#pragma GCC unroll 8
        for (Index k = 0; k < batch_size; ++k, out += 2)
          std::memcpy(out, lens + Index{receivers[k * units + place]} * 2, 2 * sizeof(float));
      }
    }
  }

  simd::Buffer<Donors> donors_;            // For each unit.
  simd::Buffer<std::uint32_t> receivers_;  // Permutations x places: the unit where its value goes.
};

}  // namespace tmap::inline v0::detail
