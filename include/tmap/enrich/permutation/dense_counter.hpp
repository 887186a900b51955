#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tmap/enrich/permutation/variable_lanes.hpp>
#include <tmap/stats/layered_values.hpp>

namespace tmap::inline v0::detail {

/// Runs the sum program on a cache line of variables side by side, for a batch of permutations at once.
/// Complete variables that only change places are read straight from their donors. With gaps, a design or
/// pools, the program's inputs are written out first.
template <class Real>
class DenseCounter final : public Counter {
 public:
  using Lanes = VariableLanes<Real>;
  static constexpr int lanes = Lanes::lanes;

  /// All of `variables` have parts, or none.
  DenseCounter(const CountingPlan& plan, std::span<const Counted> variables)
      : plan_(plan), lanes_(plan, variables, [&](const CentredVariable& /*variable*/) {
          return plan.program->roundings;
        }) {
    if (variables[0].variable->parts().empty()) return;
    std::vector<const Parts*> parts;
    for (const Counted& counted : variables) parts.push_back(&counted.variable->parts());
    layered_.emplace(*plan.layering, parts);
  }

  void count(const ShuffleRun& run, Scratch& scratch) override {
    const SumProgram& program = *plan_.program;
    const bool writes_out = layered_ || program.pools;
    Real* inputs = scratch.room<Real>(Scratch::Use::inputs, writes_out ? batch_size * input_size() : 0);
    Real* slots = scratch.room<Real>(Scratch::Use::sums, program.slot_count * batch_size * lanes);
    alignas(64) std::array<Real, batch_size * lanes> squares{};
    lanes_.tally([&](Lanes::Tally* tallies) {
      for (const ShuffleBatch& batch : run.batches) {
        const Work work{&program, batch.size, slots, lanes_.targets.data(), tallies, squares.data()};
        if (layered_) {
          write_out(*layered_, batch, inputs, scratch);
        } else {
          if (program.pools) fill_pools(batch, inputs);
          lanes_.log_trends(batch);
        }
        if (writes_out) {
          simd::run(RunProgram<WrittenOut>{work, {inputs, program.units.data(), input_size()}});
        } else {
          simd::run(RunProgram<FromDonors>{work, {lanes_.values(), batch.donors.data(), lanes_.places()}});
        }
        lanes_.log(0, batch, squares.data());
      }
    });
  }

  [[nodiscard]] TailCounts result(Index member, Index score, Index /*permutations*/) const override {
    return lanes_.result(member, score);
  }

 private:
  /// Of one permutation's inputs. An odd number of lines keeps a batch's from competing for cache.
  [[nodiscard]] Index input_size() const { return (plan_.program->input_count | 1) * lanes; }

  /// The batch's permutations take the places a part at a time, so that values are fetched from memory once.
  void fill_pools(const ShuffleBatch& batch, Real* pools) const {
    constexpr Index part = 1 << 16;
    std::array<const Pools::Entry*, batch_size> entries{};
    for (Index first = 0; first == 0 || first < lanes_.places(); first += part) {
      const Real* values = lanes_.values();
      const Index last = std::min(first + part, lanes_.places());
      for (Index k = 0; k < batch.size; ++k) {
        Real* own = pools + k * input_size();
        if (first == 0) {
          entries.at(k) = batch.pools.at(k).data();
          std::fill_n(own, input_size(), Real{0});
        }
        simd::run(FillPools<Real, lanes>{values + first * lanes, values + last * lanes, &entries.at(k), own});
      }
    }
  }

  void write_out(const LayeredValues<Real, lanes>& layered, const ShuffleBatch& batch, Real* inputs,
                 Scratch& scratch) const {
    const Index units = plan_.model->unit_count();
    const SumProgram& program = *plan_.program;
    constexpr Index series_size = batch_size * lanes;
    std::array<Real, AssociationModel::most_axes * series_size> sums{};
    for (Index k = 0; k < batch.size; ++k) {
      plan_.execution->stop_if_cancelled();
      Real* input = inputs + k * input_size();
      Real* shuffled = program.pools ? scratch.room<Real>(Scratch::Use::shuffled, units * lanes) : input;
      layered.draw(batch.shuffles[k], shuffled);
      if (program.pools) {
        const Pools::Entry* entries = program.pools->entries();
        std::fill_n(input, input_size(), Real{0});
        simd::run(FillPools<Real, lanes>{shuffled, shuffled + units * lanes, &entries, input});
      }
      for (Index axis = 0; axis < lanes_.axes(); axis += 2) {
        Real* first = &sums.at(axis * series_size + k * lanes);
        simd::run(typename Lanes::template Project<1>{shuffled, units, plan_.association->pair_of_axes(axis),
                                                      first, first + series_size});
      }
    }
    for (Index axis = 0; axis < lanes_.axes(); ++axis)
      lanes_.log(1 + axis, batch, &sums.at(axis * series_size));
  }

