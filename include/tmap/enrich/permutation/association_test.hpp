#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/enrich/association.hpp>
#include <tmap/enrich/permutation/association_log.hpp>

namespace tmap::inline v0::detail {

/// Replaces numbers of 0 or more by their fourth roots, to six digits. It takes Newton's steps towards the
/// inverse root, since no instruction for roots has the same bits and speed everywhere.
struct TakeFourthRoots {
  static constexpr int lanes = 16;
  float* numbers;
  Index count;  ///< A multiple of `lanes`.

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    using Pack = simd::Pack<float, lanes, Bytes>;
    using Bits = simd::Pack<std::uint32_t, lanes, Bytes>;
    constexpr std::uint32_t first_guess = 0x4F58'CAE5;  // Less a quarter of the bits, it is within 4%.
    for (float *at = numbers, *end = at + count; at != end; at += lanes) {
      const Pack x = max(Pack::load(at), Pack::all(1e-30F));
      Pack y = (Bits::all(first_guess) - (x.template bit_cast<std::uint32_t>() >> Bits::all(2)))
                   .template bit_cast<float>();
#pragma GCC unroll 3
      for (int step = 0; step < 3; ++step)
        y = y * (Pack::all(1.25F) - Pack::all(0.25F) * x * (y * y) * (y * y));
      (x * y * (y * y)).store(at);
    }
  }
};

/// How surprising each of a statistic's values is among them all: about twice the negative logarithm of its
/// p-value. The fourth root of a sum of squares is close to normal. Unlike a rank, this has no ceiling.
inline Eigen::ArrayXf surprises(const Eigen::ArrayXf& statistic) {
  const Index count = statistic.size();
  Eigen::ArrayXf padded =
      Eigen::ArrayXf::Zero(block_count(count + 1, TakeFourthRoots::lanes) * TakeFourthRoots::lanes);
  auto roots = padded.head(count);
  roots = statistic;
  padded[count] = statistic[0] - 1e-4F * (statistic[0] + statistic.mean() / 100);  // Ties count.
  simd::run(TakeFourthRoots{padded.data(), padded.size()});
  const float mean = roots[0] + (roots - roots[0]).mean();
  const float variance = (roots - mean).square().mean();
  if (!(variance > 1e-9F * mean * mean)) return Eigen::ArrayXf::Constant(count, -100);
  roots[0] = padded[count];
  return (roots - mean) * (roots - mean).abs() * (1 / variance);
}

/// The more surprising of the two statistics, referred to its own permutation distribution.
inline Association judge(const AssociationStatistics& statistics, double alpha) {
  // The trend gets most of alpha, so that next to nothing is lost to a test of the trend alone. Where the
  // local statistic sees what the trend does not, it usually does so by far.
  constexpr float local_handicap = 4;
  const auto p_of = [](const Eigen::ArrayXf& values) {
    return static_cast<double>((values >= values[0]).count()) / static_cast<double>(values.size());
  };
  const Eigen::ArrayXf local = surprises(statistics.local);
  const Eigen::ArrayXf trend = surprises(statistics.trend);
  Association found{.p = p_of(trend.max(local - local_handicap)),
                    .effect = statistics.local_share + statistics.trend_share};
  if (found.p > alpha) return found;
  const bool are_both_seen = (p_of(local) <= alpha) == (p_of(trend) <= alpha);
  // A single peak off the centre is mostly a slope, too.
  const bool is_local =
      are_both_seen ? 3 * statistics.local_share > statistics.trend_share : p_of(local) <= alpha;
  found.pattern = is_local ? Pattern::local : Pattern::trend;
  return found;
}

/// Turns logs into the associations of variables, and of whole columns.
class AssociationTest {
 public:
  /// `variables` must outlive this.
  AssociationTest(const Variables& variables, double alpha)
      : variables_(&variables), alpha_(alpha), found_(variables.size()) {}

