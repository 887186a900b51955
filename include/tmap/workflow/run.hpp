#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/job_inputs.hpp>
#include <tmap/workflow/memory.hpp>
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/result_files.hpp>
#include <tmap/workflow/run_record.hpp>
#include <tmap/workflow/run_result.hpp>
#include <tmap/workflow/save_cohort.hpp>
#include <tmap/workflow/scoring.hpp>
#include <tmap/workflow/stage_clock.hpp>

/// From files to files: the jobs of the `tmap` command. They need the `tmap::formats` target.
namespace tmap::inline v0 {

namespace detail {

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

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track of a member built in place
/// The variables and the network, with nothing scored yet.
inline RunResult start_result(Job job, Study study, const RunSettings& settings, const Execution& execution) {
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
  const Execution watched = clock.watching(outer);
  const std::vector<detail::ResultFile> files = detail::result_files(job, settings);
  OutputFolder folder(settings.out, "results", watched);
  folder.require_free("run.json");
  for (const detail::ResultFile& file : files) folder.require_free(file.name);

  Study study =
      detail::load_for(settings, detail::metrics_used(settings, settings.findings.fidelity), watched);
  const Execution execution = detail::within_memory(watched, study, settings, job);
  RunResult result = detail::start_result(job, std::move(study), settings, execution);
  const Network& network = result.analysis.network;
  if (result.variables) detail::score(result, *result.variables, settings, execution);
  execution.report("analyses", 0);
  result.findings.shape = shape(network);
  if (settings.findings.fidelity)
    result.findings.fidelity = fidelity(network, detail::lens_space(result.study, settings), execution);
  if (result.variables)
    detail::interpret(result.findings, result.study, result.analysis, *result.variables, settings, execution);
  parallel_for(execution, "writing", std::ssize(files), [&](Index i) {
    folder.write(files[i].name,
                 [&](std::ostream& out) { files[i].write(out, {result, settings, execution}); });
  });
  folder.write("run.json", [&](std::ostream& out) {
    write_run_record(out, settings, result, clock.seconds(), execution);
  });
  execution.stop_if_cancelled();
  folder.commit();
  return result;
}

}  // namespace tmap::inline v0
