#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/standard_scores.hpp>
#include <tmap/stats/whitening.hpp>

namespace tmap::inline v0::detail {

/// What all variables share in the association test.
class AssociationModel {
 public:
  /// The trend is on at most this many of the lens's axes.
  static constexpr int most_axes = 4;
  /// More permutations than this are counted for SAFE alone.
  static constexpr Index most_permutations = 100'000;
  using Axes = Eigen::Vector4d;

  /// What follows from which units are observed, whatever their values.
  struct Observed {
    Axes sums = Axes::Zero();                             ///< Of the axes.
    Eigen::Matrix4d whitening = Eigen::Matrix4d::Zero();  ///< Of their scatter.
    Eigen::ArrayXd total_weights{};                       ///< For each score.
    /// Each score's weight in the local statistic, for values whose squares sum to 1.
    Eigen::ArrayXd weights{};
    /// What the local statistic gains if regions explain all of the variance.
    double room = 0;
    /// The scores of each axis about its mean.
    Eigen::Matrix<double, Eigen::Dynamic, most_axes> axis_scores{};
  };

  AssociationModel(const ScoreModel& model, const Lens& given, Index permutations)
      : model_(&model),
        permutations_(std::min(permutations, most_permutations)),
        axes_(given.cols() > 2 ? most_axes : 2),
        lens_(model.unit_count() * axes_),
        nodes_of_score_(Eigen::ArrayXd::Zero(model.score_count())) {
    for (Index axis = 0; axis < std::min(given.cols(), axes_) && given.rows() == model.unit_count(); ++axis) {
      const Eigen::VectorXd centred =
          given.col(axis).array() - observed_mean(given.col(axis), first_indices(given.rows())).mean;
      const double reach = centred.cwiseAbs().maxCoeff();
      for (Index unit = 0; unit < given.rows() && reach > 0; ++unit)
        lens_[(axis / 2 * given.rows() + unit) * 2 + axis % 2] = static_cast<float>(centred[unit] / reach);
    }
    for (Index node = 0; node < model.node_count(); ++node) ++nodes_of_score_[model.score_of(node)];
    complete_ = observe({});
  }

  [[nodiscard]] const ScoreModel& scores() const { return *model_; }
  [[nodiscard]] Index permutations() const { return permutations_; }
  /// The axes in use, made even with one of zeros.
  [[nodiscard]] Index axes() const { return axes_; }
  /// Units x 2: the axes from `first` on, which is even. Each is about its mean, and within 1.
  [[nodiscard]] const float* pair_of_axes(Index first) const { return &lens_[first * model_->unit_count()]; }

  [[nodiscard]] Axes at(Index unit) const {
    Axes place = Axes::Zero();
    for (Index axis = 0; axis < axes_; ++axis)
      place[axis] = pair_of_axes(axis - axis % 2)[unit * 2 + axis % 2];
    return place;
  }

  /// For a variable with no gaps.
  [[nodiscard]] const Observed& complete() const { return complete_; }

  [[nodiscard]] Observed observe(const SparseValues& variable) const {
    const Eigen::VectorXd values = variable.to_dense(model_->unit_count());
    const auto count = static_cast<double>(values.size() - variable.gap_count());
    Observed found;
    Eigen::Matrix4d products = Eigen::Matrix4d::Zero();
    std::vector<SparseValues> axes(axes_);
    for (Index unit = 0; unit < values.size(); ++unit) {
      if (std::isnan(values[unit])) continue;
      const Axes place = at(unit);
      found.sums += place;
      products += place * place.transpose();
      for (Index axis = 0; axis < axes_; ++axis) axes[axis].add(unit, place[axis]);
    }
    const Axes means = found.sums / std::max(count, 1.0);
    const Eigen::Matrix4d scatter = products - means * found.sums.transpose();
    if (scatter.trace() > 1e-10 * products.trace()) found.whitening = whitening(scatter);

    const ScoreModel::Weights weights = model_->weights_of_observed(variable);
    const Eigen::ArrayXd precisions = score_precisions(weights, count);
    // As many independent samples as would give the score its variance. Larger neighbourhoods see more.
    const Eigen::ArrayXd sizes = (precisions > 0).select(weights.sums.square() / weights.squares, 0);
    const Eigen::ArrayXd say = nodes_of_score_ * sizes.sqrt();
    found.total_weights = weights.sums;
    found.weights = say * precisions;
    found.room = (say * (sizes - 1)).sum();
    found.axis_scores.setZero(model_->score_count(), most_axes);
    for (Index axis = 0; axis < axes_; ++axis)
      found.axis_scores.col(axis) = model_->scores(axes[axis]) - means[axis] * weights.sums;
    return found;
  }

 private:
  const ScoreModel* model_;
  Index permutations_;
  Index axes_;
  simd::Buffer<float> lens_;
  Eigen::ArrayXd nodes_of_score_;
  Observed complete_;
};

}  // namespace tmap::inline v0::detail
