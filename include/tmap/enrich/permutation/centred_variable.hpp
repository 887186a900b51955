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

  /// `keeps_places` is for a variable that must move together with others.
  CentredVariable(const ScoreModel& model, const Layering& layering, SparseValues cells, bool keeps_places)
      : cells_(std::move(cells)),
        length_(model.unit_count()),
        is_packed_(packs(layering, cells_, keeps_places)) {
    centre();
    if (!layering.is_plain()) {
      split(layering);
    } else if (has_gaps_) {
      parts_ = {cells_.to_dense(length_)};
    }
    scores_ = model.scores(cells_);
  }

  /// Whether such a variable `is_packed`.
  static bool packs(const Layering& layering, const SparseValues& cells, bool keeps_places) {
    return layering.is_free() && !keeps_places && cells.gap_count() == 0;
  }

  /// Missing values are still NaN.
  [[nodiscard]] const SparseValues& cells() const { return cells_; }
  [[nodiscard]] const Eigen::ArrayXd& scores() const { return scores_; }
  /// Empty unless there are gaps or a design. Then it is these that are shuffled.
  [[nodiscard]] const Parts& parts() const { return parts_; }

  /// Under a free shuffle, the values that are not 0 start side by side in the first places, and the rest
  /// need not be followed. All such variables then land on the same few units.
  [[nodiscard]] bool is_packed() const { return is_packed_; }
  /// The place from which its `k`th cell is shuffled.
  [[nodiscard]] Index place(Index k) const { return is_packed_ ? k : cells_.rows[k]; }
  /// Past these first places there are only zeros.
  [[nodiscard]] Index places() const { return is_packed_ ? cells_.size() : length_; }

  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  [[nodiscard]] bool is_non_negative() const { return is_non_negative_; }
  /// Whether outliers would drown the other values in single precision.
  [[nodiscard]] bool needs_double() const { return needs_double_; }

  /// The observed scores, widened by all that `roundings` operations on `Real` can do to a score that equals
  /// one of them. That error is relative to the sum of the terms' sizes: the score, plus twice what cancels.
  template <class Real>
  [[nodiscard]] TieBounds tie_bounds(const ScoreModel& model, Index roundings) const {
    const double observed_error =
        1e-13 + static_cast<double>(model.longest_score()) * std::numeric_limits<double>::epsilon();
    constexpr double input_error = 4 * std::numeric_limits<double>::epsilon();
    const double error =
        observed_error + static_cast<double>(roundings + 3) * std::numeric_limits<Real>::epsilon() / 2;
    const Eigen::ArrayXd slack = error * scores_.abs() + (2 * error * cancelling_ + input_error * offset_) *
                                                             model.weights_of_all().sums;
    return {scores_ - slack, scores_ + slack};
  }

 private:
  void centre() {
    has_gaps_ = cells_.gap_count() > 0;
    const double median = lower_median() / 2;  // Everything is halved, so that no difference overflows.
    if (median == 0) {
      for (double& value : cells_.values) value /= 2;
    } else {
      cells_ = SparseValues(cells_.to_dense(length_).array() / 2 - median);
    }

    double lowest = 0;
    double highest = 0;
    for (const double value : cells_.values) {
      lowest = value < lowest ? value : lowest;
      highest = value > highest ? value : highest;
    }
    const double largest = std::max(highest, -lowest);
    if (largest == 0) return;
    const double both_ways = std::min(highest, -lowest);
    const Index present = cells_.size() - cells_.gap_count();
    const auto below = [&](double size) {
      return std::ranges::count_if(cells_.values, [&](double value) { return std::abs(value) < size; });
    };
    needs_double_ =
        2 * below(std::max(largest / 1e4, both_ways / 30)) >= present || below(largest / 1e25) > 0;
    is_non_negative_ = lowest == 0;

    const double scale = std::ldexp(1.0, std::min(1000, -std::ilogb(largest) - 1));
    for (double& value : cells_.values) value *= scale;
    cancelling_ = both_ways * scale;
    offset_ = std::abs(median) * scale;
  }

  /// Under a design, each value is a sum of parts that may cancel.
  void split(const Layering& layering) {
    SplitVariable found(layering, cells_.to_dense(length_));
    cells_ = SparseValues(found.values);
    parts_ = std::move(found.parts);
    has_gaps_ = found.values.hasNaN();
    is_non_negative_ = false;
    cancelling_ = 0;
    for (const Eigen::VectorXd& part : parts_) cancelling_ += SplitVariable::largest(part);
    needs_double_ = needs_double_ || layering.confounders().columns() > 0 || cancelling_ < 1e-3;
  }

  /// One of the observed values, or 0 if there are none.
  [[nodiscard]] double lower_median() const {
    const Index zeros = length_ - cells_.size();
    const Index negatives = std::ranges::count_if(cells_.values, [](double value) { return value < 0; });
    const Index observed_count = length_ - cells_.gap_count();
    Index rank = (observed_count - 1) / 2;
    if (observed_count == 0 || (rank >= negatives && rank < negatives + zeros)) return 0;
    if (rank >= negatives) rank -= zeros;
    std::vector<double> present = observed(Eigen::VectorXd::Map(cells_.values.data(), cells_.size()));
    std::ranges::nth_element(present, present.begin() + rank);
    return present[rank];
  }

  SparseValues cells_;
  Index length_ = 0;
  Parts parts_;
  Eigen::ArrayXd scores_;
  double cancelling_ = 0;  // The most that one unit can cancel of others.
  double offset_ = 0;      // The size of the median, whose last digit the inputs were rounded to.
  bool has_gaps_ = false;
  bool is_packed_ = false;
  bool is_non_negative_ = true;
  bool needs_double_ = false;
};

}  // namespace tmap::inline v0::detail
