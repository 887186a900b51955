#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Finds the additions that several sums have in common, so that each is done once. Overlapping nodes and
/// neighbourhoods have many: on real networks this saves half of the work or more.
///
/// The pair of terms that the most sums hold becomes a new term, again and again.
class SharedSums {
 public:
  SharedSums() = default;

  /// Each of `sums` lists distinct terms below `term_count`.
  SharedSums(const IndexLists& sums, Index term_count, const Execution& execution)
      : sum_count_(std::ssize(sums)), holders_(invert(sums, term_count)) {
    for (auto pairs = common_pairs(execution); !pairs.empty(); pairs = common_pairs(execution)) {
      for (const Pair& pair : pairs) merge(pair);
    }
  }

  /// The sums again. Term `term_count + i` stands for `pairs()[i]`.
  [[nodiscard]] IndexLists sums() const { return invert(holders_, sum_count_); }
  [[nodiscard]] const std::vector<std::array<Index, 2>>& pairs() const { return pairs_; }

 private:
  /// With fewer holders, storing the pair's sum costs more than it saves.
  static constexpr Index fewest_holders = 3;
  /// A term is tried only with the next few in each sum, which keeps the search linear.
  static constexpr Index window = 16;

  struct Pair {
    Index holders;
    Index first;
    Index second;
  };

  /// The pairs that are nearly as common as the most common, best first.
  [[nodiscard]] std::vector<Pair> common_pairs(const Execution& execution) const {
    std::vector<Index> terms = first_indices(std::ssize(holders_));
    std::erase_if(terms, [&](Index term) { return std::ssize(holders_[term]) < fewest_holders; });
    std::ranges::sort(terms, {}, [&](const Index& term) { return std::tie(holders_[term], term); });
    IndexLists sums(sum_count_);
    for (const Index term : terms)
      for (const Index sum : holders_[term]) sums[sum].push_back(term);

    std::vector<Pair> pairs;
    std::vector<Index> passed(sum_count_);
    std::vector<Index> together(holders_.size());
    std::vector<Index> partners;
    Index least = fewest_holders;
    for (const Index term : terms) {
      execution.stop_if_cancelled();
      for (const Index sum : holders_[term]) {
        const Index next = ++passed[sum];
        for (Index i = next; i < std::min(next + window, std::ssize(sums[sum])); ++i)
          if (together[sums[sum][i]]++ == 0) partners.push_back(sums[sum][i]);
      }
      for (const Index partner : partners) {
        const Index holders = std::exchange(together[partner], 0);
        least = std::max(least, holders * 2 / 3);
        if (holders >= least) pairs.push_back({holders, term, partner});
      }
      partners.clear();
    }
    std::erase_if(pairs, [&](const Pair& pair) { return pair.holders < least; });
    std::ranges::sort(pairs, {},
                      [](const Pair& pair) { return std::tuple(-pair.holders, pair.first, pair.second); });
    return pairs;
  }

  /// Does nothing if earlier merges have made the pair rarer: the next round will weigh it again.
  void merge(const Pair& pair) {
    if (std::min(std::ssize(holders_[pair.first]), std::ssize(holders_[pair.second])) < pair.holders) return;
    std::vector<Index> both;
    std::ranges::set_intersection(holders_[pair.first], holders_[pair.second], std::back_inserter(both));
    if (std::ssize(both) < pair.holders) return;
    for (const Index term : {pair.first, pair.second})
      std::erase_if(holders_[term], [&](Index sum) { return std::ranges::binary_search(both, sum); });
    holders_.push_back(std::move(both));
    pairs_.push_back({pair.first, pair.second});
  }

  Index sum_count_ = 0;
  IndexLists holders_;  // For each term, the sums that hold it.
  std::vector<std::array<Index, 2>> pairs_;
};

}  // namespace tmap::inline v0::detail
