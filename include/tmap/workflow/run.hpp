#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <tmap/data/simulate.hpp>
#include <tmap/formats/write_biom.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/memory.hpp>
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/result_files.hpp>
#include <tmap/workflow/run_record.hpp>
#include <tmap/workflow/run_result.hpp>

/// From files to files: the jobs of the `tmap` command. They need the `tmap::formats` target.
namespace tmap::inline v0 {

namespace detail {

inline Variables variables_to_score(const Study& study, const RunSettings& settings,
                                    const Execution& execution) {
  Variables variables(study.samples);
  if (study.metadata && settings.scored != Scored::table) {
    variables = blaming(
        (settings.files.metadata.empty() ? settings.files.table : settings.files.metadata[0]).string(),
        [&] { return encode(*study.metadata, study.samples, settings.encoding, execution); });
  }
  const DesignOptions& design = settings.encoding.design;
  const bool names_design =
      !(design.subject.value_or("") + design.strata + design.time).empty() || !design.adjust.empty();
  if (names_design && (!study.metadata || settings.scored == Scored::table)) {
    throw InvalidArgument(
        "a study design applies to metadata, but none is scored; give --metadata, and let --score include "
        "it");
  }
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

inline Network non_empty_network(const Study& study, const RunSettings& settings,
                                 const Execution& execution) {
  const Network network = build_network(study, settings, execution);
  if (num_vertices(network) > 0) return network;
  if (study.network)
    throw FileError(settings.files.network.string() +
                    ": the network has no node; build it again with other parameters");
  const Parameters& parameters = origin(network).parameters;
  const std::string cure = parameters.contains("eps")
                               ? message("raise --eps (it is ", std::get<double>(parameters.at("eps")),
                                         ") or --eps-percentile, lower --min-samples")
                               : "lower --min-cluster-size";
  throw InvalidArgument("the network has no node, because every sample is noise in its cells; " + cure +
                        " or --resolution, or use --keep-noise");
}

/// `measures` are the metrics that will be used on its table.
inline Study load_for(const RunSettings& settings, const Names& measures, const Execution& execution) {
  Preparation steps = settings.preparation;
  steps.seed = settings.seed;
  steps.drop_empty = steps.drop_empty || std::ranges::any_of(measures, refuses_empty_samples);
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

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a member built in place
/// Lowers the memory budget of `execution` if the data leaves less.
inline RunResult compute(Job job, const RunSettings& settings, Execution& execution) {
  Study study = load_for(settings, metrics_used(settings, settings.findings.fidelity), execution);
  execution = within_memory(execution, study, settings, job);
  std::optional<Variables> variables;
  if (job == Job::enrichment) {
    variables = variables_to_score(study, settings, execution);
    named_variables(*variables, settings.findings);
  }
  // The analysis comes first, so that it is built in place before the study is moved.
  return {Analysis{non_empty_network(study, settings, execution)}, std::move(study), std::move(variables)};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace detail

/// Reads a study, builds its network unless it has a saved one, scores it if asked, and writes the results.
/// If it fails or is cancelled, whatever `settings.out` held before is left whole.
inline RunResult run(Job job, const RunSettings& settings, const Execution& outer = {}) {
  StageClock clock;
  Execution execution = clock.watching(outer);
  const std::vector<detail::ResultFile> files = detail::result_files(job, settings, execution);
  OutputFolder folder(settings.out, "results", execution);
  folder.require_free("run.json");
  for (const detail::ResultFile& file : files) folder.require_free(file.name);

  RunResult result = detail::compute(job, settings, execution);
  const Network& network = result.analysis.network;
  if (result.variables) detail::score(result, *result.variables, settings, execution);
  execution.report("analyses", 0);
  result.findings.shape = shape(network);
  if (settings.findings.fidelity)
    result.findings.fidelity = fidelity(network, detail::lens_space(result.study, settings), execution);
  if (result.variables)
    detail::interpret(result.findings, result.study, result.analysis, *result.variables, settings, execution);
  parallel_for(execution, "writing", std::ssize(files), [&](Index i) {
    folder.write(files[i].name, [&](std::ostream& out) { files[i].write(out, result); });
  });
  folder.write("run.json", [&](std::ostream& out) {
    write_run_record(out, settings, result, clock.seconds(), execution);
  });
  execution.stop_if_cancelled();
  folder.commit();
  return result;
}

/// Writes the table, `metadata.tsv` and `truth.tsv`.
inline void save_cohort(const Cohort& cohort, const std::filesystem::path& out,
                        TableFormat format = TableFormat::tsv, const Execution& execution = {}) {
  execution.report("writing", 0);
  OutputFolder folder(out, "cohort", execution);
  folder.write(table_file_name(format), [&](std::ostream& file) {
    (format == TableFormat::tsv ? write_table : write_biom)(file, cohort.table);
  });
  folder.write("metadata.tsv", [&](std::ostream& file) { write_metadata(file, cohort.metadata); });
  folder.write("truth.tsv", [&](std::ostream& file) { write_truth(file, cohort.truth); });
  execution.stop_if_cancelled();
  folder.commit();
}

}  // namespace tmap::inline v0
