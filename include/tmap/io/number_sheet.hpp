#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/data/number.hpp>
#include <tmap/data/table.hpp>
#include <tmap/io/sheet.hpp>

namespace tmap::inline v0::detail {

/// A sheet whose cells are all numbers, just as it lies in the file.
struct NumberSheet {
  Table table;
  /// The file is in a format, such as QIIME's classic table, that has a row for each feature.
  bool says_features_in_rows = false;
  bool says_samples_in_rows = false;
};

class NumberSheetReader {
 public:
  explicit NumberSheetReader(const TextFile& file) : sheet_(file), numbers_(sheet_.decimal_mark()) {
    for (const std::string& name : sheet_.columns()) {
      refuse_total(name, "column");
      if (names_ids(name) && !names_lineages(name))
        sheet_.fail("the column ", quote(name),
                    " would be counted as data; remove it, or the columns before it");
      const bool is_lineage = names_lineages(name);
      has_lineages_ = has_lineages_ || is_lineage;
      targets_.push_back(name.empty() || is_lineage ? absent : std::ssize(columns_));
      if (targets_.back() == absent) continue;
      columns_.push_back(name);
      cells_needed_ = std::ssize(targets_);
    }
    if (columns_.empty()) sheet_.fail("the header names no column of numbers");
  }

  NumberSheet read(const Execution& execution) && {
    Names rows;
    while (sheet_.next_row()) {
      if (rows.size() % 256 == 0) execution.report("reading", sheet_.done());
      refuse_total(sheet_.id(), "row");
      rows.emplace_back(sheet_.id());
      read_row();
    }
    if (const auto doubt = numbers_.doubt()) sheet_.fail_at(doubt->place, doubt->reason);
    return {Table(std::move(values_), std::move(rows), std::move(columns_)),
            has_lineages_ || names_feature_ids(sheet_.corner()), names_sample_ids(sheet_.corner())};
  }

 private:
  void refuse_total(std::string_view name, std::string_view kind) const {
    if (is_one_of(fold(name),
                  {"total", "totals", "sum", "grandtotal", "subtotal", "totalreads", "totalcount",
                   "totalcounts", "totalabundance", "readcount", "librarysize", "rowsums", "colsums"})) {
      sheet_.fail("the ", kind, ' ', quote(name),
                  " would be counted as data; remove it, or rename it if it is no sum");
    }
  }

  void read_row() {
    const auto cells = sheet_.cells();
    if (std::ssize(cells) < cells_needed_) {
      sheet_.fail("the row ", quote(sheet_.id()), " ends before column ",
                  quote(sheet_.columns()[cells_needed_ - 1]),
                  "; fill it in, or get the file again if it was cut off");
    }
    for (Index column = 0; column < std::ssize(cells); ++column) {
      const std::string_view cell = cells[column];
      if (targets_[column] != absent) {
        if (cell != "0") values_.add(targets_[column], number_in(cell, column));
      } else if (!cell.empty() && sheet_.columns()[column].empty()) {
        sheet_.fail("column ", sheet_.number(column), " holds ", quote(cell),
                    " but has no name; name or remove it");
      }
    }
    values_.end_sample();
  }

  double number_in(std::string_view cell, Index column) {
    if (const auto value = numbers_.read(cell, sheet_.line())) return *value;
    const std::string place =
        message("row ", quote(sheet_.id()), ", column ", quote(sheet_.columns()[column]));
    if (cell.empty()) sheet_.fail(place, " is empty; write a number there, 0 if nothing was counted");
    sheet_.fail(place, " holds ", quote(cell),
                ", which is not a finite number; correct it, or remove its row or column");
  }

  Sheet sheet_;
  NumberReader numbers_;
  Names columns_;
  std::vector<Index> targets_;  // For each column of the sheet, its place among `columns_`, or `absent`.
  Index cells_needed_ = 0;
  bool has_lineages_ = false;
  Table::Builder values_;
};

inline NumberSheet read_number_sheet(const TextFile& file, const Execution& execution = {}) {
  return NumberSheetReader(file).read(execution);
}

}  // namespace tmap::inline v0::detail
