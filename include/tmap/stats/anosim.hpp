#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tmap/stats/classic/column_test.hpp>
#include <tmap/stats/classic/pair_tiles.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Each pair holds how far its rank is below the mean rank, as a share of all pairs.
class Anosim final : public Statistic {
 public:
  Anosim(const AnySpace& space, Ids samples, const Execution& execution)
      : ranks_(measure_pairs(space, samples, 28, execution)),
        summer_(std::ssize(samples)),
        pairs_(pairs_among(static_cast<double>(samples.size()))) {
    std::vector<std::pair<double, Index>> rising;
    rising.reserve(static_cast<std::size_t>(pairs_));
    for_each_run([&](Index /*sample*/, Index /*first*/, Index length, Index place) {
      for (const double distance : ranks_.run(place, length)) rising.emplace_back(distance, place++);
    });
    sort_in_parallel(rising, execution);
    for (auto tie = rising.begin(); tie != rising.end();) {
      // Counts give many equal distances, which dividing by the depth leaves equal only to rounding.
      const auto end = std::find_if(tie, rising.end(),
                                    [&](const auto& pair) { return pair.first > tie->first * (1 + 1e-12); });
      const double below_mean =
          0.5 - static_cast<double>((tie - rising.begin()) + (end - rising.begin())) / (2 * pairs_);
      for (; tie != end; ++tie) ranks_.run(tie->second, 1) = below_mean;
    }
    for_each_run([&](Index /*sample*/, Index /*first*/, Index length, Index place) {
      summer_.pairs().run(place, length) = ranks_.run(place, length).cast<float>();
    });
  }

  void observe(const Term& term, ColumnTest& test) const override {
    double sum = 0;
    for_each_run([&](Index sample, Index first, Index length, Index place) {
      sum += (term.values.segment(first, length).array() == term.values[sample])
                 .select(ranks_.run(place, length), 0)
                 .sum();
    });
    double within = 0;
    for (const double size : term.sizes) within += pairs_among(size);
    test.statistic = r(sum, within);
  }

  [[nodiscard]] BlockScores of_labels(const DrawBlock& labels, Index levels) const override {
    const BlockScores within =
        label_counts(labels, levels).cast<double>().unaryExpr(&pairs_among).colwise().sum();
    return summer_.within(labels, DrawBlock::Ones(labels.rows(), draws_per_block))
        .binaryExpr(within, [&](double sum, double pairs) { return r(sum, pairs); });
  }

  [[nodiscard]] BlockScores of_measure(const DrawBlock& values) const override {
    return summer_.products(values);
  }
  [[nodiscard]] BlockScores of_level(const DrawBlock& values, double /*size*/) const override {
    return summer_.products(values);
  }

 private:
  static double pairs_among(double count) { return count * (count - 1) / 2; }

  /// From the sum over the `within` pairs that share a label.
  [[nodiscard]] double r(double sum, double within) const {
    return within > 0 && within < pairs_ ? 2 * sum * pairs_ / (within * (pairs_ - within)) : 0;
  }

  /// Halves at the median until there is a part for each thread.
  static void sort_in_parallel(std::span<std::pair<double, Index>> items, const Execution& execution) {
    constexpr auto distance = &std::pair<double, Index>::first;
    const auto part = [&](Index i, Index parts) {
      const Index first = i * std::ssize(items) / parts;
      return items.subspan(first, (i + 1) * std::ssize(items) / parts - first);
    };
    Index parts = 1;
    for (; parts < thread_count(execution) && std::ssize(items) > 1000 * parts; parts *= 2) {
      parallel_for(execution, "", parts, [&](Index i) {
        const auto whole = part(i, parts);
        std::ranges::nth_element(whole, whole.begin() + std::ssize(part(2 * i, 2 * parts)), {}, distance);
      });
    }
    parallel_for(execution, "", parts, [&](Index i) { std::ranges::sort(part(i, parts), {}, distance); });
  }

  template <class Visitor>
  void for_each_run(Visitor visit) const {
    for (Index strip = 0; strip < ranks_.tiling().strips(); ++strip) ranks_.for_each_run(strip, visit);
  }

  PairTiles<double> ranks_;
  PairSummer summer_;
  double pairs_;
};

}  // namespace detail

/// ANOSIM (Clarke 1993), for each text column behind `variables`, under their design. A measure gets a row of
/// `missing`. It needs 28 bytes for each pair of samples.
inline std::vector<ColumnTest> anosim(const AnySpace& space, const Variables& variables,
                                      const TestOptions& options = {}, const Execution& execution = {}) {
  detail::require_same_samples(space, variables);
  const auto make = [&](Ids samples) { return std::make_unique<detail::Anosim>(space, samples, execution); };
  return detail::test_columns(variables, make, true, "ANOSIM", options, execution);
}

}  // namespace tmap::inline v0
