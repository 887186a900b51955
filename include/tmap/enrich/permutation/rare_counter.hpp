#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/enrich/permutation/centred_variable.hpp>
#include <tmap/enrich/permutation/counter.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

namespace tmap::inline v0::detail {

/// What a value of 1 at each unit adds to the scores, in rows of `lanes` consecutive scores. Units that lie
/// in the same nodes share a footprint.
struct Footprints {
  static constexpr int lanes = 8;

  struct Range {
    std::uint32_t start;
    std::uint32_t end;
  };

  std::vector<Range> of_unit;       ///< Into the two arrays below.
  std::vector<std::uint32_t> rows;  ///< Which row of scores.
  simd::Buffer<float> weights;      ///< `lanes` for each.
  double mean_rows = 0;             ///< Over units.

  explicit Footprints(const ScoreModel& model) {
    const DistinctLists kinds(invert(model.members(), model.unit_count()));
    const IndexLists scores_of_node = invert(model.neighbourhoods(), model.node_count());
    std::vector<double> added(block_count(model.score_count(), lanes) * lanes);
    std::vector<bool> is_touched(added.size() / lanes);
    std::vector<Range> ranges;
    for (const auto& nodes : kinds.lists) {
      const auto start = static_cast<std::uint32_t>(rows.size());
      for (const Index node : nodes) {
        for (const Index score : scores_of_node[node]) {
          added[score] += model.weight(node);
          if (!is_touched[score / lanes]) rows.push_back(static_cast<std::uint32_t>(score / lanes));
          is_touched[score / lanes] = true;
        }
      }
      ranges.push_back({start, static_cast<std::uint32_t>(rows.size())});
      for (const Index row : std::span(rows).subspan(start)) {
        is_touched[row] = false;
        for (Index lane = 0; lane < lanes; ++lane)
          weights.push_back(static_cast<float>(std::exchange(added[row * lanes + lane], 0)));
      }
    }
    for (const Index kind : kinds.places) {
      of_unit.push_back(ranges[kind]);
      mean_rows += (ranges[kind].end - ranges[kind].start) / static_cast<double>(model.unit_count());
    }
  }
};

/// For a variable that is 0 in nearly every unit, as most taxa are: follows only the other values, and adds
/// the footprint of the unit where each lands. The lanes are scores.
class RareCounter final : public Counter {
 public:
  RareCounter(const ScoreModel& model, const Footprints& footprints, const CentredVariable& variable)
      : footprints_(&footprints), row_count_(block_count(model.score_count(), lanes)), tally_(row_count_) {
    const Eigen::VectorXd& values = variable.values();
    for (Index unit = 0; unit < values.size(); ++unit) {
      if (values[unit] > 0)
        entries_.push_back({static_cast<std::int32_t>(unit), static_cast<float>(values[unit])});
      if (variable.has_gaps()) is_gap_.push_back(std::isnan(values[unit]) ? 1 : 0);
    }
    const TieBounds ties = variable.tie_bounds<float>(model, std::ssize(entries_) + 1);
    for (Index score = 0; score < model.score_count(); ++score)
      tally_.set_bounds(score / lanes, score % lanes, ties.lower[score], ties.upper[score]);
  }

  void count(std::span<const ShuffleBatch> batches) override {
    auto counts = tally_.blank();
    simd::Buffer<float> scores(row_count_ * batch_size * lanes);
    std::vector<Footprints::Range> landings(entries_.size() * batch_size);
    for (const ShuffleBatch& batch : batches) {
      // Looking all of them up first lets the cache misses overlap.
      auto landing = landings.begin();
      for (const auto& receivers : batch.receivers)
        for (const Entry& entry : entries_)
          *landing++ = footprints_->of_unit[receiver(receivers, entry.unit)];
      simd::run(Spread{this, landings.data(), batch.size, scores.data(), counts.data()});
    }
    tally_.add(counts);
  }

  [[nodiscard]] TailCounts result(Index /*member*/, Index score) const override {
    return tally_.result(score / lanes, score % lanes);
  }

 private:
  static constexpr int lanes = Footprints::lanes;
  using Counts = Tally<float, lanes>;

  struct Entry {
    std::int32_t unit;
    float value;
  };

  [[nodiscard]] std::int32_t receiver(const std::vector<std::int32_t>& receivers, std::int32_t donor) const {
    std::int32_t unit = receivers[donor];
    while (!is_gap_.empty() && is_gap_[unit] != 0) unit = receivers[unit];
    return unit;
  }

  /// Leaves `scores` as it finds them: zero.
  struct Spread {
    const RareCounter* counter;
    const Footprints::Range* landings;
    Index live;
    float* scores;  // Rows x permutations x lanes.
    Counts::Count* counts;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<float, lanes, Bytes>;
      constexpr Index row_size = batch_size * lanes;
      Spread at = *this;
      const std::uint32_t* rows = counter->footprints_->rows.data();
      const float* weights = counter->footprints_->weights.data();
      for (Index k = 0; k < at.live; ++k) {
        for (const Entry& entry : at.counter->entries_) {
          const Pack value = Pack::all(entry.value);
          const Footprints::Range range = *at.landings++;
          for (Index i = range.start; i < range.end; ++i) {
            float* score = at.scores + rows[i] * row_size + k * lanes;
            (Pack::load(score) + value * Pack::load(weights + i * lanes)).store(score);
          }
        }
      }
      const float* bounds = counter->tally_.bounds();
      for (Index row = 0, end = counter->row_count_; row < end; ++row) {
        std::array<Pack, batch_size> sums{};
#pragma GCC unroll 4
        for (Index k = 0; k < batch_size; ++k) {
          sums[k] = Pack::load(at.scores + row * row_size + k * lanes);
          Pack::zero().store(at.scores + row * row_size + k * lanes);
        }
        Counts::compare(sums, at.live, bounds + row * Counts::row_size, at.counts + row * Counts::row_size);
      }
    }
  };

  const Footprints* footprints_;
  Index row_count_;
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> is_gap_;  // Empty if there are none.
  Counts tally_;
};

}  // namespace tmap::inline v0::detail
