#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/enrich/permutation/counter.hpp>
#include <tmap/stats/layered_values.hpp>

namespace tmap::inline v0::detail {

/// Runs the sum program on a cache line of variables side by side, for a batch of permutations at once.
/// Complete variables that only change places are read straight from their donors. With gaps or a design, the
/// shuffled values are written out first.
template <class Real>
class DenseCounter final : public Counter {
 public:
  static constexpr int lanes = Tally<Real>::lanes;

  /// Takes up to `lanes` variables.
  DenseCounter(const CountingPlan& plan, std::span<const Counted> variables)
      : program_(plan.program),
        association_(plan.association),
        units_(plan.model->unit_count()),
        values_(units_ * lanes),
        tally_(plan.model->score_count()) {
    const ScoreModel& model = *plan.model;
    std::vector<const Parts*> parts;
    bool writes_out = !plan.layering->is_plain();
    for (Index lane = 0; lane < std::ssize(variables); ++lane) {
      const CentredVariable& variable = *variables[lane].variable;
      for (Index unit = 0; unit < units_; ++unit)
        values_[unit * lanes + lane] = static_cast<Real>(variable.values()[unit]);
      const TieBounds ties = variable.tie_bounds<Real>(model, program_->roundings);
      for (Index score = 0; score < model.score_count(); ++score)
        tally_.set_bounds(score, lane, ties.lower[score], ties.upper[score]);
      if (AssociationLog* log = variables[lane].log) {
        for (Index score = 0; score < model.score_count(); ++score)
          tally_.set_standard(score, lane, log->centres[score], log->weights[score]);
        logs_.push_back(log);
      }
      parts.push_back(&variable.parts());
      writes_out = writes_out || variable.has_gaps();
    }
    if (!writes_out) return;
    layered_.emplace(*plan.layering, parts);
    values_ = simd::Buffer<Real>();
    for (const std::uint32_t unit : program_->units)
      for (Index k = 0; k < batch_size; ++k)
        own_rows_.push_back(static_cast<std::uint32_t>(k * units_ + unit));
    for (std::int32_t unit = 0; unit < units_; ++unit)
      themselves_.insert(themselves_.end(), batch_size, unit);
  }

  void count(std::span<const ShuffleBatch> batches) override {
    auto counts = tally_.blank();
    simd::Buffer<Real> slots(program_->slot_count * slot_size);
    simd::Buffer<Real> shuffled(layered_ ? units_ * slot_size : 0);
    const Real* values = layered_ ? shuffled.data() : values_.data();
    std::array<Real, (1 + AssociationModel::most_axes) * slot_size>
        sums{};  // Statistic x permutation x lane.
    for (const ShuffleBatch& batch : batches) {
      for (Index k = 0; layered_ && k < batch.size; ++k)
        layered_->draw(batch.shuffles[k], &shuffled[k * units_ * lanes]);
      const std::uint32_t* rows = layered_ ? own_rows_.data() : batch.donors.data();
      simd::run(RunProgram{program_, values, rows, batch.size, slots.data(), tally_.bounds(), counts.data(),
                           tally_.standards(), sums.data()});
      if (association_ == nullptr) continue;
      for (Index axis = 0; axis < association_->axes; axis += 2)
        simd::run(Project{values, layered_ ? units_ * lanes : 0,
                          layered_ ? themselves_.data() : batch.receivers.data(), units_,
                          association_->lens.data() + axis, &sums[(1 + axis) * slot_size]});
      log(batch, sums);
    }
    tally_.add(counts);
  }

  [[nodiscard]] TailCounts result(Index member, Index score, Index /*permutations*/) const override {
    return tally_.result(score, member);
  }

 private:
  using Counts = Tally<Real>;
  static constexpr Index slot_size = batch_size * lanes;

  void log(const ShuffleBatch& batch, std::span<const Real> sums) const {
    for (Index lane = 0; lane < std::ssize(logs_); ++lane) {
      for (Index k = 0; k < batch.size; ++k) {
        float* entry = logs_[lane]->entry(batch.first + k);
        for (Index i = 0; entry != nullptr && i <= association_->axes; ++i)
          entry[i] = static_cast<float>(sums[i * slot_size + k * lanes + lane]);
      }
    }
  }

  /// The sums of the shuffled values times two axes.
  struct Project {
    const Real* values;
    Index stride;  // From one permutation's values to the next's.
    const std::int32_t* receivers;
    Index units;
    const float* axes;
    Real* out;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      constexpr Index together = Bytes / 16;  // As many permutations as keep their sums in registers.
      const Project self = *this;
      for (Index first = 0; first < batch_size; first += together) {
        std::array<Pack, together> x{};
        std::array<Pack, together> y{};
        for (Index unit = 0; unit < self.units; ++unit) {
#pragma GCC unroll 4
          for (Index k = 0; k < together; ++k) {
            const Pack value = Pack::load(self.values + (first + k) * self.stride + unit * lanes);
            const float* place = self.axes + Index{self.receivers[unit * batch_size + first + k]} *
                                                 AssociationModel::most_axes;
            x[k] += value * Pack::all(place[0]);
            y[k] += value * Pack::all(place[1]);
          }
        }
#pragma GCC unroll 4
        for (Index k = 0; k < together; ++k) {
          x[k].store(self.out + (first + k) * lanes);
          y[k].store(self.out + slot_size + (first + k) * lanes);
        }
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
    const Real* standards;  // Null without the association test.
    Real* local;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      RunProgram at = *this;
      std::array<Pack, batch_size> squares{};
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
          at.template take_scores<Bytes>(sums, squares);
        } else {
          const Pack factor = Pack::all(static_cast<Real>(step.factor));
          Real* target = at.slots + step.target * slot_size;
#pragma GCC unroll 4
          for (Index k = 0; k < batch_size; ++k) (sums[k] * factor).store(target + k * lanes);
        }
      }
#pragma GCC unroll 4
      for (Index k = 0; k < batch_size; ++k) squares[k].store(at.local + k * lanes);
    }

    template <int Bytes, class Packs>
    [[gnu::always_inline]] void take_scores(const Packs& scores, Packs& squares) {
      using Pack = simd::Pack<Real, lanes, Bytes>;
      Counts::compare(scores, live, bounds, counts);
      bounds += Counts::row_size;
      counts += Counts::row_size;
      if (standards == nullptr) return;
      const Pack centre = Pack::load(standards);
      const Pack weight = Pack::load(standards + lanes);
#pragma GCC unroll 4
      for (Index k = 0; k < batch_size; ++k)
        squares[k] += (scores[k] - centre) * (scores[k] - centre) * weight;
      standards += Counts::row_size;
    }
  };

  const SumProgram* program_;
  const AssociationModel* association_;
  Index units_;
  simd::Buffer<Real> values_;  // Units x lanes, unless they are written out.
  std::optional<LayeredValues<Real, lanes>> layered_;
  std::vector<std::uint32_t> own_rows_;   // Where each read finds its unit among the values written out.
  std::vector<std::int32_t> themselves_;  // The receivers of those values.
  std::vector<AssociationLog*> logs_;
  Counts tally_;
};

}  // namespace tmap::inline v0::detail
