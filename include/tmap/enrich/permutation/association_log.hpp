#pragma once

#include <algorithm>
#include <span>

#include <tmap/enrich/permutation/association_model.hpp>
#include <tmap/enrich/permutation/centred_variable.hpp>

namespace tmap::inline v0::detail {

/// The two statistics of the association test, observed and then under each permutation.
struct AssociationStatistics {
  Eigen::ArrayXf local;  ///< A weighted sum over nodes of the squared standardised score.
  Eigen::ArrayXf trend;  ///< R^2 on the lens.
  /// Estimates of the shares of the variance that are due to each.
  double local_share = 0;
  double trend_share = 0;
};

/// Where a counter notes what it sees of one variable under each permutation.
class AssociationLog {
 public:
  /// The numbers that one log keeps.
  static Index size(const AssociationModel& model) { return (1 + model.axes()) * model.permutations(); }

  AssociationLog() = default;

  /// `entries` is room for `size(model)` numbers.
  AssociationLog(const AssociationModel& model, const CentredVariable& variable, float* entries)
      : entries_(entries), permutations_(model.permutations()), axes_(model.axes()) {
    if (variable.has_gaps()) {
      observe(model, variable, model.observe(variable.cells()));
    } else {
      observe(model, variable, model.complete());
    }
  }

  /// The local statistic is the sum of `weights` x (score - `centres`)^2.
  Eigen::ArrayXd centres;
  Eigen::ArrayXd weights;

  /// A number for each permutation that is kept. Series 0 is the local statistic, and the others are the sums
  /// of the values times each axis.
  [[nodiscard]] std::span<float> series(Index number) const {
    return {entries_ + number * permutations_, static_cast<std::size_t>(permutations_)};
  }

  [[nodiscard]] AssociationStatistics statistics() const {
    const auto logged = [&](Index number) {
      return Eigen::ArrayXf::Map(series(number).data(), permutations_);
    };
    AssociationStatistics found{Eigen::ArrayXf(permutations_ + 1), Eigen::ArrayXf::Zero(permutations_ + 1)};
    auto locals = found.local.tail(permutations_);
    auto trends = found.trend.tail(permutations_);
    found.local[0] = static_cast<float>(local_);
    found.trend[0] = static_cast<float>(trend_);
    locals = logged(0).max(0);
    const auto term = [&](Index direction, Index axis) {
      return static_cast<float>(whitening_(direction, axis)) *
             (logged(1 + axis) - static_cast<float>(lens_centre_[axis]));
    };
    for (Index i = 0; i < axes_; ++i) {
      if (axes_ == 2) {
        trends += (term(i, 0) + term(i, 1)).square();
      } else {
        trends += (term(i, 0) + term(i, 1) + term(i, 2) + term(i, 3)).square();
      }
    }
    // Beyond chance, a region's score varies in proportion to its size times the share that its samples have
    // in common.
    const double by_chance = trends.mean();
    if (by_chance < 1) found.trend_share = std::max(0.0, (trend_ - by_chance) / (1 - by_chance));
    if (room_ > 0)
      found.local_share = std::clamp((local_past_trend_ - (1 - trend_) * locals.mean()) / room_, 0.0,
                                     std::max(0.0, 1 - found.trend_share));
    return found;
  }

 private:
  using Axes = AssociationModel::Axes;

  void observe(const AssociationModel& model, const CentredVariable& variable,
               const AssociationModel::Observed& observed) {
    const SparseValues& cells = variable.cells();
    const Moments moments(cells, model.scores().unit_count());
    lens_centre_ = moments.mean * observed.sums;
    Axes projection = -lens_centre_;
    for (Index k = 0; k < cells.size(); ++k)
      if (!std::isnan(cells.values[k])) projection += cells.values[k] * model.at(cells.rows[k]);
    whitening_ = observed.whitening * std::sqrt(moments.inverse_squares());
    trend_ = (whitening_ * projection).squaredNorm();

    centres = moments.mean * observed.total_weights;
    weights = observed.weights * moments.inverse_squares();
    room_ = moments.squares > 0 ? observed.room : 0;
    const Axes slopes = observed.whitening.transpose() * (observed.whitening * projection);
    const Eigen::ArrayXd excess = variable.scores() - centres;
    local_ = (excess.square() * weights).sum();
    local_past_trend_ =
        ((excess - observed.axis_scores.lazyProduct(slopes).array()).square() * weights).sum();
  }

  float* entries_ = nullptr;
  Index permutations_ = 0;
  Index axes_ = 0;
  Axes lens_centre_ = Axes::Zero();
  Eigen::Matrix4d whitening_ = Eigen::Matrix4d::Zero();  // R^2 is the squared length of this times the sums.
  double trend_ = 0;
  double local_ = 0;
  double local_past_trend_ = 0;
  double room_ = 0;
};

}  // namespace tmap::inline v0::detail
