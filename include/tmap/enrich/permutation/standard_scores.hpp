#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

namespace tmap::inline v0::detail {

/// The exact mean and variance of each score when a variable's observed values are shuffled freely.
/// Standardised by them, scores have no ceiling, as p-values do.
class StandardScores {
 public:
  /// A variable about its mean, with its gaps still NaN.
  struct Centred {
    Eigen::VectorXd values;
    double mean;
    double count;
    double squares;

    explicit Centred(Eigen::VectorXd raw) : values(std::move(raw)) {
      RunningMean running;
      for (const double value : values) running.add(value);
      mean = running.count == 0 ? 0 : running.mean();
      count = static_cast<double>(running.count);
      values.array() -= mean;
      squares = values.array().isNaN().select(0.0, values.array().square()).sum();
    }
  };

  /// Of one score's weights on the observed units.
  struct Weights {
    double sum = 0;
    double squares = 0;
    double score = 0;  ///< Of the centred variable.

    /// 1 / the variance of the score; 0 where no shuffle can change it.
    [[nodiscard]] double precision(const Centred& variable) const {
      const double spread = squares - sum * sum / variable.count;
      return spread > 1e-12 * squares && variable.squares > 0
                 ? (variable.count - 1) / (spread * variable.squares)
                 : 0;
    }
  };

  explicit StandardScores(const ScoreModel& model) : weights_(model.score_count()) {
    std::vector<double> sums(model.unit_count());
    for (Index score = 0; score < model.score_count(); ++score) {
      for (const Index node : model.neighbourhoods()[score]) {
        for (const Index unit : model.members()[node]) {
          if (sums[unit] == 0) weights_[score].emplace_back(unit, 0);
          sums[unit] += model.weight(node);
        }
      }
      for (auto& [unit, weight] : weights_[score]) weight = std::exchange(sums[unit], 0);
    }
  }

  [[nodiscard]] Weights weigh(Index score, const Eigen::VectorXd& values) const {
    Weights found;
    for (const auto& [unit, weight] : weights_[score]) {
      if (std::isnan(values[unit])) continue;
      found.sum += weight;
      found.squares += weight * weight;
      found.score += weight * values[unit];
    }
    return found;
  }

  [[nodiscard]] double at(Index score, const Centred& variable) const {
    const Weights found = weigh(score, variable.values);
    return found.score * std::sqrt(found.precision(variable));
  }

 private:
  std::vector<std::vector<std::pair<Index, double>>> weights_;  // For each score, what each unit adds to it.
};

}  // namespace tmap::inline v0::detail