  /// Each of these gives the values that one of the program's reads finds under permutation `k` of the batch.
  struct FromDonors {
    const Real* values;
    const Donors* donors;
    Index zeros;  // The line that stands for all later places.

    [[gnu::always_inline]] const Real* operator()(Index read, Index k) const {
      return values + std::min<Index>(donors[read][k], zeros) * lanes;
    }
  };

  struct WrittenOut {
    const Real* values;
    const std::uint32_t* inputs;
    Index stride;

    [[gnu::always_inline]] const Real* operator()(Index read, Index k) const {
      return values + k * stride + Index{inputs[read]} * lanes;
    }
  };

  struct Work {
    const SumProgram* program;
    Index live;  // The permutations that count.
    Real* slots;
    const Lanes::Target* targets;
    Lanes::Tally* tallies;
    Real* squares;  // Permutations x lanes: the local statistic.
  };

  template <class Inputs>
  struct RunProgram {
    Work work;
    Inputs inputs;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      constexpr Index together = Bytes / 8;  // As many permutations as keep their sums in eight registers.
      for (Index first = 0; first < work.live; first += together)
        run_from<Bytes, together>(first, work, inputs);
    }

    /// Stores cannot alias its copies.
    template <int Bytes, Index Count>
    [[gnu::always_inline]] static void run_from(Index first, Work at, const Inputs input) {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      std::array<Pack, Count> squares{};
      Index read = 0;
      const std::uint32_t* slot = at.program->slots.data();
      for (const SumProgram::Step step : at.program->steps) {
        std::array<Pack, Count> sums{};
        for (const Index end = read + step.units; read != end; ++read) {
#pragma GCC unroll 8
          for (Index k = 0; k < Count; ++k) sums[k] += Pack::load(input(read, first + k));
        }
        for (const std::uint32_t* end = slot + step.slots; slot != end; ++slot) {
          const Real* term = at.slots + Index{*slot} * Count * lanes;
#pragma GCC unroll 8
          for (Index k = 0; k < Count; ++k) sums[k] += Pack::load(term + k * lanes);
        }
        if (step.target == SumProgram::yields_score) {
          take<Bytes>(sums, at.live - first, *at.targets++, *at.tallies++, squares);
          continue;
        }
        const Pack factor = Pack::all(static_cast<Real>(step.factor));
        Real* target = at.slots + step.target * Count * lanes;
#pragma GCC unroll 8
        for (Index k = 0; k < Count; ++k) (sums[k] * factor).store(target + k * lanes);
      }
#pragma GCC unroll 8
      for (Index k = 0; k < Count; ++k) squares[k].store(at.squares + (first + k) * lanes);
    }

    template <int Bytes, class Packs>
    [[gnu::always_inline]] static void take(const Packs& scores, Index live, const Lanes::Target& target,
                                            Lanes::Tally& tally, Packs& squares) {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      typename Lanes::template Judge<Bytes> judge(target, tally);
      const Pack centre = Pack::load(target.centre.data());
      const Pack weight = Pack::load(target.weight.data());
#pragma GCC unroll 8
      for (Index k = 0; k < Index{std::tuple_size_v<Packs>}; ++k) {
        if (k < live) judge.count(scores[k]);
        squares[k] += (scores[k] - centre) * (scores[k] - centre) * weight;
      }
      judge.store(tally);
    }
  };

  CountingPlan plan_;
  Lanes lanes_;
  std::optional<LayeredValues<Real, lanes>> layered_;
};

}  // namespace tmap::inline v0::detail
