#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

#include <tmap/enrich/permutation/variable_lanes.hpp>

namespace tmap::inline v0::detail {

/// For packed variables that are 0 in nearly every unit and positive in the rest, as most taxa are. It takes
/// one score at a time through a whole run of permutations, and visits only the values that land on it.
class SparseCounter final : public Counter {
 public:
  using Lanes = VariableLanes<float>;
  static constexpr int lanes = Lanes::lanes;

  SparseCounter(const CountingPlan& plan, std::span<const Counted> variables)
      : lanes_(plan, variables, [&](const CentredVariable& variable) {
          return std::min(variable.places(), plan.model->longest_score()) + 1;
        }) {
    // No bound is left at 0, so that a score of 0 counts for nothing and need not be looked at.
    for (Lanes::Target& target : lanes_.targets)
      for (float& bound : target.at_least) bound = bound > 0 ? bound : always_reached;
    for (Index lane = 0; const auto& [variable, log] : variables)
      if (log != nullptr)
        untouched_.at(lane++) = static_cast<float>((log->centres.square() * log->weights).sum());
  }

  void count(const ShuffleRun& run, Scratch& scratch) override {
    const Index size = std::ssize(run.batches) * batch_size * lanes;
    auto* sums = scratch.room<float>(Scratch::Use::sums, 2 * size + lanes);
    float* squares = sums + size + lanes;  // A line apart, so that the two do not compete for cache.
    std::fill_n(sums, 2 * size + lanes, 0.0F);
    lanes_.tally([&](Lanes::Tally* tallies) {
      simd::run(Spread{&run.landings, run.size(), lanes_.values(), lanes_.places(), lanes_.targets, tallies,
                       sums, squares, untouched_.data()});
    });
    if (lanes_.axes() == 0) return;
    for (const ShuffleBatch& batch : run.batches) {
      lanes_.log(0, batch, squares + (batch.first - run.batches[0].first) * lanes);
      lanes_.log_trends(batch);
    }
  }

  [[nodiscard]] TailCounts result(Index member, Index score, Index permutations) const override {
    const TailCounts counts = lanes_.result(member, score);
    const bool is_always_reached = lanes_.targets[score].at_least.at(member) == always_reached;
    return {is_always_reached ? permutations : counts.at_least, counts.above};
  }

 private:
  static_assert(lanes == Landings::line);
  static constexpr float always_reached = std::numeric_limits<float>::infinity();

  struct Spread {
    const Landings* landings;
    Index permutations;
    const float* values;
    Index places;
    std::span<const Lanes::Target> targets;
    Lanes::Tally* tallies;
    float* sums;     // Permutations x lanes; all zero between scores.
    float* squares;  // The same shape: the local statistic.
    const float* untouched;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<float, lanes, Bytes>;
      const Spread self = *this;  // Stores through its pointers cannot alias a local.
      for (Index score = 0; score < std::ssize(self.targets); ++score) {
        simd::prefetch(self.landings->of(std::min(score + 4, std::ssize(self.targets) - 1)));
        const Landings::Landing* first = self.landings->of(score);
        const Landings::Landing* last = first;
        for (; last->place < self.places * lanes; ++last) {
          float* sum = self.sums + last->permutation;
          (Pack::load(sum) + Pack::all(last->weight) * Pack::load(self.values + last->place)).store(sum);
        }
        if (last != first) self.take<Bytes>(score, {first, last});
      }
      for (Index k = 0; k < self.permutations * lanes; k += lanes)
        (Pack::load(self.squares + k) + Pack::load(self.untouched)).store(self.squares + k);
    }

    /// Counts a score's sums, and clears them. A sum that comes up twice is clear the second time.
    template <int Bytes>
    [[gnu::always_inline]] void take(Index score, std::span<const Landings::Landing> landed) const {
      using Pack = simd::Pack<float, lanes, Bytes>;
      Lanes::Judge<Bytes> judge(targets[score], tallies[score]);
      const Pack twice_centre = Pack::load(targets[score].centre.data()) * Pack::all(2);
      const Pack weight = Pack::load(targets[score].weight.data());
      if (std::ssize(landed) < permutations) {
        for (const Landings::Landing& landing : landed)
          take_sum(landing.permutation, judge, twice_centre, weight);
      } else {
        for (Index k = 0; k < permutations * lanes; k += lanes) take_sum(k, judge, twice_centre, weight);
      }
      judge.store(tallies[score]);
    }

    /// `squares` get what the sum adds to the local statistic, beyond what 0 would.
    template <int Bytes, class Pack>
    [[gnu::always_inline]] void take_sum(Index at, Lanes::Judge<Bytes>& judge, const Pack& twice_centre,
                                         const Pack& weight) const {
      const Pack sum = Pack::load(sums + at);
      Pack::zero().store(sums + at);
      judge.count(sum);
      (Pack::load(squares + at) + (sum - twice_centre) * (sum * weight)).store(squares + at);
    }
  };

  Lanes lanes_;
  std::array<float, lanes> untouched_{};  // The local statistic if every score were 0.
};

}  // namespace tmap::inline v0::detail
