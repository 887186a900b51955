#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/variables.hpp>
#include <tmap/stats/whitening.hpp>

namespace tmap::inline v0::detail {

inline void require_length(const DesignColumn& column, Index samples) {
  require(column.values.size() == samples, "the length of " + quote(column.name), column.values.size(),
          "the number of samples");
}

/// A confounder's levels; or, for a measure, up to twelve bands with about as many samples in each. `among`
/// confounders share out the samples.
inline DesignColumn in_bands(const DesignColumn& column, Index among) {
  if (column.is_categorical) return column;
  const double bands = std::clamp(
      std::floor(std::pow(static_cast<double>(column.values.size()) / 12, 1 / static_cast<double>(among))),
      1.0, 12.0);
  std::vector<double> rising = observed(column.values);
  std::ranges::sort(rising);
  const auto band = [&](double value) {
    const auto below = static_cast<double>(std::ranges::lower_bound(rising, value) - rising.begin());
    return std::isnan(value) ? missing : std::floor(bands * below / static_cast<double>(rising.size()));
  };
  return {column.name, column.values.unaryExpr(band)};
}

/// The model matrix of a regression on a design's confounders and strata. A measure has a line for each of
/// its bands, so its effect may curve. A sample has a few terms for each confounder, however many levels
/// there are.
class Confounders {
 public:
  struct Term {
    Index column;
    double value;
  };

  Confounders() = default;

  Confounders(Index samples, const Design& design) {
    if (design.confounders.empty()) return;
    terms_.assign(samples, {{0, 1}});
    columns_ = 1;
    for (const DesignColumn& column : design.confounders) {
      const DesignColumn bands = in_bands(column, std::ssize(design.confounders));
      add(bands);
      if (!column.is_categorical) add(bands, column.values);
    }
    if (design.strata)
      add({design.strata->name, design.strata->values.array().isNaN().select(-1.0, design.strata->values)});
    constexpr Index most = 500;
    if (columns_ <= most && columns_ < samples) return;
    throw InvalidArgument(message("the design ", quote(design.description()), " has ", columns_ - 1,
                                  " levels and measures to adjust for, but there must be under ",
                                  std::min(most, samples - 1), "; adjust for fewer columns, or join levels"));
  }

  [[nodiscard]] Index columns() const { return columns_; }
  /// Empty if the sample lacks a confounder.
  [[nodiscard]] std::span<const Term> terms(Index sample) const { return terms_[sample]; }

  /// Takes the products of the columns with a variable to its coefficients, over the samples where it is not
  /// NaN.
  [[nodiscard]] Eigen::MatrixXd solver(const Eigen::VectorXd& values) const {
    Eigen::MatrixXd products = Eigen::MatrixXd::Zero(columns_, columns_);
    for (Index sample = 0; sample < values.size(); ++sample) {
      if (std::isnan(values[sample])) continue;
      for (const Term& a : terms_[sample])
        for (const Term& b : terms_[sample]) products(a.column, b.column) += a.value * b.value;
    }
    return pseudo_inverse(products);
  }

 private:
  /// A column for each level, which holds 1, or else `measure` about its mean and within 1.
  void add(const DesignColumn& column, Eigen::VectorXd measure = {}) {
    require_length(column, std::ssize(terms_));
    if (measure.size() > 0) {
      measure.array() -= observed_mean(measure, first_indices(measure.size())).mean;
      measure /= std::max(measure.array().isNaN().select(0.0, measure.array().abs()).maxCoeff(),
                          std::numeric_limits<double>::min());
    }
    std::map<double, Index> levels;
    for (Index sample = 0; sample < std::ssize(terms_); ++sample) {
      if (std::isnan(column.values[sample])) terms_[sample].clear();
      if (terms_[sample].empty()) continue;
      const Index level = levels.try_emplace(column.values[sample], std::ssize(levels)).first->second;
      terms_[sample].push_back({columns_ + level, measure.size() > 0 ? measure[sample] : 1});
    }
    columns_ += std::ssize(levels);
  }

  std::vector<std::vector<Term>> terms_;
  Index columns_ = 0;
};

}  // namespace tmap::inline v0::detail
