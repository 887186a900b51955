#pragma once

#include <memory>
#include <vector>

#include <tmap/stats/classic/column_test.hpp>
#include <tmap/stats/classic/pair_tiles.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Scores are the sum of squares that a term explains, as a quadratic form in the double-centred -D^2 / 2.
class Permanova final : public Statistic {
 public:
  Permanova(const AnySpace& space, Ids samples, const Execution& execution)
      : distances_(measure_pairs(space, samples, 12, execution)), gower_(std::ssize(samples)) {
    const auto count = static_cast<double>(samples.size());
    Eigen::ArrayXd means = Eigen::ArrayXd::Zero(std::ssize(samples));
    for_each_run([&](Index sample, Index first, const auto& run) {
      means[sample] += run.square().sum();
      means.segment(first, run.size()) += run.square();
    });
    total_ = means.sum() / (2 * count);
    means = means / count - total_ / count;  // Less half of the grand mean.
    const double scale = total_ > 0 ? count / total_ : 0;
    parallel_for(execution, "", distances_.tiling().strips(), [&](Index task) {
      distances_.for_each_run(distances_.tiling().strips() - 1 - task, [&](Index sample, Index first,
                                                                           Index length, Index place) {
        gower_.pairs().run(place, length) =
            (scale * (means[sample] + means.segment(first, length) - distances_.run(place, length).square()))
                .cast<float>();
        if (first + length == sample && length < Tiling::side)
          gower_.pairs().run(place + length, 1) = static_cast<float>(scale * means[sample]);
      });
    });
  }

  void observe(const Term& term, ColumnTest& test) const override {
    const Eigen::ArrayXd values = term.values;
    double sum = 0;
    for_each_run([&](Index sample, Index first, const auto& run) {
      const auto others = values.segment(first, run.size());
      if (term.is_factor()) {
        // Labels are whole, so this is 1 where they are the same and 0 elsewhere.
        sum += ((1 - (others - values[sample]).abs()).max(0) * run.square()).sum() /
               term.sizes[static_cast<Index>(values[sample])];
      } else {
        sum -= values[sample] * (others * run.square()).sum();
      }
    });
    const double explained = term.is_factor() ? total_ - sum : sum / values.square().sum();
    const auto degrees = static_cast<double>(term.degrees_of_freedom());
    test.statistic = explained / total_;
    test.pseudo_f =
        explained / degrees / ((total_ - explained) / (static_cast<double>(values.size()) - degrees - 1));
  }

  [[nodiscard]] BlockScores of_labels(const DrawBlock& labels, Index levels) const override {
    const DrawBlock inverse_sizes = label_counts(labels, levels).inverse();
    DrawBlock weights(labels.rows(), draws_per_block);
    for (Index sample = 0; sample < labels.rows(); ++sample)
      for (Index k = 0; k < draws_per_block; ++k)
        weights(sample, k) = inverse_sizes(static_cast<Index>(labels(sample, k)), k);
    return gower_.within(labels, weights);
  }

  [[nodiscard]] BlockScores of_measure(const DrawBlock& values) const override {
    return gower_.products(values);
  }
  [[nodiscard]] BlockScores of_level(const DrawBlock& values, double size) const override {
    return gower_.products(values) / size;
  }

 private:
  template <class Visitor>
  void for_each_run(Visitor visit) const {
    for (Index strip = 0; strip < distances_.tiling().strips(); ++strip)
      distances_.for_each_run(strip, [&](Index sample, Index first, Index length, Index place) {
        visit(sample, first, distances_.run(place, length));
      });
  }

  PairTiles<double> distances_;
  PairSummer gower_;
  double total_ = 0;
};

}  // namespace detail

/// PERMANOVA (Anderson 2001), as vegan's adonis2 gives it, for each measure and each text column behind
/// `variables`, one at a time and under their design. It keeps 12 bytes for each pair of samples.
inline std::vector<ColumnTest> permanova(const AnySpace& space, const Variables& variables,
                                         const TestOptions& options = {}, const Execution& execution = {}) {
  detail::require_same_samples(space, variables);
  const auto make = [&](Ids samples) {
    return std::make_unique<detail::Permanova>(space, samples, execution);
  };
  return detail::test_columns(variables, make, false, "PERMANOVA", options, execution);
}

}  // namespace tmap::inline v0
