#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/enrich/permutation/counter.hpp>

namespace tmap::inline v0::detail {

/// For a variable that is 0 in nearly every unit and positive in the rest, as most taxa are. It follows only
/// those few values, and adds the footprint of the unit where each lands. The lanes are scores.
class RareCounter final : public Counter {
 public:
  RareCounter(const CountingPlan& plan, const Counted& counted)
      : footprints_(plan.footprints),
        association_(plan.association),
        log_(counted.log),
        tally_(footprints_->row_count) {
    const ScoreModel& model = *plan.model;
    const CentredVariable& variable = *counted.variable;
    const Eigen::VectorXd& values = variable.values();
    for (Index unit = 0; unit < values.size(); ++unit) {
      if (values[unit] > 0)
        entries_.push_back({static_cast<std::int32_t>(unit), static_cast<float>(values[unit])});
      if (variable.has_gaps()) is_gap_.push_back(std::isnan(values[unit]) ? 1 : 0);
    }
    // No bound is left at 0, so that a score of 0 counts for nothing and need not be looked at.
    const TieBounds ties = variable.tie_bounds<float>(model, std::ssize(entries_) + 1);
    constexpr double never = std::numeric_limits<float>::infinity();
    for (Index score = 0; score < model.score_count(); ++score) {
      is_always_reached_.push_back(ties.lower[score] <= 0);
      tally_.set_bounds(score / lanes, score % lanes, is_always_reached_.back() ? never : ties.lower[score],
                        ties.upper[score]);
      if (log_ != nullptr)
        tally_.set_standard(score / lanes, score % lanes, 2 * log_->centres[score], log_->weights[score]);
    }
    if (log_ != nullptr) untouched_ = static_cast<float>((log_->centres.square() * log_->weights).sum());
  }

  void count(std::span<const ShuffleBatch> batches) override {
    auto counts = tally_.blank();
    simd::Buffer<float> scores(footprints_->row_count * score_row_size);
    const Index longest = std::ssize(entries_) * footprints_->most_patches + stride;
    std::vector<std::int32_t> patches(longest * batch_size);
    std::vector<float> values(longest * batch_size);
    simd::run(Spread{this, batches, longest, patches.data(), values.data(), scores.data(), counts.data()});
    tally_.add(counts);
  }

  [[nodiscard]] TailCounts result(Index /*member*/, Index score, Index permutations) const override {
    const TailCounts counts = tally_.result(score / lanes, score % lanes);
    return {is_always_reached_[score] ? permutations : counts.at_least, counts.above};
  }

 private:
  using Counts = Tally<float>;
  static constexpr int lanes = scores_per_row;
  static constexpr Index score_row_size = batch_size * lanes;
  static constexpr int stride = 8;
  using Projection = std::array<float, AssociationModel::most_axes>;

  struct Entry {
    std::int32_t unit;
    float value;
  };

  struct Spread {
    const RareCounter* counter;
    std::span<const ShuffleBatch> batches;
    Index longest;          // Room for each permutation in the two lists below.
    std::int32_t* patches;  // Those that the variable's values land on,
    float* values;          // and the value that lands on each.
    float* scores;          // Rows x permutations x lanes; all zero between batches.
    Counts::Count* counts;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      const Spread self = *this;  // Stores through its pointers cannot alias a local.
      const Footprints& footprints = *counter->footprints_;
      const bool touches_few_rows =
          4 * static_cast<double>(counter->entries_.size()) * footprints.mean_patches <
          static_cast<double>(footprints.row_count);
      for (const ShuffleBatch& batch : batches) {
        std::array<Index, batch_size> lengths{};
        std::array<Projection, batch_size> projections;  // NOLINT(*-member-init): written before it is read
        std::array<simd::Pack<float, lanes, Bytes>, batch_size> squares{};
        for (Index k = 0; k < batch.size; ++k)
          lengths[k] = self.list_patches<Bytes>(k, batch.receivers.data() + k, projections[k]);
        for (Index k = 0; k < batch.size; ++k) self.add_patches<Bytes>(k, lengths[k]);
        if (touches_few_rows) {
#pragma GCC unroll 4
          for (Index k = 0; k < batch_size; ++k) self.compare_touched<Bytes>(k, lengths[k], &squares[k]);
        } else {
          self.compare_all<Bytes>(squares.data());
        }
        if (counter->log_ == nullptr) continue;
#pragma GCC unroll 4
        for (Index k = 0; k < batch_size; ++k)
          if (k < batch.size) self.log<Bytes>(batch.first + k, squares[k], projections[k]);
      }
    }

    template <int Bytes>
    [[gnu::always_inline]] void log(Index permutation, const simd::Pack<float, lanes, Bytes>& squares,
                                    const Projection& projection) const {
      using Quarter = simd::Pack<float, 4, Bytes>;
      float* entry = counter->log_->entry(permutation);
      if (entry == nullptr) return;
      std::array<float, lanes> sums;  // NOLINT(*-member-init): written before it is read
      squares.store(sums.data());
      ((Quarter::load(sums.data()) + Quarter::load(&sums[4])) +
       (Quarter::load(&sums[8]) + Quarter::load(&sums[12])))
          .store(sums.data());
      entry[0] = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + counter->untouched_;
      entry[1] = projection[0];
      entry[2] = projection[1];
      if (counter->association_->axes == 2) return;
      entry[3] = projection[2];
      entry[4] = projection[3];
    }

