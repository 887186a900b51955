#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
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
  /// Left out, it follows from the format, else from `known_samples`, else samples are in rows.
  std::optional<SamplesIn> samples_in{};
  /// Ids that are known to be samples, such as those of the metadata.
  Names known_samples{};
};

/// Needs memory for the text and for the cells that are not zero.
inline Table read_table(const TextFile& file, const TableOptions& options = {},
                        const Execution& execution = {}) {
  const auto [table, says_features_in_rows] = detail::read_number_sheet(file, execution);
  const auto known_share = [&](const Names& names) {
    const Index unknown = std::ranges::count(detail::find_each(names, options.known_samples), detail::absent);
    return 1 - static_cast<double>(unknown) / static_cast<double>(names.size());
  };
  const double in_rows = known_share(table.samples());
  const double in_columns = known_share(table.features());
  // A table that was turned round may keep its format's corner cell, so ids on the other side alone overrule
  // it.
  const bool seems_turned = says_features_in_rows ? in_columns > 0 || in_rows == 0 : in_columns > in_rows;
  const bool is_turned = options.samples_in ? options.samples_in == SamplesIn::columns : seems_turned;
  return is_turned ? transpose(table) : table;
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
