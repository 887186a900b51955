#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include <boost/algorithm/string/replace.hpp>

#include <tmap/report/report.hpp>
#include <tmap/workflow/run_record.hpp>

namespace tmap::inline v0::detail {

/// A report gets mailed, so it names files without their folders.
inline std::vector<Omission> without_folders(std::vector<Omission> left_out, const StudyFiles& files) {
  std::vector<std::filesystem::path> paths = files.metadata;
  paths.insert(paths.end(), {files.table, files.distances, files.lens, files.taxonomy, files.network});
  std::set<std::string, std::greater<>> folders;  // Each before those that hold it.
  for (const std::filesystem::path& path : paths) {
    // Cut from the text, since the separators must stay as they were typed.
    const std::string text = path.string();
    const std::string last = (path.has_filename() ? path : path.parent_path()).filename().string();
    folders.insert(' ' + text.substr(0, text.rfind(last)));
  }
  for (Omission& omission : left_out)
    for (const std::string& folder : folders) boost::replace_all(omission.reason, folder, " ");
  return left_out;
}

inline std::string report_title(const StudyFiles& files) {
  for (const auto& path : {files.table, files.distances, files.metadata.empty() ? "" : files.metadata[0]})
    if (path.has_filename()) return path.filename().string();
  return ReportOptions().title;
}

/// `report.html`. It is written beside other files, so it reports no progress; but it may outlast them, so it
/// keeps the threads.
inline void write_run_report(std::ostream& out, const RunSettings& settings, const RunResult& result,
                             Execution execution) {
  execution.progress = {};
  const Findings& found = result.findings;
  ReportOptions options{.title = report_title(settings.files),
                        .holds_samples = settings.reports_samples,
                        .seed = settings.seed,
                        .left_out = without_folders(result.study.left_out, settings.files),
                        .notes = found.notes,
                        .taxonomy = &result.study.taxonomy};
  if (!result.variables) return write_report(out, result.analysis.network, options, execution);
  options.parameters = scoring_parameters(settings, *result.variables);
  options.parameters["seed"] = std::to_string(settings.seed);
  write_report(
      out, result.analysis, *result.variables, options,
      {&found.strata, &found.metadata_strata, &found.ordination, &found.coenrichment, &result.ranking()},
      execution);
}

}  // namespace tmap::inline v0::detail