  /// `logs` are those of `positions`. A column's levels must share their permutations.
  void add(Ids positions, std::span<const AssociationLog> logs, const std::string& null,
           const Execution& execution) {
    IndexLists tasks;  // A column's levels are summed in order, by one thread.
    std::map<const DesignColumn*, Index> task_of;
    for (Index i = 0; i < std::ssize(positions); ++i) {
      const DesignColumn* factor = variables_->factor(positions[i]);
      const Index task = factor == nullptr ? std::ssize(tasks)
                                           : task_of.try_emplace(factor, std::ssize(tasks)).first->second;
      if (task == std::ssize(tasks)) tasks.emplace_back();
      tasks[task].push_back(i);
      if (factor != nullptr) levels_.try_emplace(factor);
    }
    parallel_for(execution, "", std::ssize(tasks), [&](Index task) {
      for (const Index i : tasks[task]) {
        const AssociationStatistics statistics = logs[i].statistics();
        found_[positions[i]] = judge(statistics, alpha_);
        found_[positions[i]].null = null;
        if (const DesignColumn* factor = variables_->factor(positions[i]))
          levels_.at(factor).add(statistics,
                                 Moments(variables_->non_zeros(positions[i]), variables_->length()).mean);
      }
    });
  }

  /// One for each variable.
  [[nodiscard]] std::vector<Association> of_variables() const {
    std::vector<Association> all = found_;
    // Features and the subjects' own levels are associated by construction, and would make the others' q too
    // small.
    std::map<std::pair<Source, bool>, std::vector<Association*>> families;
    for (Index variable = 0; variable < variables_->size(); ++variable)
      families[{variables_->source(variable),
                variables_->design.has_subjects_in(variables_->column(variable))}]
          .push_back(&all[variable]);
    for (const auto& [kind, family] : families) adjust(family);
    return all;
  }

  /// One for each metadata column but the subjects', smallest p first.
  [[nodiscard]] std::vector<ColumnAssociation> of_columns() const {
    std::map<std::string, ColumnAssociation> by_name;
    for (Index variable = 0; variable < variables_->size(); ++variable) {
      if (variables_->source(variable) != Source::metadata ||
          variables_->design.has_subjects_in(variables_->column(variable)))
        continue;
      ColumnAssociation& column = by_name[variables_->column(variable)];
      if (column.variables++ > 0) continue;
      const DesignColumn* factor = variables_->factor(variable);
      column = {factor == nullptr ? found_[variable] : levels_.at(factor).whole(alpha_),
                variables_->column(variable), 1, tested_samples(variable)};
      column.null = found_[variable].null;
    }
    std::vector<ColumnAssociation> columns;
    columns.reserve(by_name.size());
    std::vector<Association*> family;
    family.reserve(by_name.size());
    for (auto& [name, column] : by_name) family.push_back(&columns.emplace_back(std::move(column)));
    adjust(family);
    std::ranges::sort(columns, [](const auto& a, const auto& b) {
      return std::tie(a.p, b.effect, a.name) < std::tie(b.p, a.effect, b.name);
    });
    return columns;
  }

 private:
  /// As in a chi-squared test, a level held by a share s counts for 1 - s. Its effect counts by its variance.
  struct Levels {
    AssociationStatistics sums{};
    double variance = 0;

    void add(const AssociationStatistics& level, double mean) {
      const double share = std::clamp(mean, 0.0, 1.0);
      if (sums.local.size() == 0) sums = {0 * level.local, 0 * level.trend};
      sums.local += static_cast<float>(1 - share) * level.local;
      sums.trend += static_cast<float>(1 - share) * level.trend;
      sums.local_share += share * (1 - share) * level.local_share;
      sums.trend_share += share * (1 - share) * level.trend_share;
      variance += share * (1 - share);
    }

    [[nodiscard]] Association whole(double alpha) const {
      Association found = judge(sums, alpha);
      if (variance > 0) found.effect /= variance;
      return found;
    }
  };

  [[nodiscard]] Index tested_samples(Index variable) const {
    Eigen::VectorXd values = variables_->values(variable);
    for (const DesignColumn& confounder : variables_->design.confounders) values += 0 * confounder.values;
    return std::ssize(observed(values));
  }

  const Variables* variables_;
  double alpha_;
  std::vector<Association> found_;
  std::map<const DesignColumn*, Levels> levels_;
};

}  // namespace tmap::inline v0::detail
