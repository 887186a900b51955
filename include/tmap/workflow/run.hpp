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
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/result_files.hpp>
#include <tmap/workflow/run_record.hpp>
#include <tmap/workflow/run_result.hpp>

/// From files to files: the jobs of the `tmap` command. They need the `tmap::formats` target.
namespace tmap::inline v0 {

namespace detail {

inline Variables variables_to_score(const Study& study, const RunSettings& settings) {
  Variables variables(study.samples);
  if (study.metadata && settings.scored != Scored::table) {
    variables = blaming(
        (settings.files.metadata.empty() ? settings.files.table : settings.files.metadata[0]).string(),
        [&] { return encode(*study.metadata, study.samples, settings.encoding); });
  }
  if (study.tables && settings.scored != Scored::metadata)
    variables.append(Variables(study.tables->normalized, study.samples));
  if (variables.size() > 0) return variables;
  for (const Omission& omission : variables.left_out) {
    if (omission.kind != "column") continue;
    throw InvalidArgument(message("there is nothing to score: every metadata column was left out, such as ",
                                  quote(omission.name), " (", omission.reason, ")"));
  }
  throw InvalidArgument("there is nothing to score; give a table or metadata, and let --score include it");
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

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a member built in place
inline RunResult compute(Job job, const RunSettings& settings, const Execution& execution) {
  Names measures{settings.metric.for_clusters};

  if (settings.files.lens.empty() && settings.files.distances.empty() &&
      !std::ranges::all_of(settings.filter.names, uses_features)) {
    measures.push_back(settings.metric.for_lens);
  }
  Study study = load_for(settings, measures, execution);
  Safe<ChosenShuffle> safe = settings.safe;
  safe.seed = settings.seed;
  std::optional<Variables> variables;
  if (job == Job::enrichment) variables = variables_to_score(study, settings);
  const auto make_network = [&](const Study& data) { return non_empty_network(data, settings, execution); };
  // The analysis comes first, so that it is built in place before the study is moved.
  return {
      variables ? analyze(make_network, safe, study, *variables, execution) : Analysis{make_network(study)},
      std::move(study), std::move(variables)};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace detail

/// Reads a study, builds its network unless it has a saved one, scores it if asked, and writes the results.
/// If it fails or is cancelled, whatever `settings.out` held before is left whole.
inline RunResult run(Job job, const RunSettings& settings, const Execution& outer = {}) {
  StageClock clock;
  const Execution execution = clock.watching(outer);
  const std::vector<detail::ResultFile> files = detail::result_files(job, settings);
  OutputFolder folder(settings.out, "results");
  folder.require_free("run.json");
  for (const detail::ResultFile& file : files) folder.require_free(file.name);

  RunResult result = detail::compute(job, settings, execution);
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

/// Writes the distances under the lens's metric to the file `settings.out`, as safely as `run` writes a
/// folder.
inline Study save_distances(const RunSettings& settings, const Execution& execution = {}) {
  const std::string name = settings.out.filename().string();
  if (std::error_code ignored; name.empty() || is_directory(settings.out, ignored)) {
    throw FileError(settings.out.string() + ": this is a folder; name a file for the distances");
  }
  OutputFolder folder(settings.out.has_parent_path() ? settings.out.parent_path() : ".", "wrote-" + name);
  folder.require_free(name);
  Study study = detail::load_for(settings, {settings.metric.for_lens}, execution);
  const AnySpace space = named_space(study, settings.metric.for_lens, settings);
  folder.write(name, [&](std::ostream& out) { write_distances(out, space, execution); });
  execution.stop_if_cancelled();
  folder.commit();
  return study;
}

/// Writes the table, `metadata.tsv` and `truth.tsv`.
inline void save_cohort(const Cohort& cohort, const std::filesystem::path& out,
                        TableFormat format = TableFormat::tsv, const Execution& execution = {}) {
  execution.report("writing", 0);
  OutputFolder folder(out, "cohort");
  folder.write(table_file_name(format), [&](std::ostream& file) {
    (format == TableFormat::tsv ? write_table : write_biom)(file, cohort.table);
  });
  folder.write("metadata.tsv", [&](std::ostream& file) { write_metadata(file, cohort.metadata); });
  folder.write("truth.tsv", [&](std::ostream& file) { write_truth(file, cohort.truth); });
  execution.stop_if_cancelled();
  folder.commit();
}

}  // namespace tmap::inline v0
