#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/enrich/permutation/centred_variable.hpp>
#include <tmap/enrich/permutation/counter.hpp>
#include <tmap/enrich/permutation/sum_program.hpp>

namespace tmap::inline v0::detail {

/// Runs the sum program on a cache line of variables side by side, for a batch of permutations at once.
/// Complete variables are read straight from their donors. With gaps, each has donors of its own, so the
/// shuffled values are written out first.
template <class Real>
class DenseCounter final : public Counter {
 public:
  static constexpr int lanes = Tally<Real>::lanes;

  /// Takes up to `lanes` variables.
  DenseCounter(const ScoreModel& model, const SumProgram& program,
               std::span<const CentredVariable* const> variables)
      : program_(&program), values_(model.unit_count() * lanes), tally_(model.score_count()) {
    for (Index lane = 0; lane < std::ssize(variables); ++lane) {
      const CentredVariable& variable = *variables[lane];
      for (Index unit = 0; unit < model.unit_count(); ++unit)
        values_[unit * lanes + lane] = static_cast<Real>(variable.values()[unit]);
      const TieBounds ties = variable.tie_bounds<Real>(model, program.roundings);
      for (Index score = 0; score < model.score_count(); ++score)
        tally_.set_bounds(score, lane, ties.lower[score], ties.upper[score]);
      has_gaps_ = has_gaps_ || variable.has_gaps();
    }
    if (!has_gaps_) return;
    for (const std::uint32_t unit : program.units)
      for (Index k = 0; k < batch_size; ++k)
        own_rows_.push_back(static_cast<std::uint32_t>(k * model.unit_count() + unit));
  }

  void count(std::span<const ShuffleBatch> batches) override {
    auto counts = tally_.blank();
    simd::Buffer<Real> slots(program_->slot_count * slot_size);
    simd::Buffer<Real> shuffled(has_gaps_ ? values_.size() * batch_size : 0);
    for (const ShuffleBatch& batch : batches) {
      for (Index k = 0; has_gaps_ && k < batch.size; ++k)
        simd::run(ShuffleAroundGaps{&batch.cycles[k], values_.data(), &shuffled[k * values_.size()]});
      simd::run(RunProgram{program_, has_gaps_ ? shuffled.data() : values_.data(),
                           has_gaps_ ? own_rows_.data() : batch.donors.data(), batch.size, slots.data(),
                           tally_.bounds(), counts.data()});
    }
    tally_.add(counts);
  }

  [[nodiscard]] TailCounts result(Index member, Index score, Index /*permutations*/) const override {
    return tally_.result(score, member);
  }

 private:
  using Counts = Tally<Real>;
  static constexpr Index slot_size = batch_size * lanes;

  /// Walks each cycle backwards, carrying in every lane the last value seen (a gap, being NaN, does not equal
  /// itself). The first lap only finds what the end of the cycle gets from its start.
  struct ShuffleAroundGaps {
    const Cycles* cycles;
    const Real* values;
    Real* shuffled;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      const auto [all, from, to] = *this;
      const std::uint32_t* units = all->units.data();
      for (Index start = 0; const Index end : all->ends) {
        Pack carried = Pack::zero();
        for (Index i = end - 1; i >= start; --i) {
          const Pack own = Pack::load(from + Index{units[i]} * lanes);
          carried = where_equal(own, own, own, carried);
        }
        for (Index i = end - 1; i >= start; --i) {
          const Index row = Index{units[i]} * lanes;
          const Pack own = Pack::load(from + row);
          where_equal(own, own, carried, Pack::zero()).store(to + row);
          carried = where_equal(own, own, own, carried);
        }
        start = end;
      }
    }
  };

  struct RunProgram {
    const SumProgram* program;
    const Real* values;
    const std::uint32_t* rows;  // Of `values`: one for each read and permutation.
    Index live;
    Real* slots;
    const Real* bounds;
    typename Counts::Count* counts;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      RunProgram at = *this;
      const std::uint32_t* slot = program->slots.data();
      for (const SumProgram::Step step : program->steps) {
        std::array<Pack, batch_size> sums{};
        for (const std::uint32_t* end = at.rows + step.units * batch_size; at.rows != end;
             at.rows += batch_size) {
#pragma GCC unroll 4
          for (Index k = 0; k < batch_size; ++k) sums[k] += Pack::load(at.values + Index{at.rows[k]} * lanes);
        }
        for (const std::uint32_t* end = slot + step.slots; slot != end; ++slot) {
          const Real* term = at.slots + Index{*slot} * slot_size;
#pragma GCC unroll 4
          for (Index k = 0; k < batch_size; ++k) sums[k] += Pack::load(term + k * lanes);
        }
        if (step.target == SumProgram::yields_score) {
          Counts::compare(sums, at.live, at.bounds, at.counts);
          at.bounds += Counts::row_size;
          at.counts += Counts::row_size;
        } else {
          const Pack factor = Pack::all(static_cast<Real>(step.factor));
          Real* target = at.slots + step.target * slot_size;
#pragma GCC unroll 4
          for (Index k = 0; k < batch_size; ++k) (sums[k] * factor).store(target + k * lanes);
        }
      }
    }
  };

  const SumProgram* program_;
  simd::Buffer<Real> values_;  // Units x lanes.
  bool has_gaps_ = false;
  std::vector<std::uint32_t> own_rows_;  // Where each read finds its unit among the shuffled values.
  Counts tally_;
};

}  // namespace tmap::inline v0::detail
