#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/analysis/node_sets.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/stats/fisher.hpp>

namespace tmap::inline v0::detail {

/// Fisher's test for every pair of some sets of nodes, adjusted by Benjamini and Hochberg's method.
///
/// A p-value depends only on two sizes and an overlap. So sets are grouped by size, pairs are only counted,
/// and each different table is tested once. Memory follows the significant tables, not the pairs.
class OverlapCensus {
 public:
  /// `sets` rise in size and must outlive this. `tests` also counts pairs that are known to have p = 1.
  OverlapCensus(const NodeSets& sets, Index node_count, double tests, double alpha,
                const Execution& execution)
      : sets_(&sets), node_count_(node_count) {
    for (Index set = 0; set < sets.count(); ++set)
      if (set == 0 || sets.size(set) != sets.size(set - 1)) starts_.push_back(set);
    starts_.push_back(sets.count());
    tables_.resize(starts_.size() - 1);
    const OverlapTest test(node_count);
    parallel_for(execution, "", std::ssize(tables_),
                 [&](Index group) { count_tables(group, test, std::log(alpha)); });
    adjust(tests, std::log(alpha));
  }

  /// The logarithm of the adjusted p-value that stands `place` from the smallest, or of the largest
  /// significant one.
  [[nodiscard]] double log_q_at(double place) const {
    for (const Ranked& table : ranked_) {
      place -= static_cast<double>(table.pairs);
      if (place < 0) return *table.log_q;
    }
    return ranked_.empty() ? 0 : *ranked_.back().log_q;
  }

  struct Pair {
    Index first;
    Index second;
    Index shared;
    double log_q;
  };

  /// The significant pairs up to `most_log_q` for which `is_wanted(first, second)`, in no particular order.
  template <class Predicate>
  [[nodiscard]] std::vector<Pair> pairs(double most_log_q, Predicate is_wanted,
                                        const Execution& execution) const {
    std::vector<std::vector<Pair>> by_group(tables_.size());
    parallel_for(execution, "", std::ssize(tables_), [&](Index group) {
      std::vector<Table> kept = tables_[group];
      std::erase_if(kept, [&](const Table& table) { return !(table.log_q <= most_log_q); });
      for (auto rest = std::span(kept); !rest.empty();) {
        const auto run =
            rest.first(std::ranges::upper_bound(rest, rest[0].other, {}, &Table::other) - rest.begin());
        rest = rest.subspan(run.size());
        for_each_pair(group, run[0].other, [&](Index first, Index second, Index shared) {
          if (shared < run[0].shared || !is_wanted(first, second)) return;
          const auto table = std::ranges::lower_bound(run, shared, {}, &Table::shared);
          if (table != run.end() && table->shared == shared)
            by_group[group].push_back({first, second, shared, table->log_q});
        });
      }
    });
    std::vector<Pair> all;
    for (const auto& some : by_group) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

 private:
  /// The pairs of one group with the group `other` that share this many nodes.
  struct Table {
    std::int32_t other;
    std::int32_t shared;
    Index pairs;
    double log_q;  // Of p, until it is adjusted. NaN if it is then not significant.
  };

  struct Ranked {
    double log_p;
    Index pairs;
    double* log_q;
  };

  template <class Visitor>
  void for_each_pair(Index group, Index other, Visitor visit) const {
    constexpr Index block = 256;
    std::array<Index, block> shared;  // NOLINT(*-member-init): written before it is read
    for (Index first = starts_[group]; first < starts_[group + 1]; ++first) {
      for (Index start = std::max(starts_[other], first + 1); start < starts_[other + 1]; start += block) {
        const Index count = std::min(block, starts_[other + 1] - start);
        sets_->count_shared((*sets_)[first], start, std::span(shared).first(count));
        for (Index k = 0; k < count; ++k) visit(first, start + k, shared[k]);
      }
    }
  }

  void count_tables(Index group, const OverlapTest& test, double log_alpha) {
    const Index size = sets_->size(starts_[group]);
    std::vector<Index> pairs(size + 1);
    for (Index other = group; other < std::ssize(tables_); ++other) {
      for_each_pair(group, other, [&](Index /*first*/, Index /*second*/, Index shared) { ++pairs[shared]; });
      for (Index shared = 0; shared <= size; ++shared) {
        const Index count = std::exchange(pairs[shared], 0);
        const OverlapTest::Counts counts{node_count_, size, sets_->size(starts_[other]), shared};
        // Only a p-value within alpha can be significant, or lower another's q to that. It is at least its
        // own chance.
        if (count == 0 || !counts.exceeds_chance() || test.log_chance(counts, shared) > log_alpha) continue;
        if (const double log_p = test.log_p(counts); log_p <= log_alpha)
          tables_[group].push_back(
              {static_cast<std::int32_t>(other), static_cast<std::int32_t>(shared), count, log_p});
      }
    }
  }

  void adjust(double tests, double log_alpha) {
    Index rank = 0;
    for (auto& group : tables_) {
      for (Table& table : group) {
        ranked_.push_back({table.log_q, table.pairs, &table.log_q});
        rank += table.pairs;
      }
    }
    std::ranges::sort(ranked_, {}, &Ranked::log_p);
    double log_q = 0;
    for (auto table = ranked_.rbegin(); table != ranked_.rend(); rank -= table->pairs, ++table) {
      log_q = std::min(log_q, table->log_p + std::log(tests / static_cast<double>(rank)));
      *table->log_q = log_q <= log_alpha ? log_q : missing;
    }
    std::erase_if(ranked_, [](const Ranked& table) { return std::isnan(*table.log_q); });
  }

  const NodeSets* sets_;
  Index node_count_;
  std::vector<Index> starts_;               // Of each group of sets, and the end.
  std::vector<std::vector<Table>> tables_;  // For each group, by the other group and then the overlap.
  std::vector<Ranked> ranked_;              // The significant tables, smallest p first.
};

}  // namespace tmap::inline v0::detail
