#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/summary.hpp>

namespace tmap::inline v0 {

struct ScreeningOptions {
  /// The most features whose results by node are kept: those with the highest enriched or declined score.
  /// Each takes 48 bytes a node.
  Index kept_features = 5000;
  /// Features that are kept whatever they score, by position. Metadata always is.
  std::vector<Index> wanted{};
};

/// The findings on very many variables, with results by node for the leading few.
struct Screening {
  /// A row for every variable.
  Summary enriched{};
  Summary declined{};
  /// The positions of those that were kept, rising: `variables.select(kept)` goes with `enrichment`.
  std::vector<Index> kept{};
  Enrichment enrichment{};

  /// The rows of `summary` for the variables that were kept, numbered as in `enrichment`.
  [[nodiscard]] Summary of_kept(const Summary& summary) const {
    Summary rows;
    for (const SummaryRow& row : summary) {
      const auto place = std::ranges::lower_bound(kept, row.variable);
      if (place != kept.end() && *place == row.variable)
        rows.emplace_back(row).variable = place - kept.begin();
    }
    return rows;
  }
};

namespace detail {

/// The columns of the variables with the most merit so far.
class BestColumns {
 public:
  BestColumns(Index nodes, Index capacity) : capacity_(capacity) {
    for (Eigen::MatrixXd* matrix : matrices_of(held_)) matrix->resize(nodes, capacity);
  }

  void offer(Index variable, double merit, const Enrichment& from, Index column) {
    Entry entry{merit, -variable, std::ssize(entries_)};
    if (std::ssize(entries_) == capacity_) {
      if (entries_.empty() || entry < *entries_.begin()) return;
      entry.column = entries_.extract(entries_.begin()).value().column;
    }
    entries_.insert(entry);
    for (std::size_t i = 0; i < 6; ++i)
      matrices_of(held_).at(i)->col(entry.column) = matrices_of(from).at(i)->col(column);
  }

  /// Sets the variables that were kept, and their matrices.
  void move_to(Screening& screening) {
    std::vector<std::pair<Index, Index>> rising;
    for (const Entry& entry : entries_) rising.emplace_back(-entry.negated_variable, entry.column);
    std::ranges::sort(rising);
    std::vector<Index> columns;
    for (const auto& [variable, column] : rising) {
      screening.kept.push_back(variable);
      columns.push_back(column);
    }
    for (std::size_t i = 0; i < 6; ++i) {
      const Eigen::MatrixXd all = std::move(*matrices_of(held_).at(i));
      *matrices_of(screening.enrichment).at(i) = all(Eigen::seqN(0, all.rows()), columns);
    }
  }

 private:
  struct Entry {
    double merit;
    Index negated_variable;  // Of two with the same merit, the earlier stays.
    Index column;

    auto operator<=>(const Entry&) const = default;
  };

  Index capacity_;
  Enrichment held_;
  std::set<Entry> entries_;
};

/// All metadata, which is judged together; then the features, `size` at a time. Those with about as many
/// zeros go together, since that is quicker.
inline IndexLists screening_blocks(const Variables& variables, Index size) {
  IndexLists blocks(1);
  std::vector<Index> features;
  for (Index variable = 0; variable < variables.size(); ++variable)
    (variables.source(variable) == Source::table ? features : blocks[0]).push_back(variable);
  std::ranges::stable_sort(features, {},
                           [&](Index variable) { return -variables.non_zeros(variable).size(); });
  for (Index i = 0; i < std::ssize(features); ++i) {
    if (i > 0 && i % size == 0) blocks.emplace_back();
    blocks.back().push_back(features[i]);
  }
  return blocks;
}

/// A block's q-values know only of that block.
inline void adjust_features(std::vector<Association>& associations, const Variables& variables) {
  std::vector<Association*> family;
  for (Index variable = 0; variable < std::ssize(associations); ++variable)
    if (variables.source(variable) == Source::table) family.push_back(&associations[variable]);
  adjust(family);
}

}  // namespace detail

/// Scores a table of any width in blocks, so that memory follows the number of features that are kept and not
/// of all. With `Safe`, each result is just what scoring all variables at once would give. A feature that is
/// neither enriched nor declined anywhere is kept only if it is wanted.
template <EnrichmentScorer S>
Screening screen(const S& scorer, const Network& network, const Variables& variables,
                 const ScreeningOptions& options = {}, const Execution& execution = {}) {
  detail::require(options.kept_features >= 0, "kept_features", options.kept_features, "0 or more");
  std::vector<bool> is_wanted(variables.size());
  for (Index variable = 0; variable < variables.size(); ++variable)
    is_wanted[variable] = variables.source(variable) != Source::table;
  for (const Index variable : options.wanted) {
    detail::require(variable >= 0 && variable < variables.size(), "a variable", variable,
                    "one of those scored");
    is_wanted[variable] = true;
  }
  detail::BestColumns best(node_count(network),
                           std::min(variables.size(), std::min(variables.size(), options.kept_features) +
                                                          std::ranges::count(is_wanted, true)));

  constexpr Index scores_per_block = 2'000'000;
  const IndexLists blocks = detail::screening_blocks(
      variables, 16 * std::max<Index>(16, scores_per_block / 16 / (node_count(network) + 1)));
  Screening found;
  std::vector<Association> associations;
  for (Index done = 0; const auto& block : blocks) {
    Execution own = execution;
    own.progress = [&](std::string_view stage, double share) {
      const double within = stage == "permutations" ? share : (stage == "neighbourhoods" ? 0 : 1);
      execution.report("permutations",
                       (static_cast<double>(done) + within) / static_cast<double>(blocks.size()));
    };
    const Variables some = variables.select(block);
    const Enrichment scored = apply_scorer(scorer, network, some, own);
    std::vector<double> merits(block.size());
    for (const Direction direction : {Direction::enriched, Direction::declined}) {
      for (SummaryRow& row : summarize(network, some, scored, direction, own)) {
        merits[row.variable] = std::max(merits[row.variable], row.enriched_score);
        row.variable = block[row.variable];
        (direction == Direction::enriched ? found.enriched : found.declined).push_back(std::move(row));
      }
    }
    associations.resize(scored.associations.empty() ? 0 : variables.size());
    for (Index i = 0; i < std::ssize(block); ++i) {
      if (!associations.empty()) associations[block[i]] = scored.associations[i];
      if (is_wanted[block[i]]) merits[i] = std::numeric_limits<double>::infinity();
      if (merits[i] > 0) best.offer(block[i], merits[i], scored, i);
    }
    if (done++ == 0) found.enrichment = {{}, {}, scored.alpha, scored.parameters, {}, scored.columns};
  }

  best.move_to(found);
  detail::adjust_features(associations, variables);
  for (Summary* summary : {&found.enriched, &found.declined}) {
    for (SummaryRow& row : *summary)
      if (!associations.empty()) row.association = associations[row.variable];
    detail::rank(*summary);
  }
  for (const Index variable : found.kept)
    if (!associations.empty()) found.enrichment.associations.push_back(associations[variable]);
  return found;
}

}  // namespace tmap::inline v0
