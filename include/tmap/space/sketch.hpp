#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/data/transforms.hpp>

namespace tmap::inline v0::detail {

/// A few numbers for each sample that bound its Euclidean distances from both sides: the features that vary
/// most, and the length of the rest. Most pairs are then known to be far apart, or close, without being
/// measured. The bounds allow for rounding, so a search finds just what measuring every pair would.
class Sketch {
 public:
  /// Samples are screened in square blocks with this side.
  static constexpr Index side = 64;

  /// One of the sketch's numbers in each of up to `side` samples.
  using Line = std::array<float, side>;
  /// All of them.
  using Panel = std::span<const Line>;

  /// Some samples, cut into panels.
  struct Panels {
    simd::Buffer<Line> lines;
    Index size = 0;  ///< Of each.

    [[nodiscard]] Panel operator[](Index panel) const { return Panel(lines).subspan(panel * size, size); }
  };

  /// For each column of a block, a bit for each row.
  using Marks = std::array<std::uint64_t, side>;

  /// For each column, a distance in the form that `screen` takes.
  struct Limits {
    std::array<float, side> outer{};
    std::array<float, side> inner{};
  };

  struct Verdict {
    Marks maybe;   ///< The pairs that may lie within their limit,
    Marks surely;  ///< and those of them that do.
  };

  explicit Sketch(const Table& table)
      : points_(table.sample_count(), std::min(most_features, table.feature_count()) + 1) {
    const Index size = points_.cols();
    const FeatureMoments moments = feature_moments(table);
    std::vector<Index> leaders = first_indices(table.feature_count());
    std::ranges::sort(leaders, {}, [&](Index j) { return std::pair(-moments.deviations[j], j); });
    leaders.resize(size - 1);
    std::vector<Index> slots(table.feature_count(), size - 1);
    Point origin = Point::Zero(size);
    for (Index slot = 0; slot < std::ssize(leaders); ++slot) {
      slots[leaders[slot]] = slot;
      origin[slot] = moments.means[leaders[slot]];
    }
    const auto point_of = [&](Index sample) {
      Point point = -origin;
      double rest = 0;
      table.for_each_cell(sample, [&](Index j, double value) {
        point[slots[j]] += value;
        rest += slots[j] == size - 1 ? value * value : 0;
      });
      point[size - 1] = std::sqrt(rest);
      return point;
    };
    // No sample is further from the mean than all of them together.
    const double reach =
        std::sqrt(static_cast<double>(table.sample_count()) * moments.deviations.square().sum()) +
        moments.means.matrix().norm();
    scale_ = reach > 1e-100 && reach < 1e100 ? 1 / reach : 0;
    for (Index sample = 0; sample < table.sample_count(); ++sample) {
      points_.row(sample) = (point_of(sample) * scale_).cast<float>();
      rounding_ = std::max(rounding_, 3e-7 * points_.row(sample).matrix().norm());
    }
  }

  [[nodiscard]] Panels panels(Ids samples) const {
    const Index size = points_.cols();
    Panels all{simd::Buffer<Line>(block_count(std::ssize(samples), side) * size), size};
    for (Index i = 0; i < std::ssize(samples); ++i) {
      constexpr Index ahead = 8;
      const float* later = &points_(samples[std::min(i + ahead, std::ssize(samples) - 1)], 0);
      for (Index k = 0; k < size; k += 16) simd::prefetch(later + k);
      const float* point = &points_(samples[i], 0);
      Line* lines = &all.lines[i / side * size];
      for (Index k = 0; k < size; ++k) lines[k][i % side] = point[k];
    }
    return all;
  }

  void set_limit(Limits& limits, Index column, double distance) const {
    constexpr double margin = 1e-5;
    const double scaled = std::min(10.0, distance * scale_);  // No two points are as far apart.
    const double outer = scaled * (1 + margin) + rounding_;
    const double inner = scaled * (1 - margin) - rounding_;
    limits.outer.at(column) = static_cast<float>(outer * outer);
    limits.inner.at(column) = inner > 0 ? static_cast<float>(inner * inner) : -1;
  }

  /// Of the first `row_count` rows and `column_count` columns.
  static Verdict screen(Panel rows, Index row_count, Panel columns, Index column_count,
                        const Limits& limits) {
    Verdict verdict{};
    for (Index first = 0; first < row_count; first += half) {
      HalfMarks maybe;   // NOLINT(*-member-init): written before it is read
      HalfMarks surely;  // NOLINT(*-member-init)
      simd::run(Screen{rows, first, std::min(row_count, first + half), columns, &limits, &maybe, &surely});
      for (Index c = 0; c < column_count; ++c) {
        verdict.maybe[c] |= std::uint64_t{maybe[c]} << first;
        verdict.surely[c] |= std::uint64_t{surely[c]} << first;
      }
    }
    return verdict;
  }

 private:
  static constexpr Index most_features = 47;
  using Point = Eigen::Array<double, 1, Eigen::Dynamic, Eigen::RowMajor, 1, most_features + 1>;
  static constexpr Index half = 32;
  using HalfMarks = std::array<std::uint32_t, side>;

  struct Screen {
    Panel rows;
    Index first;
    Index last;
    Panel columns;
    const Limits* limits;
    HalfMarks* maybe;
    HalfMarks* surely;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      constexpr int lanes = Bytes == 64 ? 64 : Bytes / 2;
      using Pack = simd::Pack<float, lanes, Bytes>;
      using Bits = simd::Pack<std::uint32_t, lanes, Bytes>;
      for (Index c = 0; c < side; c += lanes) {
        Bits within_outer = Bits::zero();
        Bits within_inner = Bits::zero();
        for (Index r = last - 1; r >= first; --r) {
          Pack sum = Pack::zero();
          for (Index k = 0; k < std::ssize(rows) - 1; ++k) {
            const Pack gap = Pack::load(&columns[k][c]) - Pack::all(rows[k][r]);
            sum += gap * gap;
          }
          const Pack least = Pack::load(&columns.back()[c]) - Pack::all(rows.back()[r]);
          const Pack most = Pack::load(&columns.back()[c]) + Pack::all(rows.back()[r]);
          within_outer += within_outer;
          within_outer.count_at_least(Pack::load(&limits->outer[c]), sum + least * least);
          within_inner += within_inner;
          within_inner.count_at_least(Pack::load(&limits->inner[c]), sum + most * most);
        }
        within_outer.store(&(*maybe)[c]);
        within_inner.store(&(*surely)[c]);
      }
    }
  };

  Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> points_;
  double scale_ = 0;         // Of the points, which lie within 1. With 0, they settle nothing.
  double rounding_ = 1e-15;  // The most that single precision changes a distance between them.
};

/// Whether so many pairs of a block are marked that it is quicker to measure it whole.
inline bool are_many(const Sketch::Marks& marks, Index pairs) {
  Index count = 0;
  for (const std::uint64_t column : marks)
    for (std::uint64_t left = column; left != 0; left &= left - 1) ++count;
  return 8 * count > pairs;
}

template <std::invocable<Index> Visitor>
void for_each_mark(std::uint64_t marks, Visitor visit) {
  for (; marks != 0; marks &= marks - 1) visit(Index{std::countr_zero(marks)});
}

}  // namespace tmap::inline v0::detail
