#pragma once

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <tmap/io/write_analyses.hpp>
#include <tmap/workflow/run.hpp>
#include <tmap/workflow/single_file.hpp>

/// The jobs that come before or after a run, and write one table each.
namespace tmap::inline v0 {

/// Writes the distances under the lens's metric to the file `settings.out`.
inline Study save_distances(const RunSettings& settings, const Execution& execution = {}) {
  return detail::save_as(
      settings.out, "the distances", execution,
      [&] { return detail::load_for(settings, {settings.metric.for_lens}, execution); },
      [&](std::ostream& out, const Study& study) {
        write_distances(out, named_space(study, settings.metric.for_lens, settings), execution);
      });
}

/// Writes `tuning.tsv`.
inline Tuning save_tuning(const RunSettings& settings, Sweep sweep, const Execution& execution = {}) {
  sweep.nerve = settings.nerve;
  sweep.exact_up_to = settings.exact_up_to;
  const auto work = [&] {
    const Study study = detail::load_for(settings, detail::metrics_used(settings, true), execution);
    Parameters ignored;
    return tune(detail::study_lens(study, settings, ignored, execution), detail::lens_space(study, settings),
                detail::cluster_space(study, settings), sweep, execution);
  };
  return detail::save_one(settings.out, "tuning.tsv", execution, work, write_tuning);
}

/// Writes `axes.tsv`. The targets are those in focus, or else all that would be scored.
inline std::vector<AxisMerit> save_axes(const RunSettings& settings, double share,
                                        const Execution& execution = {}) {
  const auto work = [&] {
    const Study study = detail::load_for(settings, detail::metrics_used(settings, false), execution);
    const Variables all = detail::variables_to_score(study, settings, execution);
    const Names& focus = settings.findings.focus;
    Parameters ignored;
    const auto mapper = detail::chosen_mapper(settings);
    return select_axes(detail::study_lens(study, settings, ignored, execution),
                       detail::cluster_space(study, settings), mapper.cover, mapper.clusterer,
                       detail::chosen_scorer(settings, false),
                       focus.empty() ? all : all.select(Among(focus).in(all)), share, execution);
  };
  return detail::save_one(settings.out, "axes.tsv", execution, work, write_axes);
}

struct ClassicTests {
  Study study;
  Variables variables;
  std::vector<ColumnTest> envfit;
  std::vector<ColumnTest> permanova;
  std::vector<ColumnTest> anosim;
};

/// Writes `tests.tsv`: envfit on the lens, and PERMANOVA and ANOSIM on the lens's distances, for each
/// metadata column.
inline ClassicTests save_tests(RunSettings settings, const Execution& execution = {}) {
  settings.scored = Scored::metadata;
  settings.encoding.min_level_size = 2;  // A column is tested as a whole, so a pair of samples is a group.
  const auto work = [&] {
    Study study = detail::load_for(
        settings, settings.files.distances.empty() ? Names{settings.metric.for_lens} : Names{}, execution);
    Variables variables = detail::variables_to_score(study, settings, execution);
    Parameters ignored;
    const Lens lens = detail::study_lens(study, settings, ignored, execution);
    const AnySpace space =
        study.distances ? *study.distances : keep_distances(detail::lens_space(study, settings), execution);
    const TestOptions options{settings.safe.permutations, settings.seed};
    ClassicTests found{std::move(study), std::move(variables), {}, {}, {}};
    found.anosim =
        anosim(space, found.variables, options, execution);  // It needs the most memory, so it fails first.
    found.permanova = permanova(space, found.variables, options, execution);
    found.envfit = envfit(lens, found.variables, options, execution);
    return found;
  };
  return detail::save_one(settings.out, "tests.tsv", execution, work,
                          [](std::ostream& out, const ClassicTests& found) {
                            write_tests(out, found.envfit, found.permanova, found.anosim);
                          });
}

struct RankingComparison {
  std::vector<RankingStep> steps;  ///< Of the first two.
  SharedTop top;
};

/// Writes `rankings.tsv`. Each of `paths` is a folder of results, or a table with names in its first column,
/// best first. With a `source`, a table that has such a column keeps only the rows of that source.
inline RankingComparison save_comparison(const std::vector<std::filesystem::path>& paths,
                                         std::optional<Source> source, Index top,
                                         const std::filesystem::path& out, const Execution& execution = {}) {
  const auto read = [&](const std::filesystem::path& path) {
    std::error_code ignored;
    const Metadata table =
        load_metadata(is_directory(path, ignored) ? detail::whole_results(path) / "summary.tsv" : path);
    const auto sources = std::ranges::find(table.columns, "source", &Metadata::Column::name);
    std::vector<Index> rows = detail::first_indices(std::ssize(table.samples));
    if (source && sources != table.columns.end())
      std::erase_if(rows, [&](Index row) { return sources->cells[row] != name(*source); });
    return detail::pick(table.samples, rows);
  };
  const auto work = [&] {
    std::vector<Names> rankings;
    std::ranges::transform(paths, std::back_inserter(rankings), read);
    SharedTop shared = shared_top(rankings, top);
    RankingComparison found{compare_rankings(rankings[0], rankings[1]), std::move(shared)};
    if (found.steps.empty())
      throw FileError(detail::message("no name is ranked in both ", paths[0].string(), " and ",
                                      paths[1].string(), "; check --source, and how the names are spelled"));
    return found;
  };
  return detail::save_one(
      out, "rankings.tsv", execution, work,
      [](std::ostream& file, const RankingComparison& found) { write_ranking_steps(file, found.steps); });
}

}  // namespace tmap::inline v0
