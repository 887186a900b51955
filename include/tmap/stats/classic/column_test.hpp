#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/stats/classic/term.hpp>

namespace tmap::inline v0 {

struct TestOptions {
  /// If a small study's values have no more different arrangements than this, each is taken once, and p is
  /// exact.
  Index permutations = 999;
  std::uint64_t seed = 0;
};

/// The test of one measure or one text column, on the samples where it is observed. What cannot be tested is
/// `missing`.
struct ColumnTest {
  std::string name;
  Index samples = 0;
  /// R^2, or ANOSIM's R. It is of the column alone; only p allows for the design.
  double statistic = missing;
  double pseudo_f = missing;  ///< PERMANOVA's.
  double p = missing;
  std::string null{};
};

namespace detail {

/// A classic statistic on some of the samples. Scores need only rise with the evidence.
class Statistic {  // NOLINT(*-special-member-functions): only ever held by pointer
 public:
  virtual ~Statistic() = default;
  /// Fills in the statistic, in double precision.
  virtual void observe(const Term& term, ColumnTest& test) const = 0;
  [[nodiscard]] virtual BlockScores of_labels(const DrawBlock& labels, Index levels) const = 0;
  [[nodiscard]] virtual BlockScores of_measure(const DrawBlock& values) const = 0;
  /// One level's share of a factor's score, from what stands for its 0/1 variable.
  [[nodiscard]] virtual BlockScores of_level(const DrawBlock& values, double size) const = 0;
};

using MakeStatistic = std::function<std::unique_ptr<Statistic>(Ids samples)>;

/// The share of `scores` that reach `observed`, but for the rounding of single precision.
inline double share_reaching(const Eigen::ArrayXd& scores, double observed) {
  const double rounding = 1e-5 * (std::abs(observed) + scores.abs().mean());
  return static_cast<double>((scores >= observed - rounding).count()) / static_cast<double>(scores.size());
}

/// Tests columns that are observed on the same samples, and so share their statistic and their shuffles.
class SharedTest {
 public:
  SharedTest(const Statistic& statistic, const Layering& layering, const TestOptions& options)
      : statistic_(&statistic), layering_(&layering), options_(options) {}

  [[nodiscard]] std::vector<double> p_values(const std::vector<Term>& terms, std::string_view stage,
                                             const Execution& execution) const {
    std::vector<double> p(terms.size());
    std::vector<std::unique_ptr<ShuffledTerm>> shuffled(terms.size());
    parallel_for(execution, "", std::ssize(terms), [&](Index i) {
      p[i] = exact_p(terms[i]);
      if (std::isnan(p[i])) shuffled[i] = std::make_unique<ShuffledTerm>(terms[i], *layering_);
    });
    const Index draws = options_.permutations + 1;  // The first leaves the values where they are.
    const bool has_gaps = std::ssize(terms[0].samples) < layering_->sample_count();
    Eigen::ArrayXXd scores(draws, terms.size());
    parallel_for(execution, stage, block_count(draws, draws_per_block), [&](Index task) {
      const Index first = task * draws_per_block;
      std::vector<Shuffle> shuffles;
      for (Index i = first; i < std::min(draws, first + draws_per_block); ++i)
        shuffles.push_back(i == 0 ? layering_->identity() : layering_->draw(options_.seed, i - 1, has_gaps));
      for (Index i = 0; i < std::ssize(terms); ++i) {
        execution.stop_if_cancelled();
        if (shuffled[i])
          scores.col(i).segment(first, shuffles.size()) =
              score(terms[i], *shuffled[i], shuffles).head(shuffles.size());
      }
    });
    for (Index i = 0; i < std::ssize(terms); ++i)
      if (shuffled[i]) p[i] = share_reaching(scores.col(i), scores(0, i));
    return p;
  }

 private:
  [[nodiscard]] BlockScores score(const Term& term, const DrawBlock& values) const {
    return term.is_factor() ? statistic_->of_labels(values, std::ssize(term.sizes))
                            : statistic_->of_measure(values);
  }

