#pragma once

#include <algorithm>
#include <limits>
#include <numbers>

#include <tmap/core/pack_math.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>

namespace tmap::inline v0::detail {

/// How many neighbours a row of weights amounts to.
enum class Breadth {
  perplexity,  ///< e to the entropy of the weights' shares.
  membership,  ///< 2 to the sum of the weights.
};

/// Bisects for the rate of decay of `lanes` samples at once.
struct DecayFit {
  static constexpr int lanes = 8;

  double* values;  ///< Neighbour by neighbour, a lane per sample: gaps of at most 1 in, and weights out.
  Index neighbours;
  Breadth breadth;
  double target;

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    using Pack = simd::Doubles<lanes, Bytes>;
    constexpr int halvings = 18;
    const Pack goal = simd::log(Pack::all(target));
    const Pack steepest = Pack::all(-40);  // Smaller weights would be subnormal, and slow, as floats.
    Pack log_rate = Pack::all(10);
    Pack step = Pack::all(10);
    for (int halving = 0; halving <= halvings; ++halving) {
      const Pack slope = Pack::zero() - simd::exp(log_rate);
      Pack total;
      Pack moment;
      for (Index j = 0; j < neighbours; ++j) {
        const Pack exponent = max(slope * Pack::load(values + j * lanes), steepest);
        const Pack weight = simd::exp(exponent);
        total += weight;
        moment += weight * exponent;
        if (halving == halvings) weight.store(values + j * lanes);
      }
      const Pack log_breadth = breadth == Breadth::perplexity ? simd::log(total) - moment / total
                                                              : total * Pack::all(std::numbers::ln2);
      log_rate = where_equal(max(log_breadth, goal), goal, log_rate - step, log_rate + step);
      step = step * Pack::all(0.5);
    }
  }
};

/// The weights exp(-rate * gap), at the rate for each row that brings its breadth nearest to `target`. A row
/// of `gaps` rises from 0: it says how much farther each neighbour is than the nearest.
inline RowMatrix affinities(RowMatrix gaps, Breadth breadth, double target, const Execution& execution) {
  constexpr Index lanes = DecayFit::lanes;
  const Index neighbours = gaps.cols();
  parallel_for(execution, "", block_count(gaps.rows(), lanes), [&](Index block) {
    const Index first = block * lanes;
    const Index count = std::min(lanes, gaps.rows() - first);
    RowMatrix values = RowMatrix::Zero(neighbours, lanes);
    for (Index lane = 0; lane < count; ++lane) {
      const double widest = gaps(first + lane, neighbours - 1);
      require(widest <= std::numeric_limits<double>::max(), "a distance", widest, "small enough to square");
      if (widest > 0) values.col(lane) = gaps.row(first + lane).transpose() / widest;
    }
    simd::run(DecayFit{values.data(), neighbours, breadth, target});
    gaps.middleRows(first, count) = values.leftCols(count).transpose();
  });
  return gaps;
}

}  // namespace tmap::inline v0::detail
