#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/data/metadata.hpp>
#include <tmap/io/sheet.hpp>

namespace tmap::inline v0::detail {

/// Applies a row of QIIME 2's that starts with "#q2:". Its tokens for missing values are always understood.
inline void apply_directive(const Sheet& sheet, Metadata& metadata) {
  if (fold(sheet.id()) != "q2types") return;
  for (Index j = 0; j < std::ssize(sheet.cells()); ++j) {
    const std::string type = fold(sheet.cells()[j]);
    if (!is_one_of(type, {"categorical", "numeric", ""})) {
      sheet.fail("column ", quote(sheet.columns()[j]), " has the type ", quote(sheet.cells()[j]),
                 "; write categorical, numeric or nothing");
    }
    metadata.columns[j].is_categorical = type == "categorical";
    metadata.columns[j].is_numeric = type == "numeric";
  }
}

inline void add_sample(const Sheet& sheet, Metadata& metadata) {
  const std::size_t row = metadata.samples.size();
  metadata.samples.emplace_back(sheet.id());
  if (std::ssize(metadata.samples) * std::ssize(metadata.columns) > limits::metadata_cells)
    sheet.fail("the metadata has more cells than the limit of ", limits::metadata_cells,
               "; leave out columns");
  for (auto next = metadata.columns.begin(); const std::string_view cell : sheet.cells()) {
    Metadata::Column& column = *next++;
    if (cell.empty()) continue;
    if (column.is_numeric && !is_missing(cell) && !NumberReader().read(cell)) {
      sheet.fail("column ", quote(column.name), " holds ", quote(cell),
                 ", but its #q2:types cell says numeric; correct one of the two");
    }
    if (column.cells.size() < row) column.cells.resize(row);
    column.cells.emplace_back(cell);
  }
}

inline Metadata read_metadata_sheet(Sheet& sheet) {
  if (sheet.lacks_header() && sheet.records().record().filled() > sheet.number(0))
    sheet.fail("the first row looks like a sample, not names; add a header that starts with 'sample-id'");
  if (sheet.lacks_header()) sheet.name_columns({"treatment"});  // As mothur calls it in a design file.

  Metadata metadata;
  for (const std::string& name : sheet.columns())
    metadata.columns.push_back({.name = name, .decimal_mark = sheet.records().decimal_mark()});
  while (sheet.next_row()) (sheet.id().starts_with("#q2:") ? apply_directive : add_sample)(sheet, metadata);

  for (Index j = 0; j < std::ssize(metadata.columns); ++j) {
    Metadata::Column& column = metadata.columns[j];
    if (column.name.empty() && !column.cells.empty())
      column.name = message("unnamed column ", sheet.number(j));
  }
  std::erase_if(metadata.columns, [](const Metadata::Column& column) { return column.name.empty(); });
  for (Metadata::Column& column : metadata.columns) column.cells.resize(metadata.samples.size());
  return metadata;
}

}  // namespace tmap::inline v0::detail