  [[nodiscard]] BlockScores score(const Term& term, const ShuffledTerm& shuffled,
                                  std::span<const Shuffle> shuffles) const {
    DrawBlock block = DrawBlock::Zero(term.values.size(), draws_per_block);
    BlockScores sum = BlockScores::Zero();
    for (Index vector = 0; vector < shuffled.vector_count(); ++vector) {
      shuffled.draw(vector, shuffles, block);
      sum += term.is_factor() && !shuffled.are_labels() ? statistic_->of_level(block, term.sizes[vector])
                                                        : score(term, block);
    }
    return sum;
  }

  /// Over all different arrangements; `missing` if there are too many, or a design restricts them.
  [[nodiscard]] double exact_p(const Term& term) const {
    constexpr Index most_samples = 200;
    if (!layering_->is_plain() || term.values.size() > most_samples) return missing;
    Eigen::ArrayXf values = term.values.cast<float>();
    const double observed = score(term, values.replicate<1, draws_per_block>())[0];
    std::ranges::sort(values);
    double arrangements = 1;
    for (Index i = 1, run = 1; i < values.size(); ++i) {
      run = values[i] == values[i - 1] ? run + 1 : 1;
      arrangements = arrangements * static_cast<double>(i + 1) / static_cast<double>(run);
    }
    if (arrangements > static_cast<double>(options_.permutations + 1)) return missing;

    Eigen::ArrayXd scores(std::lround(arrangements));
    DrawBlock block(values.size(), draws_per_block);
    for (Index first = 0; first < scores.size(); first += draws_per_block) {
      for (Index k = 0; k < draws_per_block; ++k) {
        block.col(k) = values;
        std::ranges::next_permutation(std::span(values.data(), values.size()));
      }
      const Index count = std::min<Index>(draws_per_block, scores.size() - first);
      scores.segment(first, count) = score(term, block).head(count);
    }
    return share_reaching(scores, observed);
  }

  const Statistic* statistic_;
  const Layering* layering_;
  TestOptions options_;
};

/// A test for each column behind `variables`, in their order. With `factors_only`, measures get none.
inline std::vector<ColumnTest> test_columns(const Variables& variables, const MakeStatistic& make,
                                            bool factors_only, std::string_view stage,
                                            const TestOptions& options, const Execution& execution) {
  require(options.permutations >= 1 && options.permutations <= 10'000'000, "permutations",
          options.permutations, "from 1 to 1e7");
  std::map<Index, ColumnTest> tests;  // By the column's first variable.
  for (const auto& [design, chosen] : group_by_design(variables)) {
    const Layering layering(variables.length(), design);
    std::map<std::vector<Index>, std::pair<std::vector<Term>, std::vector<ColumnTest*>>> by_samples;
    for (std::set<std::string> seen; const Index variable : chosen) {
      if (!seen.insert(variables.column(variable)).second) continue;
      Term term(variables, variable, layering.confounders());
      tests[variable] = {
          .name = term.name, .samples = std::ssize(term.samples), .null = design.description()};
      if (!term.is_testable() || (factors_only && !term.is_factor())) continue;
      auto& [terms, results] = by_samples[term.samples];
      terms.push_back(std::move(term));
      results.push_back(&tests[variable]);
    }
    for (const auto& [samples, group] : by_samples) {
      const std::vector<Term>& terms = group.first;
      const std::vector<ColumnTest*>& results = group.second;
      const std::unique_ptr<Statistic> statistic = make(samples);
      const std::vector<double> p =
          SharedTest(*statistic, layering, options).p_values(terms, stage, execution);
      parallel_for(execution, "", std::ssize(terms), [&](Index i) {
        statistic->observe(terms[i], *results[i]);
        results[i]->p = p[i];
      });
    }
  }
  std::vector<ColumnTest> ordered;
  ordered.reserve(tests.size());
  for (auto& [variable, test] : tests) ordered.push_back(std::move(test));
  return ordered;
}

}  // namespace detail
}  // namespace tmap::inline v0
