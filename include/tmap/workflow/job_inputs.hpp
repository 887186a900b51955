#pragma once

#include <algorithm>

#include <tmap/data/encode.hpp>
#include <tmap/workflow/choices.hpp>
#include <tmap/workflow/study.hpp>

/// The study and the variables that a job works on, as its settings choose them.
namespace tmap::inline v0::detail {

/// The study, without the empty samples if one of `metrics` would refuse them.
inline Study load_for(const RunSettings& settings, const Names& metrics, const Execution& execution) {
  Preparation steps = settings.preparation;
  steps.seed = settings.seed;
  steps.drop_empty = steps.drop_empty || std::ranges::any_of(metrics, refuses_empty_samples);
  return load_study(settings.files, steps, execution);
}

/// The names of the metrics that will be used on the table. Fidelity is judged by the lens's, whatever made
/// the lens.
inline Names metrics_used(const RunSettings& settings, bool judges_fidelity) {
  if (!settings.files.network.empty() && !judges_fidelity && settings.findings.stability.repeats == 0)
    return {};
  const bool makes_lens =
      settings.files.lens.empty() && !std::ranges::all_of(settings.filter.names, uses_features);
  if (!settings.files.distances.empty() || !(makes_lens || judges_fidelity))
    return {settings.metric.for_clusters};
  return {settings.metric.for_clusters, settings.metric.for_lens};
}

/// A sample that the study left out is listed already, with the reason, so its metadata row need not be.
inline void forget_rows_of_dropped_samples(Variables& variables, const Study& study) {
  Names dropped;
  for (const Omission& omission : study.left_out)
    if (omission.kind == "sample") dropped.push_back(omission.name);
  const NameIndex index(dropped);
  std::erase_if(variables.left_out, [&](const Omission& omission) {
    return omission.kind == "metadata row" && index.find(omission.name) != absent;
  });
}

inline Variables variables_to_score(const Study& study, const RunSettings& settings,
                                    const Execution& execution) {
  Variables variables(study.samples);
  if (study.metadata && settings.scored != Scored::table) {
    variables = blaming(
        (settings.files.metadata.empty() ? settings.files.table : settings.files.metadata[0]).string(),
        [&] { return encode(*study.metadata, study.samples, settings.encoding, execution); });
    forget_rows_of_dropped_samples(variables, study);
  }
  const DesignOptions& design = settings.encoding.design;
  const bool names_design =
      !(design.subject.value_or("") + design.strata + design.time).empty() || !design.adjust.empty();
  if (names_design && (!study.metadata || settings.scored == Scored::table)) {
    throw InvalidArgument(
        "a study design applies to metadata, but none is scored; give --metadata, and let --score include "
        "it");
  }
  execution.stop_if_cancelled();
  if (study.tables && settings.scored != Scored::metadata)
    variables.append(Variables(study.tables->normalized, study.samples, execution));
  if (variables.size() > 0) return variables;
  for (const Omission& omission : variables.left_out) {
    if (omission.kind != "column") continue;
    throw InvalidArgument(message("there is nothing to score: every metadata column was left out, such as ",
                                  quote(omission.name), " (", omission.reason, ")"));
  }
  throw InvalidArgument(
      settings.scored == Scored::metadata
          ? "there is nothing to test; give --metadata"
          : "there is nothing to score; give a table or metadata, and let --score include it");
}

}  // namespace tmap::inline v0::detail
