#pragma once

#include <utility>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/enrich/screening.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/run_result.hpp>

namespace tmap::inline v0::detail {

/// Throws if a name is misspelled, which should be before the long work.
inline std::vector<Index> named_variables(const Variables& variables, const FindingsSettings& wanted) {
  Names names = wanted.focus;
  names.insert(names.end(), wanted.stratify_by.begin(), wanted.stratify_by.end());
  return Among(names).in(variables);
}

/// Scores the variables of `result`, in blocks if there are more features than can keep their scores by node.
inline void score(RunResult& result, Variables& variables, const RunSettings& settings,
                  const Execution& execution) {
  Analysis& analysis = result.analysis;
  const Index most = settings.most_kept_features(node_count(analysis.network));
  if (std::ssize(Among(Source::table).in(variables)) <= most)
    return add_scores(analysis, chosen_scorer(settings), variables, execution);

  Screening& found =
      result.screening.emplace(screen(chosen_scorer(settings), analysis.network, variables,
                                      {most, named_variables(variables, settings.findings)}, execution));
  analysis.enrichment = std::exchange(found.enrichment, {});
  analysis.enriched = found.of_kept(found.enriched);
  analysis.declined = found.of_kept(found.declined);
  Variables kept = variables.select(found.kept);
  kept.left_out = std::move(variables.left_out);
  variables = std::move(kept);
  result.findings.notes.push_back(message("The summaries rank all ", found.enriched.size(),
                                          " variables, but the other results hold only the ",
                                          found.kept.size(),
                                          " that are metadata, named, or the leading features that are "
                                          "significant somewhere; --keep-scores sets how many."));
}

}  // namespace tmap::inline v0::detail
