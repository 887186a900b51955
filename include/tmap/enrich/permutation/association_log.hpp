#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/standard_scores.hpp>
#include <tmap/stats/confounders.hpp>

namespace tmap::inline v0::detail {

/// The two statistics of the association test, observed and then under each permutation.
struct AssociationStatistics {
  Eigen::ArrayXd local;  ///< A weighted sum over nodes of the squared standardised score.
  Eigen::ArrayXd trend;  ///< R^2 on the lens.
  /// Estimates of the shares of the variance that are due to each.
  double local_share = 0;
  double trend_share = 0;
};

/// What all variables share in the association test.
struct AssociationModel {
  /// The trend is on at most this many of the lens's axes.
  static constexpr int most_axes = 4;
  /// More permutations than this are counted for SAFE alone.
  static constexpr Index most_permutations = 100'000;
  using Axes = Eigen::Vector4d;

  const ScoreModel* scores;
  StandardScores standard;
  Index permutations;
  /// The axes in use, made even with one of zeros.
  Index axes;
  /// Samples x `most_axes`, each about its mean and within 1.
  simd::Buffer<float> lens;
  Eigen::ArrayXd nodes_of_score;
  std::vector<StandardScores::Weights> complete;  ///< For a variable with no gaps,
  Eigen::Matrix4d complete_products;              ///< and the sums of products of the axes.
  Axes complete_sums;
  Eigen::Matrix4d complete_precision;

  AssociationModel(const ScoreModel& model, const Lens& given, Index all_permutations)
      : scores(&model),
        standard(model),
        permutations(std::min(all_permutations, most_permutations)),
        axes(given.cols() > 2 ? most_axes : 2),
        lens(model.unit_count() * most_axes),
        nodes_of_score(Eigen::ArrayXd::Zero(model.score_count())),
        complete_products(Eigen::Matrix4d::Zero()),
        complete_sums(Axes::Zero()) {
    for (Index axis = 0;
         axis < std::min<Index>(given.cols(), most_axes) && given.rows() == model.unit_count(); ++axis) {
      const StandardScores::Centred centred(given.col(axis));
      const double reach = centred.values.cwiseAbs().maxCoeff();
      for (Index unit = 0; unit < given.rows() && reach > 0; ++unit)
        lens[unit * most_axes + axis] = static_cast<float>(centred.values[unit] / reach);
    }
    for (Index unit = 0; unit < model.unit_count(); ++unit) {
      complete_sums += at(unit);
      complete_products += at(unit) * at(unit).transpose();
    }
    complete_precision = precision(complete_products, complete_sums, static_cast<double>(model.unit_count()));
    for (Index node = 0; node < model.node_count(); ++node) ++nodes_of_score[model.score_of(node)];
    const Eigen::VectorXd zeros = Eigen::VectorXd::Zero(model.unit_count());
    for (Index score = 0; score < model.score_count(); ++score)
      complete.push_back(standard.weigh(score, zeros));
  }

  [[nodiscard]] Axes at(Index unit) const {
    return Eigen::Vector4f::Map(&lens[unit * most_axes]).cast<double>();
  }

  /// The inverse of the axes' scatter.
  static Eigen::Matrix4d precision(const Eigen::Matrix4d& products, const Axes& sums, double count) {
    const Eigen::Matrix4d scatter = products - sums * sums.transpose() / std::max(count, 1.0);
    return scatter.trace() > 1e-10 * products.trace() ? Eigen::Matrix4d(pseudo_inverse(scatter))
                                                      : Eigen::Matrix4d::Zero();
  }
};

/// Where a counter notes what it sees of one variable under each permutation.
class AssociationLog {
 public:
  AssociationLog() = default;

