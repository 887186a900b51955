#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tmap/enrich/summary.hpp>
#include <tmap/stats/fisher.hpp>

/// Comparing rankings: lists of distinct names, best first. Names that any of them lacks are passed over.
namespace tmap::inline v0 {

/// The names in a summary, best first.
inline Names ranking(const Summary& summary, std::optional<Source> source = {}) {
  Names names;
  for (const SummaryRow& row : summary)
    if (row.source == source.value_or(row.source)) names.push_back(row.name);
  return names;
}

namespace detail {

inline std::vector<Names> on_common_names(std::vector<Names> rankings) {
  require(rankings.size() >= 2, "the number of rankings", rankings.size(), "at least 2");
  for (const Names& names : rankings) checked_names(names, std::ssize(names), "ranked");
  const auto keep_common = [](Names& names, const Names& others) {
    const std::vector<Index> places = find_each(names, others);
    std::vector<Index> kept = first_indices(std::ssize(names));
    std::erase_if(kept, [&](Index i) { return places[i] == absent; });
    names = pick(names, kept);
  };
  for (const Names& names : std::span(rankings).subspan(1)) keep_common(rankings[0], names);
  for (Names& names : std::span(rankings).subspan(1)) keep_common(names, rankings[0]);
  return rankings;
}

/// The null distribution of the number of discordant pairs, as items are added one by one.
class InversionNull {
 public:
  void add_item() {
    if (++items_ > most_exact) return;
    std::vector<double> next(chances_.size() + items_ - 1);
    for (Index count = 0; count < std::ssize(chances_); ++count)
      for (Index added = 0; added < items_; ++added)
        next[count + added] += chances_[count] / static_cast<double>(items_);
    chances_ = std::move(next);
  }

  [[nodiscard]] double two_sided_p(Index discordant) const {
    const Index pairs = items_ * (items_ - 1) / 2;
    const Index fewer = std::min(discordant, pairs - discordant);
    if (items_ <= most_exact)
      return std::min(1.0, 2 * std::accumulate(chances_.begin(), chances_.begin() + fewer + 1, 0.0));
    const double variance = static_cast<double>(pairs) * static_cast<double>(2 * items_ + 5) / 9;
    return std::erfc(static_cast<double>(pairs - 2 * fewer) / std::sqrt(variance) / std::numbers::sqrt2);
  }

 private:
  static constexpr Index most_exact = 100;
  Index items_ = 0;
  std::vector<double> chances_{1};
};

}  // namespace detail

/// How well the second ranking agrees on the order of the first's names, from the top down to this one.
struct RankingStep {
  std::string name;
  Index other_rank = 0;  ///< In the second ranking, from 1.
  double tau = missing;  ///< Kendall's. The first two steps have none.
  double p = missing;    ///< Two-sided: exact for up to 100 names, and from the normal curve for more.
};

/// The paper's stepwise test: a step for each name of `first`.
inline std::vector<RankingStep> compare_rankings(const Names& first, const Names& second) {
  const std::vector<Names> both = detail::on_common_names({first, second});
  std::vector<RankingStep> steps;
  std::vector<Index> seen;  // Their places in the second ranking, rising.
  detail::InversionNull null;
  Index discordant = 0;
  for (const Index place : detail::find_each(both[0], both[1])) {
    const auto later = std::ranges::upper_bound(seen, place);
    discordant += seen.end() - later;
    seen.insert(later, place);
    null.add_item();
    RankingStep& step = steps.emplace_back(RankingStep{both[1][place], place + 1});
    if (seen.size() < 3) continue;
    step.tau = 1 - 4 * static_cast<double>(discordant) / static_cast<double>(seen.size() * (seen.size() - 1));
    step.p = null.two_sided_p(discordant);
  }
  return steps;
}

struct SharedTop {
  Names names;   ///< Those near the top of every ranking.
  double p = 1;  ///< The chance of at least as many if every ranking were shuffled.
};

/// The paper's permutation test for a shared top ten, worked out exactly over all permutations.
inline SharedTop shared_top(const std::vector<Names>& rankings, Index top = 10) {
  detail::require(top >= 1, "top", top, "at least 1");
  std::vector<Names> tops = detail::on_common_names(rankings);
  const Index items = std::ssize(tops[0]);
  top = std::min(top, items);
  for (Names& names : tops) names.resize(top);

  const OverlapTest test(items);
  std::vector<double> chances(top + 1);  // Of each number of names being shared by the rankings so far.
  chances[top] = 1;
  for (std::size_t added = 1; added < tops.size(); ++added) {
    const std::vector<double> before = std::exchange(chances, std::vector<double>(top + 1));
    for (Index had = 0; had <= top; ++had) {
      const OverlapTest::Counts counts{items, had, top, 0};
      for (Index left = counts.least_shared(); left <= had; ++left)
        chances[left] += before[had] * std::exp(test.log_chance(counts, left));
    }
  }
  Names names = detail::on_common_names(tops)[0];
  const double p = std::accumulate(chances.begin() + std::ssize(names), chances.end(), 0.0);
  return {std::move(names), std::min(1.0, p)};
}

}  // namespace tmap::inline v0
