#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <tmap/core/huge_pages.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/filter/ordination.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0::detail {

/// The double-centred matrix of -D^2 / 2, as something to multiply by.
///
/// Half of the squared distances are kept, 4 n^2 bytes, as far as the memory budget goes. The rest are
/// computed again for each product, with the same result.
class GowerMatrix {
 public:
  GowerMatrix(AnySpace space, const Execution& execution)
      : space_(std::move(space)), tiling_{space_.size()}, samples_(first_indices(space_.size())) {
    while (kept_strips_ < tiling_.strips() &&
           Tiling::offset(kept_strips_ + 1, 0) <= execution.memory_budget / Index{sizeof(double)}) {
      ++kept_strips_;
    }
    kept_.resize(Tiling::offset(kept_strips_, 0));
    prefer_huge_pages(kept_.data(), kept_.size());

    std::vector<double> sums(tiling_.strips());
    parallel_for(execution, "distances", tiling_.strips(), [&](Index task) {
      const Index strip = tiling_.strips() - 1 - task;
      Eigen::VectorXd spare(strip < kept_strips_ ? 0 : Tiling::side * Tiling::side);
      for (Index column = 0; column <= strip; ++column) {
        execution.stop_if_cancelled();
        double* memory = strip < kept_strips_ ? &kept_[Tiling::offset(strip, column)] : spare.data();
        sums[strip] += compute(strip, column, memory).sum();
      }
    });
    trace_ = std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(space_.size());
  }

  /// The sum of all eigenvalues.
  [[nodiscard]] double trace() const { return trace_; }

  [[nodiscard]] Eigen::MatrixXd times(const Eigen::MatrixXd& vectors, const Execution& execution) const {
    RowMatrix input = RowMatrix::Zero(vectors.rows(), block_count(vectors.cols(), lanes) * lanes);
    input.leftCols(vectors.cols()) = centred(vectors);

    // Strips are dealt to a fixed number of shares, so the order of additions does not depend on threads.
    constexpr Index most_shares = 32;
    std::vector<RowMatrix> shares(std::min(most_shares, tiling_.strips()));
    constexpr Index fewest_strips_for_threads = 12;  // Fewer take less time than starting one.
    const bool is_small = tiling_.strips() < fewest_strips_for_threads && kept_strips_ == tiling_.strips();
    parallel_for(is_small ? execution.nested() : execution, "", std::ssize(shares), [&](Index share) {
      shares[share].setZero(input.rows(), input.cols());
      for (Index strip = tiling_.strips() - 1 - share; strip >= 0; strip -= std::ssize(shares))
        add_strip(strip, input, shares[share], execution);
    });
    for (Index share = 1; share < std::ssize(shares); ++share) shares[0] += shares[share];
    return -0.5 * centred(shares[0].leftCols(vectors.cols()));
  }

 private:
  static constexpr int lanes = 4;

  /// Adds a tile, and its mirror image, times `lanes` vectors.
  struct TileProduct {
    const double* tile;
    Index rows;
    Index columns;
    Index stride;  // Between two samples' entries in the arrays below.
    const double* row_input;
    const double* column_input;
    double* row_output;
    double* column_output;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      constexpr int group = 4;
      Index r = 0;
      for (; r + group <= rows; r += group) add_rows<Bytes, group>(r);
      for (; r < rows; ++r) add_rows<Bytes, 1>(r);
    }

    template <int Bytes, int Count>
    [[gnu::always_inline]] void add_rows(Index first) const {
      using Pack = simd::Pack<double, lanes, Bytes>;
      const TileProduct self = *this;  // Stores to the output cannot alias a local.
      const Index last = rows * columns - 1;
      std::array<Pack, Count> inputs{};
      std::array<Pack, Count> sums{};
#pragma GCC unroll 4
      for (Index i = 0; i < Count; ++i) inputs[i] = Pack::load(row_input + (first + i) * stride);
      for (Index c = 0; c < self.columns; ++c) {
        // The processor does not foresee several short rows read side by side.
        simd::prefetch(self.tile + std::min((first + Count) * self.columns + c * Count, last));
        const Pack input = Pack::load(self.column_input + c * self.stride);
        Pack output = Pack::load(self.column_output + c * self.stride);
#pragma GCC unroll 4
        for (Index i = 0; i < Count; ++i) {
          const Pack entry = Pack::all(self.tile[(first + i) * self.columns + c]);
          sums[i] += entry * input;
          output += entry * inputs[i];
        }
        output.store(self.column_output + c * self.stride);
      }
#pragma GCC unroll 4
      for (Index i = 0; i < Count; ++i) {
        double* output = row_output + (first + i) * stride;
        (Pack::load(output) + sums[i]).store(output);
      }
    }
  };

  /// Squared distances. Those on the diagonal's tiles are halved, since each tile is also used mirrored.
  Eigen::Map<RowMatrix> compute(Index strip, Index column, double* memory) const {
    Eigen::Map<RowMatrix> tile(memory, tiling_.length(strip), tiling_.length(column));
    space_.fill(tiling_.part(samples_, strip), tiling_.part(samples_, column), tile);
    tile.array() = tile.array().square() * (strip == column ? 0.5 : 1.0);
    return tile;
  }

  void add_strip(Index strip, const RowMatrix& input, RowMatrix& output, const Execution& execution) const {
    Eigen::VectorXd spare(strip < kept_strips_ ? 0 : Tiling::side * Tiling::side);
    for (Index column = 0; column <= strip; ++column) {
      execution.stop_if_cancelled();
      const double* tile = strip < kept_strips_ ? &kept_.coeffRef(Tiling::offset(strip, column))
                                                : compute(strip, column, spare.data()).data();
      for (Index lane = 0; lane < input.cols(); lane += lanes) {
        const Index row_start = Tiling::start(strip) * input.cols() + lane;
        const Index column_start = Tiling::start(column) * input.cols() + lane;
        simd::run(TileProduct{tile, tiling_.length(strip), tiling_.length(column), input.cols(),
                              input.data() + row_start, input.data() + column_start,
                              output.data() + row_start, output.data() + column_start});
      }
    }
  }

  AnySpace space_;
  Tiling tiling_;
  std::vector<Index> samples_;
  Index kept_strips_ = 0;
  Eigen::VectorXd kept_;
  double trace_ = 0;
};

}  // namespace tmap::inline v0::detail
