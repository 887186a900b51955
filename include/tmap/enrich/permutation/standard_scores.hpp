#pragma once

#include <cmath>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

/// The exact mean and variance of each score when a variable's observed values are shuffled freely.
/// Standardised by them, scores have no ceiling, as p-values do.
namespace tmap::inline v0::detail {

/// Of a variable's observed values.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< About the mean.

  Moments(const SparseValues& variable, Index length) {
    RunningMean running;
    for (const double value : variable.values) running.add(value);
    if (running.count == 0) {
      count = static_cast<double>(length - variable.size());
      return;
    }
    const auto zeros = static_cast<double>(length - variable.size());
    count = static_cast<double>(running.count) + zeros;
    mean = running.mean() * (static_cast<double>(running.count) / count);
    squares = zeros * mean * mean;
    for (const double value : variable.values)
      squares += std::isnan(value) ? 0 : (value - mean) * (value - mean);
  }

  /// 0 for a constant.
  [[nodiscard]] double inverse_squares() const { return squares > 0 ? 1 / squares : 0; }
};

/// 1 / the variance of each score, for `count` values whose squares sum to 1; 0 where no shuffle can change
/// it.
inline Eigen::ArrayXd score_precisions(const ScoreModel::Weights& weights, double count) {
  const Eigen::ArrayXd spreads = weights.squares - weights.sums.square() / count;
  return (spreads > 1e-12 * weights.squares).select((count - 1) / spreads, 0);
}

inline Eigen::ArrayXd standard_scores(const ScoreModel& model, const SparseValues& variable) {
  const Moments moments(variable, model.unit_count());
  const ScoreModel::Weights weights = model.weights_of_observed(variable);
  return (model.scores(variable) - moments.mean * weights.sums) *
         (score_precisions(weights, moments.count) * moments.inverse_squares()).sqrt();
}

}  // namespace tmap::inline v0::detail
