#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <tmap/stats/split_variable.hpp>

namespace tmap::inline v0::detail {

/// A column to test, on the samples where it is observed.
struct Term {
  std::string name;
  std::vector<Index> samples{};
  /// One for each of `samples`: labels from 0, or a measure about its mean and within 1.
  Eigen::VectorXd values{};
  /// How many samples have each label. Empty for a measure.
  std::vector<double> sizes{};

  Term(const Variables& variables, Index variable, const Confounders& confounders)
      : name(variables.column(variable)) {
    const DesignColumn* factor = variables.factor(variable);
    const Eigen::VectorXd all = factor == nullptr ? variables.values(variable) : factor->values;
    for (Index sample = 0; sample < all.size(); ++sample)
      if (!std::isnan(all[sample]) && (confounders.columns() == 0 || !confounders.terms(sample).empty()))
        samples.push_back(sample);
    values = all(samples);
    if (factor == nullptr) {
      values.array() -= observed_mean(all, samples).mean;
      if (const double largest = SplitVariable::largest(values); largest > 0) values /= largest;
      return;
    }
    std::map<double, double> labels;
    for (double& value : values) {
      value = labels.try_emplace(value, static_cast<double>(labels.size())).first->second;
      sizes.resize(labels.size());
      ++sizes[static_cast<Index>(value)];
    }
  }

  [[nodiscard]] bool is_factor() const { return !sizes.empty(); }
  [[nodiscard]] Index degrees_of_freedom() const { return is_factor() ? std::ssize(sizes) - 1 : 1; }
  /// It varies, and leaves something to compare with.
  [[nodiscard]] bool is_testable() const {
    return std::ssize(samples) > degrees_of_freedom() + 1 && values.maxCoeff() > values.minCoeff();
  }
};

/// The classic tests take this many shuffles side by side.
inline constexpr int draws_per_block = 32;

/// Samples x draws.
using DrawBlock = Eigen::Array<float, Eigen::Dynamic, draws_per_block, Eigen::RowMajor>;
using BlockScores = Eigen::Array<double, 1, draws_per_block>;

/// A term under a null. Where labels only change places, they are drawn as they are. Otherwise a factor is a
/// 0/1 variable for each level, and like a measure each is split into the design's parts.
class ShuffledTerm {
 public:
  ShuffledTerm(const Term& term, const Layering& layering) : term_(&term), length_(layering.sample_count()) {
    if (term.is_factor() && layering.confounders().columns() == 0) {
      const SplitVariable labels(layering, spread(term.values));
      const auto moves = [](const Eigen::VectorXd& part) { return SplitVariable::largest(part) > 0; };
      are_labels_ =
          layering.layers().size() == 1 || (layering.layers().size() == 2 && !moves(labels.parts.back()));
      if (are_labels_) {
        fixed_ = term.values - labels.values(term.samples);
        vectors_.emplace_back(layering, std::array{&labels.parts});
        return;
      }
    }
    for (Index level = 0; level < std::max<Index>(1, std::ssize(term.sizes)); ++level) {
      const SplitVariable split(
          layering, spread(term.is_factor()
                               ? (term.values.array() == static_cast<double>(level)).cast<double>().matrix()
                               : term.values));
      vectors_.emplace_back(layering, std::array{&split.parts});
    }
  }

  [[nodiscard]] bool are_labels() const { return are_labels_; }
  [[nodiscard]] Index vector_count() const { return std::ssize(vectors_); }

  /// A column for each shuffle. Further columns are left as they are.
  void draw(Index vector, std::span<const Shuffle> shuffles, DrawBlock& block) const {
    Eigen::VectorXd drawn(length_);
    Eigen::MatrixXf columns(block.rows(), shuffles.size());
    for (Index k = 0; k < std::ssize(shuffles); ++k) {
      vectors_[vector].draw(shuffles[k], drawn.data());
      float* to = columns.col(k).data();
      if (are_labels_) {
        for (const double* fixed = fixed_.data(); const Index sample : term_->samples)
          *to++ = static_cast<float>(static_cast<int>(drawn[sample] + *fixed++ + 0.25));
      } else {
        for (const Index sample : term_->samples) *to++ = static_cast<float>(drawn[sample]);
      }
    }
    block.leftCols(columns.cols()) = columns.array();
  }

 private:
  [[nodiscard]] Eigen::VectorXd spread(const Eigen::VectorXd& values) const {
    Eigen::VectorXd all = Eigen::VectorXd::Constant(length_, missing);
    all(term_->samples) = values;
    return all;
  }

  const Term* term_;
  Index length_;
  bool are_labels_ = false;
  Eigen::VectorXd
      fixed_;  // What splitting left out of the labels. With it, a draw is whole but for rounding.
  std::vector<LayeredValues<double, 1>> vectors_;
};

/// Levels x draws: how many samples have each label.
inline DrawBlock label_counts(const DrawBlock& labels, Index levels) {
  DrawBlock counts = DrawBlock::Zero(levels, draws_per_block);
  for (Index sample = 0; sample < labels.rows(); ++sample)
    for (Index k = 0; k < draws_per_block; ++k) ++counts(static_cast<Index>(labels(sample, k)), k);
  return counts;
}

}  // namespace tmap::inline v0::detail
