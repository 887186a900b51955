#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <vector>

#include <Eigen/Eigenvalues>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/design.hpp>

namespace tmap::inline v0::detail {

inline void require_length(const DesignColumn& column, Index samples) {
  require(column.values.size() == samples, "the length of " + quote(column.name), column.values.size(),
          "the number of samples");
}

/// The inverse of a symmetric matrix, on the directions in which it is clearly positive.
inline Eigen::MatrixXd pseudo_inverse(const Eigen::MatrixXd& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  const Eigen::ArrayXd values = solver.eigenvalues();
  const Eigen::VectorXd inverses = (values > 1e-10 * values.maxCoeff()).select(values.inverse(), 0);
  return Eigen::MatrixXd(solver.eigenvectors() * inverses.asDiagonal())
      .lazyProduct(solver.eigenvectors().transpose());
}

/// The model matrix of a regression on a design's confounders and strata. Each sample has a term for the
/// intercept and one for each of those, however many levels it has.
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
    for (const DesignColumn& column : design.confounders) add(column);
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
  void add(const DesignColumn& column) {
    require_length(column, std::ssize(terms_));
    const Eigen::ArrayXd filled = column.values.array().isNaN().select(0.0, column.values);
    const double mean = filled.sum() / static_cast<double>((!column.values.array().isNaN()).count());
    const double reach = column.values.array().isNaN().select(0.0, filled - mean).abs().maxCoeff();
    std::map<double, Index> levels;
    for (Index sample = 0; sample < std::ssize(terms_); ++sample) {
      const double value = column.values[sample];
      if (std::isnan(value)) terms_[sample].clear();
      if (terms_[sample].empty()) continue;
      const Index level =
          levels.try_emplace(column.is_categorical ? value : 0, std::ssize(levels)).first->second;
      terms_[sample].push_back(
          {columns_ + level, column.is_categorical || reach == 0 ? 1 : (value - mean) / reach});
    }
    columns_ += std::ssize(levels);
  }

  std::vector<std::vector<Term>> terms_;
  Index columns_ = 0;
};

}  // namespace tmap::inline v0::detail
