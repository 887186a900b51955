#pragma once

#include <array>
#include <concepts>

#include <tmap/core/huge_pages.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>
#include <tmap/stats/classic/term.hpp>

namespace tmap::inline v0::detail {

/// A number for each pair of some samples, and for each with itself, in square tiles.
template <std::floating_point Real>
class PairTiles {
 public:
  /// The numbers are not set yet.
  explicit PairTiles(Index samples) : tiling_{samples}, numbers_(Tiling::offset(tiling_.strips(), 0)) {
    prefer_huge_pages(numbers_.data(), numbers_.size());
  }

  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  [[nodiscard]] Real* tile(Index strip, Index column) { return &numbers_[Tiling::offset(strip, column)]; }
  [[nodiscard]] const Real* tile(Index strip, Index column) const {
    return numbers_.data() + Tiling::offset(strip, column);
  }

  /// Calls `visit(sample, first, count, place)` for each run of one strip's pairs: of `sample` with the
  /// `count` earlier samples from `first` on, stored from `place` on.
  template <std::invocable<Index, Index, Index, Index> Visitor>
  void for_each_run(Index strip, Visitor visit) const {
    for (Index column = 0; column <= strip; ++column)
      for (Index r = 0; r < tiling_.length(strip); ++r)
        visit(Tiling::start(strip) + r, Tiling::start(column), column == strip ? r : Tiling::side,
              Tiling::offset(strip, column) + r * Tiling::side);
  }

  [[nodiscard]] auto run(Index place, Index count) { return numbers_.segment(place, count); }
  [[nodiscard]] auto run(Index place, Index count) const { return numbers_.segment(place, count); }

 private:
  Tiling tiling_;
  Eigen::ArrayX<Real> numbers_;
};

/// Throws unless the variables are of the space's samples, in its order. A space that only numbers them fits
/// any.
inline void require_same_samples(const AnySpace& space, const Variables& variables) {
  require(variables.length() == space.size(), "the length of the variables", variables.length(),
          "the number of samples");
  const Names samples = space.samples();
  if (variables.samples().empty() || variables.samples() == samples ||
      samples == checked_names({}, space.size(), "sample"))
    return;
  throw InvalidArgument(
      "the variables and the distances have different samples, or another order; encode the metadata with "
      "the samples of the distances");
}

/// The distances among `samples`. `bytes_per_pair` is all that the caller will need, to hold to the memory
/// budget.
inline PairTiles<double> measure_pairs(const AnySpace& space, Ids samples, Index bytes_per_pair,
                                       const Execution& execution) {
  const Index bytes = std::ssize(samples) * std::ssize(samples) / 2 * bytes_per_pair;
  if (bytes > execution.memory_budget) {
    throw InvalidArgument(
        message("this test on ", samples.size(), " samples would take ", block_count(bytes, 1 << 20),
                " MiB, and the memory budget is ", execution.memory_budget >> 20,
                " MiB; raise it (--memory, or Execution::memory_budget), or take fewer samples"));
  }
  PairTiles<double> pairs(std::ssize(samples));
  const Tiling& tiling = pairs.tiling();
  parallel_for(execution, "", tiling.strips(), [&](Index task) {
    const Index strip = tiling.strips() - 1 - task;
    for (Index column = 0; column <= strip; ++column) {
      Eigen::Map<RowMatrix> tile(pairs.tile(strip, column), Tiling::side, Tiling::side);
      space.fill(tiling.part(samples, strip), tiling.part(samples, column),
                 tile.topLeftCorner(tiling.length(strip), tiling.length(column)));
    }
  });
  return pairs;
}

/// Sums over pairs, for a block of draws at once. Each lane is one draw, and each row is summed in order, so
/// the result is the same at any width.
class PairSummer {
 public:
  explicit PairSummer(Index samples) : pairs_(samples) {
    for (Index strip = 0; strip < pairs_.tiling().strips(); ++strip) {
      const Index first = pairs_.tiling().length(strip) == Tiling::side ? strip : 0;
      pairs_.run(Tiling::offset(strip, first), Tiling::offset(strip + 1, 0) - Tiling::offset(strip, first))
          .setZero();
    }
  }

  /// To be filled in, on and below the diagonal.
  [[nodiscard]] PairTiles<float>& pairs() { return pairs_; }

  /// Of each pair's number times its two values.
  [[nodiscard]] BlockScores products(const DrawBlock& values) const { return sum<false>(values, values); }
  /// Of the numbers of the pairs that have the same label, times the weight of either.
  [[nodiscard]] BlockScores within(const DrawBlock& labels, const DrawBlock& weights) const {
    return sum<true>(labels, weights);
  }

 private:
  using Row = Eigen::Array<float, 1, draws_per_block>;

  template <bool AreLabels>
  struct TileSum {
    const float* tile;
    Index rows;
    Index columns;
    const float* row_values;
    const float* row_weights;
    const float* column_values;
    float* out;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Pack = simd::Pack<float, draws_per_block, Bytes>;
      constexpr Index together = Bytes == 64 ? 4 : 1;  // As many rows as fit in registers.
      Pack total = Pack::zero();
      for (Index first = 0; first < rows; first += together) {
        std::array<Pack, together> own{};
        std::array<Pack, together> sums{};
#pragma GCC unroll 4
        for (Index r = 0; r < together; ++r) own[r] = Pack::load(row_values + (first + r) * draws_per_block);
        const float* numbers = tile + first * Tiling::side;
        for (Index c = 0; c < columns; ++c) {
          simd::prefetch(numbers + (first + together < Tiling::side ? together * (Tiling::side + c) : 0));
          const Pack other = Pack::load(column_values + c * draws_per_block);
#pragma GCC unroll 4
          for (Index r = 0; r < together; ++r) {
            const Pack number = Pack::all(numbers[r * Tiling::side + c]);
            if constexpr (AreLabels) {
              sums[r] = where_equal(own[r], other, sums[r] + number, sums[r]);
            } else {
              sums[r] += number * other;
            }
          }
        }
#pragma GCC unroll 4
        for (Index r = 0; r < together; ++r)
          total += sums[r] * Pack::load(row_weights + (first + r) * draws_per_block);
      }
      total.store(out);
    }
  };

  /// On cache lines, with rows of zeros after them for the last group of rows to read.
  static simd::Buffer<float> padded(const DrawBlock& block) {
    simd::Buffer<float> copy((block.rows() + 4) * draws_per_block);
    DrawBlock::Map(copy.data(), block.rows(), draws_per_block) = block;
    return copy;
  }

  template <bool AreLabels>
  [[nodiscard]] BlockScores sum(const DrawBlock& given_values, const DrawBlock& given_weights) const {
    const simd::Buffer<float> values = padded(given_values);
    const simd::Buffer<float> weights = padded(given_weights);
    const Tiling& tiling = pairs_.tiling();
    BlockScores total = BlockScores::Zero();
    Row part = Row::Zero();
    for (Index strip = 0; strip < tiling.strips(); ++strip) {
      const Index top = Tiling::start(strip) * draws_per_block;
      for (Index column = 0; column <= strip; ++column) {
        simd::run(TileSum<AreLabels>{pairs_.tile(strip, column), tiling.length(strip), tiling.length(column),
                                     &values[top], &weights[top],
                                     &values[Tiling::start(column) * draws_per_block], part.data()});
        total += part.cast<double>();
      }
    }
    return total;
  }

  PairTiles<float> pairs_;
};

}  // namespace tmap::inline v0::detail