    /// Footprints differ in length, and a loop over each would end at an unpredictable moment. So a full
    /// stride is written every time, and the next footprint overwrites what was too much.
    template <int Bytes>
    [[gnu::always_inline]] Index list_patches(Index k, const std::int32_t* receivers,
                                              Projection& projection) const {
      using Axes = simd::Pack<float, AssociationModel::most_axes, Bytes>;
      const float* lens = counter->log_ == nullptr ? nullptr : counter->association_->lens.data();
      Axes sum = Axes::zero();
      using Numbers = simd::Pack<std::int32_t, stride, Bytes>;
      constexpr std::array<std::int32_t, stride> offsets{0, 1, 2, 3, 4, 5, 6, 7};
      const Footprints::Range* of_unit = counter->footprints_->of_unit.data();
      const std::uint8_t* is_gap = counter->is_gap_.empty() ? nullptr : counter->is_gap_.data();
      Index end = k * longest;
      for (const Entry entry : counter->entries_) {
        std::int32_t unit = receivers[entry.unit * batch_size];
        while (is_gap != nullptr && is_gap[unit] != 0) unit = receivers[unit * batch_size];
        if (lens != nullptr)
          sum += Axes::all(entry.value) * Axes::load(lens + Index{unit} * AssociationModel::most_axes);
        const auto [first, last] = of_unit[unit];
        std::int32_t done = 0;
        do {
          (Numbers::all(first + done) + Numbers::load(offsets.data())).store(patches + end + done);
          simd::Pack<float, stride, Bytes>::all(entry.value).store(values + end + done);
          done += stride;
        } while (first + done < last);
        end += last - first;
      }
      sum.store(projection.data());
      return end - k * longest;
    }

    template <int Bytes>
    [[gnu::always_inline]] void add_patches(Index k, Index length) const {
      using Pack = simd::Pack<float, lanes, Bytes>;
      const std::int32_t* rows = counter->footprints_->rows.data();
      const float* weights = counter->footprints_->weights.data();
      for (Index i = k * longest; i < k * longest + length; ++i) {
        const Index patch = patches[i];
        float* score = scores + rows[patch] * score_row_size + k * lanes;
        (Pack::load(score) + Pack::all(values[i]) * Pack::load(weights + patch * lanes)).store(score);
      }
    }

    /// Counts `Size` permutations' scores in one row, from permutation `k` on, and clears them. `squares` get
    /// what the row adds to the local statistic, beyond what zeros would.
    template <int Bytes, Index Size>
    [[gnu::always_inline]] void compare_row(const float* bounds, const float* standards, Index row, Index k,
                                            simd::Pack<float, lanes, Bytes>* squares) const {
      using Pack = simd::Pack<float, lanes, Bytes>;
      std::array<Pack, Size> sums{};
#pragma GCC unroll 4
      for (Index i = 0; i < Size; ++i) {
        float* score = scores + row * score_row_size + (k + i) * lanes;
        sums[i] = Pack::load(score);
        Pack::zero().store(score);
      }
      Counts::compare(sums, Size, bounds + row * Counts::row_size, counts + row * Counts::row_size);
      if (standards == nullptr) return;
      const Pack twice_centre = Pack::load(standards + row * Counts::row_size);
      const Pack weight = Pack::load(standards + row * Counts::row_size + lanes);
#pragma GCC unroll 4
      for (Index i = 0; i < Size; ++i) squares[i] += (sums[i] - twice_centre) * (sums[i] * weight);
    }

    /// A row that comes up twice is clear the second time.
    template <int Bytes>
    [[gnu::always_inline]] void compare_touched(Index k, Index length,
                                                simd::Pack<float, lanes, Bytes>* squares) const {
      const float* standards = counter->tally_.standards();
      const std::int32_t* rows = counter->footprints_->rows.data();
      const float* bounds = counter->tally_.bounds();
      for (Index i = k * longest; i < k * longest + length; ++i)
        compare_row<Bytes, 1>(bounds, standards, rows[patches[i]], k, squares);
    }

    template <int Bytes>
    [[gnu::always_inline]] void compare_all(simd::Pack<float, lanes, Bytes>* squares) const {
      const float* standards = counter->tally_.standards();
      const float* bounds = counter->tally_.bounds();
      for (Index row = 0, end = counter->footprints_->row_count; row < end; ++row)
        compare_row<Bytes, batch_size>(bounds, standards, row, 0, squares);
    }
  };

  const Footprints* footprints_;
  const AssociationModel* association_;
  AssociationLog* log_;
  float untouched_ = 0;  // The local statistic if every score were 0.
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> is_gap_;  // Empty if there are none.
  std::vector<bool> is_always_reached_;
  Counts tally_;
};

}  // namespace tmap::inline v0::detail
