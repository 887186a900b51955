#pragma once

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>
#include <ostream>
#include <system_error>
#include <utility>
#include <vector>

#include <tmap/analysis/rankings.hpp>
#include <tmap/formats/load.hpp>
#include <tmap/io/write_analyses.hpp>
#include <tmap/workflow/single_file.hpp>

namespace tmap::inline v0 {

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
