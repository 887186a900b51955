#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

namespace detail {

inline void gather_tile(const RowMatrix& all, Ids rows, Ids columns, Tile& tile) {
  for (Index r = 0; r < std::ssize(rows); ++r) {
    const double* from = all.row(rows[r]).data();
    for (double* to = tile.row(r).data(); const Index column : columns) *to++ = from[column];
  }
}

}  // namespace detail

/// Distances that were computed elsewhere. It is a `Space`; copies share their memory.
class DistanceMatrix {
 public:
  /// Mirror entries may differ by this share of the largest distance, as they do after rounding to single
  /// precision. They are averaged.
  static constexpr double rounding = 1e-6;

  /// Refuses, naming the pair, entries that are negative or not finite, asymmetry, and a non-zero diagonal.
  explicit DistanceMatrix(RowMatrix distances, Names samples = {}) {
    if (distances.rows() != distances.cols()) {
      throw InvalidArgument(detail::message("a distance matrix must be square, but this one is ",
                                            distances.rows(), " x ", distances.cols()));
    }
    samples = detail::checked_names(std::move(samples), distances.rows(), "sample");
    symmetrize(distances, samples);
    data_ = std::make_shared<const Data>(Data{std::move(distances), std::move(samples)});
  }

  [[nodiscard]] Index size() const { return data_->distances.rows(); }
  [[nodiscard]] const Names& samples() const { return data_->samples; }
  [[nodiscard]] const RowMatrix& matrix() const { return data_->distances; }

  void fill(Ids rows, Ids columns, Tile tile) const {
    detail::gather_tile(data_->distances, rows, columns, tile);
  }

 private:
  struct Data {
    RowMatrix distances;
    Names samples;
  };

  static void symmetrize(RowMatrix& distances, const Names& samples) {
    const auto refuse = [&](Index i, Index j, const auto&... reason) {
      throw InvalidArgument(detail::message("the distance from ", detail::quote(samples[i]), " to ",
                                            detail::quote(samples[j]), " is ", distances(i, j), reason...));
    };
    double largest = 0;
    for (Index i = 0; i < distances.rows(); ++i) {
      for (Index j = 0; j < distances.rows(); ++j) {
        if (!std::isfinite(distances(i, j))) refuse(i, j, ", but must be a finite number");
        largest = std::max(largest, distances(i, j));
      }
    }
    const double tolerance = rounding * largest;
    const auto mirror = [&](Index i, Index j) {
      if (distances(i, j) < -tolerance) refuse(i, j, ", but cannot be negative; compute the distances again");
      if (std::abs(distances(i, j) - distances(j, i)) > tolerance)
        refuse(i, j, " but ", distances(j, i), " the other way; the matrix must be symmetric");
      distances(i, j) = distances(j, i) = std::max(0.0, std::midpoint(distances(i, j), distances(j, i)));
    };
    constexpr Index strip = 16;  // Rows that go together, so that a column's cache lines are used whole.
    for (Index top = 0; top < distances.rows(); top += strip) {
      for (Index j = top; j < distances.rows(); ++j)
        for (Index i = top; i < std::min(j, top + strip); ++i) mirror(i, j);
    }
    for (Index i = 0; i < distances.rows(); ++i) {
      if (std::abs(distances(i, i)) > tolerance)
        refuse(i, i, ", but must be 0; give distances, not similarities");
      distances(i, i) = 0;
    }
  }

  std::shared_ptr<const Data> data_;
};

/// The distances among the given samples, in the given order.
inline DistanceMatrix select_samples(const DistanceMatrix& distances, Ids samples) {
  for (const Index sample : samples)
    detail::require(sample >= 0 && sample < distances.size(), "a sample", sample, "a row of the matrix");
  RowMatrix selected(std::ssize(samples), std::ssize(samples));
  distances.fill(samples, samples, selected);
  return DistanceMatrix(std::move(selected), detail::pick(distances.samples(), samples));
}

}  // namespace tmap::inline v0
