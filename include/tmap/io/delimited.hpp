#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include <tmap/data/distance_matrix.hpp>
#include <tmap/data/metadata.hpp>
#include <tmap/data/table.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/io/number_sheet.hpp>
#include <tmap/io/sheet.hpp>
#include <tmap/io/text_file.hpp>

/// Readers of CSV and TSV files. Ids stay text. Each throws `FileError`, with the line and the cure.
namespace tmap::inline v0 {

enum class SamplesIn { rows, columns };

struct TableOptions {
  /// Left out, it follows from `known_samples` and the header; failing those, samples are in rows.
  std::optional<SamplesIn> samples_in{};
  /// Ids that are known to be samples, such as those of the metadata.
  Names known_samples{};
};

struct Orientation {
  SamplesIn samples_in = SamplesIn::rows;
  /// Nothing said which way round the table lies.
  bool is_assumed = false;
};

struct OrientedTable {
  Table table;
  Orientation orientation;
};

namespace detail {

inline Orientation find_orientation(const NumberSheet& sheet, const Names& known_samples,
                                    const std::string& file_name) {
  const auto known = [&](const Names& names) {
    return std::ssize(names) - std::ranges::count(find_each(names, known_samples), absent);
  };
  const Index in_rows = known(sheet.table.samples());
  const Index in_columns = known(sheet.table.features());
  // A table that was turned round may keep its corner cell, so ids on one side alone overrule it.
  if ((in_rows == 0) != (in_columns == 0)) return {in_rows > 0 ? SamplesIn::rows : SamplesIn::columns};
  if (sheet.says_features_in_rows) return {SamplesIn::columns};
  if (sheet.says_samples_in_rows) return {SamplesIn::rows};
  if (in_rows == 0) return {SamplesIn::rows, true};
  // Ids such as 1, 2, 3 are on both sides. A side is taken only if it holds nearly all samples and the other
  // does not.
  const auto holds_most = [&](Index count) { return 10 * count >= 9 * std::ssize(known_samples); };
  if (holds_most(in_rows) != holds_most(in_columns))
    return {holds_most(in_rows) ? SamplesIn::rows : SamplesIn::columns};
  if (sheet.table.samples() == sheet.table.features()) return {SamplesIn::rows, true};
  throw FileError(
      file_name +
      ": both the rows and the columns are named like samples; say which they are with --samples-in");
}

}  // namespace detail

/// The table, and how it was found to lie. Needs memory for the text and for the cells that are not zero.
inline OrientedTable read_oriented_table(const TextFile& file, const TableOptions& options = {},
                                         const Execution& execution = {}) {
  const detail::NumberSheet sheet = detail::read_number_sheet(file, execution);
  const Orientation orientation = options.samples_in
                                      ? Orientation{*options.samples_in}
                                      : detail::find_orientation(sheet, options.known_samples, file.name);
  return {orientation.samples_in == SamplesIn::columns ? transpose(sheet.table) : sheet.table, orientation};
}

inline Table read_table(const TextFile& file, const TableOptions& options = {},
                        const Execution& execution = {}) {
  return read_oriented_table(file, options, execution).table;
}

inline Table read_table(const std::filesystem::path& path, const TableOptions& options = {},
                        const Execution& execution = {}) {
  return read_table(load_file(path), options, execution);
}

/// Ids are in the first column. QIIME's comments and its `#q2:types` row are understood.
inline Metadata read_metadata(const TextFile& file) {
  detail::Sheet sheet(file);
  Metadata metadata;
  for (const std::string& name : sheet.columns())
    metadata.columns.push_back({name, {}, false, sheet.decimal_mark()});
  while (sheet.next_row()) {
    const auto cells = sheet.cells();
    if (detail::fold(sheet.id()) == "q2types") {
      for (Index j = 0; j < std::ssize(cells); ++j)
        metadata.columns[j].is_categorical = detail::fold(cells[j]) == "categorical";
    }
    if (sheet.id().starts_with("#q2:")) continue;
    metadata.samples.emplace_back(sheet.id());
    for (Index j = 0; j < std::ssize(metadata.columns); ++j)
      metadata.columns[j].cells.emplace_back(j < std::ssize(cells) ? cells[j] : std::string_view());
  }
  for (Index j = 0; j < std::ssize(metadata.columns); ++j) {
    Metadata::Column& column = metadata.columns[j];
    if (column.name.empty() && !std::ranges::all_of(column.cells, &std::string::empty)) {
      column.name = detail::message("unnamed column ", sheet.number(j));
    }
  }
  std::erase_if(metadata.columns, [](const Metadata::Column& column) { return column.name.empty(); });
  return metadata;
}

inline Metadata read_metadata(const std::filesystem::path& path) { return read_metadata(load_file(path)); }

/// The lineage of each of `features`, from a file with a row per feature and a column called "taxonomy" or
/// "Taxon": QIIME's and mothur's taxonomy files, or a classic table itself. Empty if it has no such column.
inline std::optional<Names> read_lineages(const TextFile& file, const Names& features) {
  detail::Sheet sheet(file);
  const Index column =
      std::ranges::find_if(sheet.columns(), detail::names_lineages) - sheet.columns().begin();
  if (column == std::ssize(sheet.columns())) return {};
  Names ids;
  Names lineages;
  while (sheet.next_row()) {
    ids.emplace_back(sheet.id());
    lineages.emplace_back(column < std::ssize(sheet.cells()) ? sheet.cells()[column] : std::string_view());
  }
  const std::vector<Index> rows = detail::find_each(features, ids);
  if (const auto lacking = std::ranges::find(rows, detail::absent); lacking != rows.end()) {
    throw FileError(detail::message(file.name, ": there is no lineage for feature ",
                                    detail::quote(features[lacking - rows.begin()]),
                                    "; use the taxonomy that was made for this table"));
  }
  return detail::pick(lineages, rows);
}

/// A square matrix with ids along both sides, which need not be in the same order.
inline DistanceMatrix read_distances(const TextFile& file, const Execution& execution = {}) {
  const Table table = detail::read_number_sheet(file, execution).table;
  const std::vector<Index> columns = detail::find_each(table.samples(), table.features());
  if (table.sample_count() != table.feature_count()) {
    throw FileError(detail::message(file.name, ": a distance matrix is square, but this has ",
                                    detail::counted(table.sample_count(), "row"), " and ",
                                    detail::counted(table.feature_count(), "column")));
  }
  if (const auto lacking = std::ranges::find(columns, detail::absent); lacking != columns.end()) {
    throw FileError(detail::message(file.name, ": the row ",
                                    detail::quote(table.samples()[lacking - columns.begin()]),
                                    " has no column; a distance matrix has the same ids along both sides"));
  }
  return detail::blaming(file.name, [&] {
    return DistanceMatrix(table.to_dense()(Eigen::seq(0, table.sample_count() - 1), columns),
                          table.samples());
  });
}

inline DistanceMatrix read_distances(const std::filesystem::path& path, const Execution& execution = {}) {
  return read_distances(load_file(path), execution);
}

}  // namespace tmap::inline v0
