#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/permutation/score_model.hpp>
#include <tmap/stats/split_variable.hpp>

namespace tmap::inline v0::detail {

/// For each score, the range of permuted scores that tie with the observed one.
struct TieBounds {
  Eigen::ArrayXd lower;
  Eigen::ArrayXd upper;
};

/// A variable moved so that its median is 0, and scaled by a power of two to lie within -1 and 1. Neither
/// changes how two scores compare; together they let single precision serve whatever the variable's units.
///
/// A missing value stays in place, so it adds the same to every permuted score and can count as 0.
class CentredVariable {
 public:
  CentredVariable() = default;

  CentredVariable(const Layering& layering, Eigen::VectorXd values) : values_(std::move(values)) {
    if (layering.is_plain()) {
      centre();
      parts_ = {values_};
    } else {
      split(layering);
    }
  }

  /// Missing values are still NaN.
  [[nodiscard]] const Eigen::VectorXd& values() const { return values_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  [[nodiscard]] Index non_zeros() const { return non_zeros_; }
  [[nodiscard]] bool is_non_negative() const { return is_non_negative_; }
  /// Whether outliers would drown the other values in single precision.
  [[nodiscard]] bool needs_double() const { return needs_double_; }

  /// The observed scores, widened by all that `roundings` operations on `Real` can do to a score that equals
  /// one of them. That error is relative to the sum of the terms' sizes: the score, plus twice what cancels.
  template <class Real>
  [[nodiscard]] TieBounds tie_bounds(const ScoreModel& model, Index roundings) const {
    const double observed_error =
        1e-13 + static_cast<double>(model.roundings()) * std::numeric_limits<double>::epsilon();
    constexpr double input_error = 4 * std::numeric_limits<double>::epsilon();
    const double error =
        observed_error + static_cast<double>(roundings + 3) * std::numeric_limits<Real>::epsilon() / 2;
    const Eigen::ArrayXd scores = model.scores(values_.array().isNaN().select(0.0, values_));
    const Eigen::ArrayXd slack =
        error * scores.abs() + (2 * error * cancelling_ + input_error * offset_) * model.total_weights();
    return {scores - slack, scores + slack};
  }

 private:
  void centre() {
    std::vector<double> present = observed(values_);
    has_gaps_ = std::ssize(present) < values_.size();
    if (present.empty()) return;
    const double median = middle(present) / 2;  // Everything is halved, so that no difference overflows.
    for (double& value : present) value = value / 2 - median;
    std::erase(present, 0.0);
    non_zeros_ = std::ssize(present);
    if (present.empty()) {
      values_.array() *= 0;
      return;
    }

    const auto [lowest, highest] = std::ranges::minmax(present);
    for (double& value : present) value = std::abs(value);
    const double largest = std::max(highest, -lowest);
    const double both_ways = std::max(0.0, std::min(highest, -lowest));
    const double typical = middle(present);
    needs_double_ =
        largest > 1e4 * typical || both_ways > 30 * typical || largest > 1e25 * std::ranges::min(present);
    is_non_negative_ = lowest > 0;

    const double scale = std::ldexp(1.0, std::min(1000, -std::ilogb(largest) - 1));
    values_ = (values_.array() / 2 - median) * scale;
    cancelling_ = both_ways * scale;
    offset_ = std::abs(median) * scale;
  }

  /// Under a design, each value is a sum of parts that may cancel.
  void split(const Layering& layering) {
    centre();
    SplitVariable found(layering, values_);
    values_ = std::move(found.values);
    parts_ = std::move(found.parts);
    has_gaps_ = values_.hasNaN();
    is_non_negative_ = false;
    cancelling_ = 0;
    for (const Eigen::VectorXd& part : parts_) cancelling_ += SplitVariable::largest(part);
    needs_double_ = needs_double_ || layering.confounders().columns() > 0 || cancelling_ < 1e-3;
  }

  /// The lower median, which is one of the values.
  static double middle(std::vector<double>& values) {
    const auto place = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, place);
    return *place;
  }

  Eigen::VectorXd values_;
  Parts parts_;
  Index non_zeros_ = 0;
  double cancelling_ = 0;  // The most that one unit can cancel of others.
  double offset_ = 0;      // The size of the median, whose last digit the inputs were rounded to.
  bool has_gaps_ = false;
  bool is_non_negative_ = true;
  bool needs_double_ = false;
};

}  // namespace tmap::inline v0::detail