  /// `values` are those that the counter shuffles.
  AssociationLog(const AssociationModel& model, const Eigen::VectorXd& values)
      : centres(model.scores->score_count()),
        weights(centres.size()),
        entries_(1 + model.axes, model.permutations) {
    const StandardScores::Centred variable(values);
    const bool has_gaps = variable.count < static_cast<double>(values.size());
    Eigen::Matrix4d products = model.complete_products;
    Axes sums = model.complete_sums;
    Axes projection = Axes::Zero();
    for (Index unit = 0; unit < values.size(); ++unit) {
      if (!std::isnan(values[unit])) {
        projection += variable.values[unit] * model.at(unit);
        continue;
      }
      sums -= model.at(unit);
      products -= model.at(unit) * model.at(unit).transpose();
    }
    const Eigen::Matrix4d precision =
        has_gaps ? AssociationModel::precision(products, sums, variable.count) : model.complete_precision;
    lens_centre_ = variable.mean * sums;
    if (variable.squares > 0) lens_precision_ = precision / variable.squares;
    trend_ = projection.dot(lens_precision_ * projection);

    for (Index score = 0; score < centres.size(); ++score) {
      const StandardScores::Weights found =
          has_gaps ? model.standard.weigh(score, values) : model.complete[score];
      centres[score] = variable.mean * found.sum;
      const double inverse_variance = found.precision(variable);
      // As many independent samples as would give the score its variance. Larger neighbourhoods see more.
      const double size = inverse_variance > 0 ? found.sum * found.sum / found.squares : 0;
      const double say = model.nodes_of_score[score] * std::sqrt(size);
      weights[score] = say * inverse_variance;
      room_ += say * (size - 1);
    }
    const Axes slopes = precision * projection;
    Eigen::VectorXd filled = values.array().isNaN().select(0.0, variable.values);
    local_ = (model.scores->scores(filled).square() * weights).sum();
    for (Index unit = 0; unit < values.size(); ++unit)
      if (!std::isnan(values[unit])) filled[unit] -= slopes.dot(model.at(unit) - sums / variable.count);
    local_past_trend_ = (model.scores->scores(filled).square() * weights).sum();
  }

  /// The local statistic is the sum of `weights` x (score - `centres`)^2.
  Eigen::ArrayXd centres;
  Eigen::ArrayXd weights;

  /// For a permutation's local statistic, and then the sum of the values times each axis. Null past the last
  /// that is kept.
  [[nodiscard]] float* entry(Index permutation) {
    return permutation < entries_.cols() ? &entries_(0, permutation) : nullptr;
  }

  [[nodiscard]] AssociationStatistics statistics() const {
    const Index count = entries_.cols();
    AssociationStatistics found{Eigen::ArrayXd(count + 1), Eigen::ArrayXd(count + 1)};
    found.local[0] = local_;
    found.trend[0] = trend_;
    found.local.tail(count) = entries_.row(0).cast<double>().array().max(0);
    if (entries_.rows() == 3) {
      add_trends<2>(found.trend);
    } else {
      add_trends<AssociationModel::most_axes>(found.trend);
    }
    // Beyond chance, a region's score varies in proportion to its size times the share that its samples have
    // in common.
    const double by_chance = found.trend.tail(count).mean();
    if (by_chance < 1) found.trend_share = std::max(0.0, (trend_ - by_chance) / (1 - by_chance));
    if (room_ > 0)
      found.local_share =
          std::clamp((local_past_trend_ - (1 - trend_) * found.local.tail(count).mean()) / room_, 0.0,
                     std::max(0.0, 1 - found.trend_share));
    return found;
  }

 private:
  using Axes = AssociationModel::Axes;

  template <int Count>
  void add_trends(Eigen::ArrayXd& trends) const {
    const Eigen::Matrix<double, Count, Count> precision = lens_precision_.topLeftCorner<Count, Count>();
    for (Index i = 0; i < entries_.cols(); ++i) {
      const Eigen::Vector<double, Count> projection =
          entries_.block<Count, 1>(1, i).template cast<double>() - lens_centre_.head<Count>();
      trends[i + 1] = std::max(0.0, projection.dot(precision * projection));
    }
  }

  Eigen::MatrixXf entries_;
  Axes lens_centre_ = Axes::Zero();
  Eigen::Matrix4d lens_precision_ = Eigen::Matrix4d::Zero();
  double trend_ = 0;
  double local_ = 0;
  double local_past_trend_ = 0;
  double room_ = 0;
};

}  // namespace tmap::inline v0::detail
