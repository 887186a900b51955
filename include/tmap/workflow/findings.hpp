#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/design_note.hpp>

namespace tmap::inline v0 {

/// What a run makes of its network and its scores.
struct Findings {
  NetworkShape shape{};
  std::optional<Fidelity> fidelity{};
  /// By the chosen variables; or else by the table's features, if they were scored, and by the metadata if
  /// not.
  Strata strata{};
  Strata metadata_strata{};
  std::optional<Enterotypes> enterotypes{};
  std::vector<EnrichedSubnetwork> subnetworks{};
  ScoreOrdination ordination{};
  CoenrichmentNetwork coenrichment{};
  Domains domains{};
  /// The variables whose stability was assessed, and what came of it.
  std::optional<Variables> retested{};
  std::vector<VariableStability> stability{};
  /// Why a result is empty or cut short.
  Names notes{};
};

namespace detail {

/// The first `most` of each source.
inline std::vector<Index> leading_variables(const Summary& summary, Index most) {
  std::vector<Index> leaders;
  for (const Source source : {Source::metadata, Source::table})
    for (Index taken = 0; const SummaryRow& row : summary)
      if (row.source == source && taken++ < most) leaders.push_back(row.variable);
  return leaders;
}

/// The results that have rows for each sample, or cost the square of the variables, take this many of each
/// source.
inline constexpr Index most_followed = 100;

/// Fewer in a cohort so large that listing their samples would take tens of millions of rows.
inline Index most_with_samples(const Network& network) {
  return std::clamp<Index>(10'000'000 / sample_count(network), 10, most_followed);
}

inline CoenrichmentOptions coenrichment_options(const FindingsSettings& wanted) {
  CoenrichmentOptions options;
  if (!wanted.focus.empty()) options = {.around = wanted.focus, .percentile = {100}};
  options.percentile = wanted.coenrichment.value_or(options.percentile);
  return options;
}

inline Names notes_on(const Findings& found) {
  const std::size_t enriched = found.ordination.variables.size();
  Names notes;
  if (found.shape.nodes == 1)
    notes.emplace_back(
        "The network has a single node, so it has no regions to compare; raise --resolution, or lower "
        "--eps-percentile.");
  if (enriched == 0)
    notes.emplace_back(
        "No variable is enriched anywhere, so strata, subnetworks, ordination and co-enrichment are empty.");
  if (enriched == 1)
    notes.emplace_back(
        "Only one variable is enriched, so the ordination has one row and co-enrichment is empty.");
  if (enriched > 1 && num_edges(found.coenrichment) == 0)
    notes.emplace_back("No pair of variables passes the test, so co-enrichment is empty.");
  if (found.coenrichment[boost::graph_bundle].is_truncated)
    notes.push_back(message("Co-enrichment keeps only the ", num_edges(found.coenrichment),
                            " heaviest pairs; --focus shows those of chosen variables."));
  return notes;
}

inline void add_stability(Findings& found, const Study& study, const Analysis& analysis,
                          const Variables& variables, const RunSettings& settings,
                          const Execution& execution) {
  const FindingsSettings& wanted = settings.findings;
  std::vector<Index> chosen =
      wanted.focus.empty() ? Among(Source::metadata).in(variables) : Among(wanted.focus).in(variables);
  if (wanted.focus.empty()) {
    const std::vector<Index> leaders = enriched_variables(
        variables, analysis.enrichment, leading_variables(analysis.enriched, most_followed));
    chosen.insert(chosen.end(), leaders.begin(), leaders.end());
  }
  const Variables& retested = found.retested.emplace(variables.select(distinct(chosen)));
  StabilityOptions options = wanted.stability;
  options.seed = settings.seed;
  found.stability = stability(chosen_mapper(settings), chosen_scorer(settings, false),
                              cluster_space(study, settings), analysis.network, retested, options, execution);
}

/// Fills in all that follows from the scores.
inline void interpret(Findings& found, const Study& study, const Analysis& analysis,
                      const Variables& variables, const RunSettings& settings, const Execution& execution) {
  const FindingsSettings& wanted = settings.findings;
  const Network& network = analysis.network;
  const Enrichment& enrichment = analysis.enrichment;
  const std::vector<Index> leaders = leading_variables(analysis.enriched, most_followed);
  const bool has_focus = !wanted.focus.empty();
  const Source source = Among(Source::table).in(variables).empty() ? Source::metadata : Source::table;

  found.coenrichment = coenrichment(variables, enrichment, coenrichment_options(wanted), execution);
  const Execution alone = execution.nested();
  const std::vector<std::function<void()>> steps{
      [&] { found.ordination = ordinate_scores(variables, enrichment, {}, 2, alone); },
      [&] {
        found.strata = stratify(network, variables, enrichment,
                                wanted.stratify_by.empty() ? Among(source) : wanted.stratify_by, alone);
      },
      [&] { found.metadata_strata = stratify(network, variables, enrichment, Source::metadata, alone); },
      [&] {
        found.subnetworks =
            enriched_subnetworks(network, variables, enrichment,
                                 has_focus ? Among(wanted.focus)
                                           : leading_variables(analysis.enriched, most_with_samples(network)),
                                 alone);
      },
      [&] { found.domains = domains(variables, enrichment, leaders, wanted.domain_height, alone); }};
  parallel_for(execution, "analyses", std::ssize(steps), [&](Index step) { steps[step](); });
  std::ranges::move(notes_on(found), std::back_inserter(found.notes));
  if (const auto note = design_note(variables); note && !settings.safe.null.moves_nodes)
    found.notes.push_back(*note);

  if (wanted.enterotypes > 0) {
    if (!study.tables || study.tables->counts.samples() != study.samples)
      throw InvalidArgument("enterotypes need a table with every sample of the network");
    const Table& counts = study.tables->counts;
    found.enterotypes = blaming(settings.files.table.string(),
                                [&] { return enterotypes(counts, wanted.enterotypes, execution); });
  }
  if (wanted.stability.repeats > 0) add_stability(found, study, analysis, variables, settings, execution);
}

}  // namespace detail
}  // namespace tmap::inline v0
