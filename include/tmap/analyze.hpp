#pragma once

#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

/// A `Mapper`, or anything else that makes a network from `Data`.
template <class M, class Data>
concept NetworkMaker = detail::ReturnsWithOptionalContext<Network, M, Data>;

/// A network, its scores, and the variables ranked in each direction.
struct Analysis {
  Network network;
  Enrichment enrichment{};
  Summary enriched{};
  Summary declined{};
};

namespace detail {

/// Scores and ranks `variables` on the network that `analysis` has.
template <EnrichmentScorer S>
void add_scores(Analysis& analysis, const S& scorer, const Variables& variables, const Execution& execution) {
  analysis.enrichment = apply_scorer(scorer, analysis.network, variables, execution);
  parallel_for(execution, "", 2, [&](Index task) {
    (task == 0 ? analysis.enriched : analysis.declined) =
        tmap::summarize(analysis.network, variables, analysis.enrichment,
                        task == 0 ? Direction::enriched : Direction::declined, one_of(execution, 2));
  });
}

}  // namespace detail

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a member built in place
/// The whole workflow: builds the network of `data` (a table, an Eigen matrix or a space), scores
/// `variables` on it with an `EnrichmentScorer`, and ranks them in both directions.
template <class Data, NetworkMaker<Data> M, class S>
Analysis analyze(const M& mapper, const S& scorer, const Data& data, const Variables& variables,
                 const Execution& execution = {}) {
  // As a constraint, this would make the compiler explain every step of overload resolution.
  static_assert(
      EnrichmentScorer<S>,
      "the scorer must be a tmap::EnrichmentScorer: scorer(network, variables) gives an Enrichment");
  Analysis analysis{detail::call_with_optional_context<Network>(execution, mapper, data)};
  if constexpr (EnrichmentScorer<S>) detail::add_scores(analysis, scorer, variables, execution);
  return analysis;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace tmap::inline v0
