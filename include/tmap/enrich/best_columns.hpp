#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <tmap/enrich/enrichment.hpp>

namespace tmap::inline v0::detail {

/// The columns of the variables that are wanted, or that lead so far in either direction.
class BestColumns {
 public:
  /// There are `places` for leaders, of which a quarter are for decline: the analyses use only enrichment.
  BestColumns(Index nodes, Index wanted, Index places, Index variables)
      : places_{places - places / 4, places / 4},
        free_columns_(first_indices(wanted + std::min(places, variables - wanted))) {
    for (Eigen::MatrixXd* matrix : matrices_of(held_)) matrix->resize(nodes, std::ssize(free_columns_));
    std::ranges::reverse(free_columns_);
  }

  /// `scores` are its enriched and its declined score.
  void offer(Index variable, bool is_wanted, std::array<double, 2> scores, const Enrichment& from,
             Index column) {
    Index claims = is_wanted ? 1 : 0;
    for (std::size_t direction = 0; direction < 2 && !is_wanted; ++direction) {
      if (scores.at(direction) <= 0) continue;
      Leaders& leaders = leaders_.at(direction);
      leaders.emplace(scores.at(direction), -variable);
      ++claims;
      if (std::ssize(leaders) <= places_.at(direction)) continue;
      const Index last = -leaders.extract(leaders.begin()).value().second;
      if (last == variable) {
        --claims;
      } else {
        release(last);
      }
    }
    if (claims == 0) return;
    const Index own = free_columns_.back();
    free_columns_.pop_back();
    kept_[variable] = {own, claims};
    for (std::size_t i = 0; i < 6; ++i)
      matrices_of(held_).at(i)->col(own) = matrices_of(from).at(i)->col(column);
  }

  /// Sets the matrices of `enrichment`, and returns the variables that their columns are of, rising.
  std::vector<Index> move_to(Enrichment& enrichment) {
    std::vector<Index> variables;
    std::vector<Index> columns;
    for (const auto& [variable, kept] : kept_) {
      variables.push_back(variable);
      columns.push_back(kept.column);
    }
    for (std::size_t i = 0; i < 6; ++i) {
      const Eigen::MatrixXd all = std::move(*matrices_of(held_).at(i));
      *matrices_of(enrichment).at(i) = all(Eigen::seqN(0, all.rows()), columns);
    }
    return variables;
  }

 private:
  /// Scores and negated variables, so that of two with the same score the earlier stays.
  using Leaders = std::set<std::pair<double, Index>>;

  struct Kept {
    Index column;
    Index claims;  // The reasons to keep it.
  };

  void release(Index variable) {
    if (--kept_.at(variable).claims == 0) free_columns_.push_back(kept_.extract(variable).mapped().column);
  }

  std::array<Index, 2> places_;
  std::array<Leaders, 2> leaders_;
  std::map<Index, Kept> kept_;
  std::vector<Index> free_columns_;
  Enrichment held_;
};

}  // namespace tmap::inline v0::detail
