#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/stats/layering.hpp>

namespace tmap::inline v0::detail {

/// A variable's part on each layer: a number for each unit, or NaN where none of its samples is observed.
using Parts = std::vector<Eigen::VectorXd>;

/// Up to `Lanes` variables side by side, ready to be shuffled. Gaps stay in place: a unit whose donor has no
/// value takes that of the donor's donor, and so on; and a shift moves observed values along observed places.
template <class Real, int Lanes>
class LayeredValues {
 public:
  /// `layering` must outlive this.
  LayeredValues(const Layering& layering, std::span<const Parts* const> variables) : layering_(&layering) {
    for (const Layering::Layer& layer : layering.layers()) parts_.emplace_back(layer.units * Lanes);
    const Index columns = layering.confounders().columns();
    solvers_.resize(columns * columns * Lanes);
    for (Index lane = 0; lane < std::ssize(variables); ++lane) {
      const Parts& parts = *variables[lane];
      for (Index layer = 0; layer < std::ssize(parts); ++layer) put(parts[layer], parts_[layer], lane);
      has_gaps_ = has_gaps_ || parts.back().hasNaN();
      if (columns > 0) put(layering.confounders().solver(parts.back()).reshaped(), solvers_, lane);
    }
    if (has_gaps_ && layering.layers().back().is_shifted) list_observed();
    if (columns == 0) return;
    simd::Buffer<Real> sums(parts_.back().size());
    simd::run(Draw{this, layering.identity(), sums.data(), false});
    norms_ = norms(sums.data());
  }

  /// Sets `out`, of samples x lanes, with 0 in the gaps. With gaps, the shuffle needs its cycles.
  void draw(const Shuffle& shuffle, Real* out) const {
    const bool adjusts = !solvers_.empty();
    simd::run(Draw{this, shuffle, out, adjusts});
    if (!adjusts) return;
    // Adjusting again takes more of the spread, which would make the observed values stand out.
    const Row now = norms(out);
    rows(out).rowwise() *=
        (now > Real(1e-12) * norms_)
            .select((norms_ / now).unaryExpr([](Real ratio) { return std::sqrt(ratio); }), 0);
  }

 private:
  using Row = Eigen::Array<Real, 1, Lanes>;
  using Rows = Eigen::Array<Real, Eigen::Dynamic, Lanes, Lanes == 1 ? Eigen::ColMajor : Eigen::RowMajor>;

  [[nodiscard]] Eigen::Map<Rows> rows(Real* values) const {
    return {values, layering_->sample_count(), Lanes};
  }

  [[nodiscard]] Row norms(Real* values) const {
    Row sums = Row::Zero();
    for (Index sample = 0; sample < layering_->sample_count(); ++sample)
      sums += rows(values).row(sample).square();
    return sums;
  }

  static void put(const Eigen::VectorXd& values, simd::Buffer<Real>& into, Index lane) {
    for (Index i = 0; i < values.size(); ++i) into[i * Lanes + lane] = static_cast<Real>(values[i]);
  }

  void list_observed() {
    for (const auto& series : layering_->layers().back().classes) {
      for (Index lane = 0; lane < Lanes; ++lane) {
        std::vector<Index>& places = observed_.emplace_back();
        for (const Index sample : series)
          if (!std::isnan(parts_.back()[sample * Lanes + lane])) places.push_back(sample * Lanes + lane);
      }
    }
  }

  void shift_observed(const std::vector<double>& phases, Real* out) const {
    rows(out).setZero();
    for (Index list = 0; list < std::ssize(observed_); ++list) {
      const std::vector<Index>& places = observed_[list];
      auto donor = static_cast<Index>(phases[list / Lanes] * static_cast<double>(places.size()));
      for (const Index place : places) {
        out[place] = parts_.back()[places[donor]];
        if (++donor == std::ssize(places)) donor = 0;
      }
    }
  }

  struct Draw {
    const LayeredValues* self = nullptr;
    std::span<const LayerShuffle> shuffle;
    Real* out = nullptr;
    bool adjusts = false;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      const Index last = std::ssize(shuffle) - 1;
      Index unadded = last;
      if (!self->observed_.empty()) {
        self->shift_observed(shuffle[last].phases, out);
      } else if (last == 0) {
        rearrange<Bytes, false>(last, out);
      } else {
        rearrange<Bytes, true>(last, out, move<Bytes>(--unadded));
      }
      for (Index layer = 0; layer < unadded; ++layer) add_layer<Bytes>(layer);
      if (adjusts) take_residuals<Bytes>();
    }

    /// A layer's shuffled values, and the unit there of each sample.
    struct Moved {
      const Real* values = nullptr;
      const Index* unit_of_sample = nullptr;

      [[nodiscard]] const Real* of(Index sample) const { return values + unit_of_sample[sample] * Lanes; }
    };

    /// Room for this thread, until it asks again.
    [[gnu::noinline]] static Real* room(Index size) {
      thread_local simd::Buffer<Real> numbers;
      if (std::ssize(numbers) < size) numbers.resize(size);
      return numbers.data();
    }

    template <int Bytes>
    [[nodiscard, gnu::always_inline]] Moved move(Index layer) const {
      Real* values = room(std::ssize(self->parts_[layer]));
      rearrange<Bytes, false>(layer, values);
      return {values, self->layering_->layers()[layer].unit_of_sample.data()};
    }

