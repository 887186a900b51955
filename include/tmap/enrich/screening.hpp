#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/enrich/best_columns.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/summary.hpp>

namespace tmap::inline v0 {

struct ScreeningOptions {
  /// The most features whose results by node are kept: three quarters by enriched score, and a quarter by
  /// declined score. Each takes 48 bytes a node.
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

/// All metadata, which is judged together; then the features, `size` at a time. Those with about as many
/// zeros go together, since that is quicker.
inline IndexLists screening_blocks(const Variables& variables, Index size) {
  IndexLists blocks(1);
  std::vector<Index> features;
  for (Index variable = 0; variable < variables.size(); ++variable)
    (variables.source(variable) == Source::table ? features : blocks[0]).push_back(variable);
  std::ranges::sort(features, {}, [&](Index variable) {
    return std::pair(-variables.non_zeros(variable).size(), variable);
  });
  for (Index i = 0; i < std::ssize(features); ++i) {
    if (i > 0 && i % size == 0) blocks.emplace_back();
    blocks.back().push_back(features[i]);
  }
  return blocks;
}

/// Puts the findings of blocks together.
class ScreeningSum {
 public:
  ScreeningSum(const Network& network, const Variables& variables, const ScreeningOptions& options)
      : network_(&network),
        variables_(&variables),
        is_wanted_(wanted_marks(variables, options)),
        best_(node_count(network), std::ranges::count(is_wanted_, true), options.kept_features,
              variables.size()) {}

  /// `some` are the variables at `block`.
  void add(Ids block, const Variables& some, const Enrichment& scored, const Execution& execution) {
    if (found_.enriched.empty())
      found_.enrichment = {{}, {}, scored.alpha, scored.parameters, {}, scored.columns};
    std::vector<std::array<double, 2>> scores(block.size());
    for (const Direction direction : {Direction::enriched, Direction::declined}) {
      for (SummaryRow& row : tmap::summarize(*network_, some, scored, direction, execution)) {
        scores[row.variable].at(static_cast<std::size_t>(direction)) = row.enriched_score;
        row.variable = block[row.variable];
        (direction == Direction::enriched ? found_.enriched : found_.declined).push_back(std::move(row));
      }
    }
    associations_.resize(scored.associations.empty() ? 0 : variables_->size());
    for (Index i = 0; i < std::ssize(block); ++i) {
      if (!associations_.empty()) associations_[block[i]] = scored.associations[i];
      best_.offer(block[i], is_wanted_[block[i]], scores[i], scored, i);
    }
  }

  Screening finish() && {
    found_.kept = best_.move_to(found_.enrichment);
    if (!associations_.empty()) adjust_features();
    rank(found_.enriched);
    rank(found_.declined);
    return std::move(found_);
  }

 private:
  static std::vector<bool> wanted_marks(const Variables& variables, const ScreeningOptions& options) {
    require(options.kept_features >= 0, "kept_features", options.kept_features, "0 or more");
    std::vector<bool> marks(variables.size());
    for (Index variable = 0; variable < variables.size(); ++variable)
      marks[variable] = variables.source(variable) != Source::table;
    for (const Index variable : options.wanted) {
      require(variable >= 0 && variable < variables.size(), "a variable", variable, "one of those scored");
      marks[variable] = true;
    }
    return marks;
  }

  /// A block's q-values know only of that block.
  void adjust_features() {
    std::vector<Association*> family;
    for (Index variable = 0; variable < variables_->size(); ++variable)
      if (variables_->source(variable) == Source::table) family.push_back(&associations_[variable]);
    adjust(family);
    for (Summary* summary : {&found_.enriched, &found_.declined})
      for (SummaryRow& row : *summary) row.association = associations_[row.variable];
    for (const Index variable : found_.kept)
      found_.enrichment.associations.push_back(associations_[variable]);
  }

  const Network* network_;
  const Variables* variables_;
  std::vector<bool> is_wanted_;
  BestColumns best_;
  std::vector<Association> associations_;
  Screening found_;
};

}  // namespace detail

/// Scores a table of any width in blocks, so that memory follows the number of features that are kept and not
/// of all. With `Safe`, each result is just what scoring all variables at once would give. A feature that is
/// neither enriched nor declined anywhere is kept only if it is wanted.
template <EnrichmentScorer S>
Screening screen(const S& scorer, const Network& network, const Variables& variables,
                 const ScreeningOptions& options = {}, const Execution& execution = {}) {
  constexpr Index scores_per_block = 2'000'000;
  const IndexLists blocks = detail::screening_blocks(
      variables, 16 * std::max<Index>(16, scores_per_block / 16 / (node_count(network) + 1)));
  detail::ScreeningSum sum(network, variables, options);
  for (double done = 0; const auto& block : blocks) {
    Execution own = execution;
    own.progress = [&, within = 0.0](std::string_view stage, double share) mutable {
      if (stage == "permutations") within = share;
      execution.report("permutations", (done + within) / static_cast<double>(blocks.size()));
    };
    const Variables some = variables.select(block);
    sum.add(block, some, apply_scorer(scorer, network, some, own), own);
    ++done;
  }
  return std::move(sum).finish();
}

}  // namespace tmap::inline v0
