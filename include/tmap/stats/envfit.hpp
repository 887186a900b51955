#pragma once

#include <memory>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/stats/classic/column_test.hpp>
#include <tmap/stats/whitening.hpp>

namespace tmap::inline v0 {

namespace detail {

class Envfit final : public Statistic {
 public:
  Envfit(const Lens& ordination, Ids samples)
      : axes_(ordination(samples, Eigen::seqN(0, ordination.cols()))) {
    axes_.rowwise() -= axes_.colwise().mean().eval();
    if (const double norm = axes_.norm(); norm > 0) axes_ /= norm;
    precision_ = pseudo_inverse(axes_.transpose().lazyProduct(axes_));
  }

  void observe(const Term& term, ColumnTest& test) const override {
    if (!term.is_factor()) {
      const Eigen::VectorXd sums = axes_.transpose().lazyProduct(term.values);
      test.statistic = sums.dot(precision_.lazyProduct(sums)) / term.values.squaredNorm();
      return;
    }
    test.statistic = of_labels(term.values.cast<float>().array().replicate<1, draws_per_block>(),
                               std::ssize(term.sizes))[0];
  }

  [[nodiscard]] BlockScores of_labels(const DrawBlock& labels, Index levels) const override {
    const Sums sizes = label_counts(labels, levels).cast<double>().max(1);
    BlockScores explained = BlockScores::Zero();
    for (const auto& axis : axes_.colwise()) {
      Sums sums = Sums::Zero(levels, draws_per_block);
      for (Index sample = 0; sample < labels.rows(); ++sample) {
        const double coordinate = axis[sample];
        for (Index k = 0; k < draws_per_block; ++k)
          sums(static_cast<int>(labels(sample, k)), k) += coordinate;
      }
      explained += (sums.square() / sizes).colwise().sum();
    }
    return explained;
  }

  [[nodiscard]] BlockScores of_measure(const DrawBlock& values) const override {
    const Sums sums = projections(values);
    return (precision_.lazyProduct(sums.matrix()).array() * sums).colwise().sum();
  }

  [[nodiscard]] BlockScores of_level(const DrawBlock& values, double size) const override {
    return projections(values).square().colwise().sum() / size;
  }

 private:
  using Sums = Eigen::Array<double, Eigen::Dynamic, draws_per_block, Eigen::RowMajor>;

  /// Axes x draws.
  [[nodiscard]] Sums projections(const DrawBlock& values) const {
    Sums sums(axes_.cols(), draws_per_block);
    for (Index axis = 0; axis < axes_.cols(); ++axis) {
      Eigen::Array<float, 1, draws_per_block> sum = Eigen::Array<float, 1, draws_per_block>::Zero();
      for (Index sample = 0; sample < values.rows(); ++sample)
        sum += static_cast<float>(axes_(sample, axis)) * values.row(sample);
      sums.row(axis) = sum.cast<double>();
    }
    return sums;
  }

  Eigen::MatrixXd axes_;  // About their means, with squares that add up to 1.
  Eigen::MatrixXd precision_;
};

}  // namespace detail

/// vegan's envfit, for each measure and each text column behind `variables`, under their design. The
/// statistic is R^2: of a measure on the axes of `ordination`, or of those axes on a column's levels.
inline std::vector<ColumnTest> envfit(const Lens& ordination, const Variables& variables,
                                      const TestOptions& options = {}, const Execution& execution = {}) {
  detail::require(ordination.rows() == variables.length() && ordination.cols() > 0 && ordination.allFinite(),
                  "the ordination", detail::message(ordination.rows(), " x ", ordination.cols()),
                  "finite, with a row for each sample");
  const auto make = [&](Ids samples) { return std::make_unique<detail::Envfit>(ordination, samples); };
  return detail::test_columns(variables, make, false, "envfit", options, execution);
}

}  // namespace tmap::inline v0