    /// How far along a cycle every lane has had a value, if that is soon; or else its length.
    static Index reach(const Real* values, const std::uint32_t* cycle, Index length) {
      const Index patience = length / (2 * Index{Lanes});
      Index farthest = 0;
      for (Index lane = 0; lane < Lanes && farthest < patience; ++lane) {
        Index i = 0;
        while (i < patience && std::isnan(values[Index{cycle[i]} * Lanes + lane])) ++i;
        farthest = std::max(farthest, i);
      }
      return farthest < patience ? farthest + 1 : length;
    }

    /// With gaps, it walks each cycle backwards, carrying in every lane the last value seen (a gap, being
    /// NaN, does not equal itself). The first lap only finds what the end of the cycle gets from its start.
    /// The samples' layer can take in the one `above` on the way, which saves a pass.
    template <int Bytes, bool Adds>
    [[gnu::always_inline]] void rearrange(Index layer, Real* to, const Moved above = {}) const {
      using Pack = simd::Pack<Real, Lanes, Bytes>;
      const Real* from = self->parts_[layer].data();
      if (!self->has_gaps_) {
        for (Index unit = 0; const Index donor : shuffle[layer].order) {
          const Pack value = Pack::load(from + donor * Lanes);
          (Adds ? value + Pack::load(above.of(unit)) : value).store(to + unit * Lanes);
          ++unit;
        }
        return;
      }
      constexpr Index ahead = 24;
      const bool is_beyond_cache = shuffle[layer].order.size() > 10'000;
      const std::uint32_t* units = shuffle[layer].cycles.units.data();
      for (Index start = 0; const Index end : shuffle[layer].cycles.ends) {
        Pack carried = Pack::zero();
        for (Index i =
                 (end - start < 4 * Index{Lanes} ? end : start + reach(from, units + start, end - start)) - 1;
             i >= start; --i) {
          const Pack own = Pack::load(from + Index{units[i]} * Lanes);
          carried = where_equal(own, own, own, carried);
        }
        for (Index i = end - 1; i >= start; --i) {
          if (is_beyond_cache && i >= ahead) {
            simd::prefetch(from + Index{units[i - ahead]} * Lanes);
            simd::prefetch(to + Index{units[i - ahead]} * Lanes);
          }
          const Index unit = units[i];
          const Pack own = Pack::load(from + unit * Lanes);
          const Pack value = Adds ? carried + Pack::load(above.of(unit)) : carried;
          where_equal(own, own, value, Pack::zero()).store(to + unit * Lanes);
          carried = where_equal(own, own, own, carried);
        }
        start = end;
      }
    }

    /// Adds `term` to a sample, in the lanes where it is observed.
    template <int Bytes>
    [[gnu::always_inline]] static void add(const simd::Pack<Real, Lanes, Bytes>& term, const Real* gaps,
                                           Real* to, Index sample) {
      using Pack = simd::Pack<Real, Lanes, Bytes>;
      const Pack own = gaps == nullptr ? term : Pack::load(gaps + sample * Lanes);
      where_equal(own, own, Pack::load(to + sample * Lanes) + term, Pack::zero()).store(to + sample * Lanes);
    }

    [[nodiscard]] const Real* gaps() const { return self->has_gaps_ ? self->parts_.back().data() : nullptr; }

    template <int Bytes>
    [[gnu::always_inline]] void add_layer(Index layer) const {
      using Pack = simd::Pack<Real, Lanes, Bytes>;
      const Moved moved = move<Bytes>(layer);
      const Real* marks = gaps();
      Real* to = out;
      for (Index sample = 0, end = self->layering_->sample_count(); sample < end; ++sample)
        add<Bytes>(Pack::load(moved.of(sample)), marks, to, sample);
    }

    template <int Bytes>
    [[gnu::always_inline]] void take_residuals() const {
      using Pack = simd::Pack<Real, Lanes, Bytes>;
      const Confounders& model = self->layering_->confounders();
      const Index samples = self->layering_->sample_count();
      Real* products = room(2 * model.columns() * Lanes);
      Real* coefficients = products + model.columns() * Lanes;
      std::fill(products, coefficients, Real{0});
      for (Index sample = 0; sample < samples; ++sample) {
        for (const auto [column, value] : model.terms(sample)) {
          Real* sum = &products[column * Lanes];
          (Pack::load(sum) + Pack::all(static_cast<Real>(value)) * Pack::load(out + sample * Lanes))
              .store(sum);
        }
      }
      for (Index row = 0; row < model.columns(); ++row) {
        Pack sum = Pack::zero();
        for (Index column = 0; column < model.columns(); ++column)
          sum += Pack::load(&self->solvers_[(row * model.columns() + column) * Lanes]) *
                 Pack::load(&products[column * Lanes]);
        sum.store(&coefficients[row * Lanes]);
      }
      for (Index sample = 0; sample < samples; ++sample) {
        Pack fitted = Pack::zero();
        for (const auto [column, value] : model.terms(sample))
          fitted += Pack::all(static_cast<Real>(-value)) * Pack::load(&coefficients[column * Lanes]);
        add<Bytes>(fitted, gaps(), out, sample);
      }
    }
  };

  const Layering* layering_;
  std::vector<simd::Buffer<Real>> parts_;  // For each layer, units x lanes.
  bool has_gaps_ = false;
  IndexLists
      observed_;  // For each series and lane, the places of its values, if they are shifted round gaps.
  simd::Buffer<Real> solvers_;
  Row norms_ = Row::Zero();
};

}  // namespace tmap::inline v0::detail
