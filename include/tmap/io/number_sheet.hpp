#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/data/table.hpp>
#include <tmap/io/lineage_columns.hpp>
#include <tmap/io/sheet.hpp>

namespace tmap::inline v0::detail {

/// Numbers about a feature that are no sample's.
inline bool names_annotation(std::string_view column) {
  return is_one_of(fold(column), {"ncbitaxid", "cladetaxid", "taxid", "taxonid", "taxonomyid", "confidence"});
}

/// A sheet whose cells are all numbers, just as it lies in the file.
struct NumberSheet {
  Table table;
  std::string corner;
  /// One for each row, if the sheet has columns for them.
  std::optional<Names> lineages;
};

class NumberSheetReader {
 public:
  explicit NumberSheetReader(Sheet& sheet)
      : sheet_(&sheet), lineages_(sheet.columns()), numbers_(sheet.records()) {
    const auto is_number = [](const std::string& name) { return name.empty() || NumberReader().read(name); };
    if (sheet.lacks_header() && std::ranges::all_of(sheet.columns(), is_number) &&
        (first_repeat(sheet.columns()) != absent || !is_number(sheet.corner())) &&
        !counts_up(sheet.columns())) {
      sheet.fail("the first row looks like data, not names; add a header with a name for each column");
    }
    for (const std::string& name : sheet.columns()) {
      refuse_total(name, "column");
      if (names_ids(name) && !names_lineages(name))
        sheet.fail("the column ", quote(name),
                   " would be counted as data; remove it, or the columns before it");
      const bool is_data = !name.empty() && !LineageColumns::is_one(name) && !names_annotation(name);
      targets_.push_back(is_data ? std::ssize(columns_) : absent);
      if (!is_data) continue;
      columns_.push_back(name);
      cells_needed_ = std::ssize(targets_);
    }
    refuse_appended_metadata();
    if (columns_.empty()) sheet.fail("the header names no column of numbers");
  }

  NumberSheet read(const Execution& execution) && {
    std::optional<Names> lineages;
    if (lineages_.are_present()) lineages.emplace();
    for (Index row = 0; sheet_->next_row(); ++row) {
      if (row % 256 == 0) execution.report("reading", sheet_->records().input().done());
      refuse_total(sheet_->id(), "row");
      read_row();
      if (!has_reserved_) reserve();
      if (lineages) lineages->push_back(lineages_.lineage(*sheet_));
    }
    numbers_.finish();
    return {Table(std::move(values_), sheet_->ids(), std::move(columns_)), sheet_->corner(),
            std::move(lineages)};
  }

 private:
  /// Numbers that serve as names.
  static bool counts_up(const Names& names) {
    return std::ranges::is_sorted(names, {}, whole_number) && first_repeat(names) == absent;
  }

  /// QIIME 2's bar plot exports the samples' metadata after the taxa.
  void refuse_appended_metadata() const {
    const auto is_taxon = [](const std::string& name) {
      return name.find("__") != std::string::npos || name.find(';') != std::string::npos ||
             fold(name) == "unassigned";
    };
    const auto other = std::ranges::find_if_not(columns_, is_taxon);
    if (sheet_->corner() != "index" || other == columns_.begin() || other == columns_.end()) return;
    sheet_->fail("the column ", quote(*other),
                 " looks like metadata after the taxa, and would be counted as one; remove such columns, or "
                 "give the table's .qza with --rank");
  }

  void refuse_total(std::string_view name, std::string_view kind) const {
    constexpr std::size_t longest = 24;
    if (name.size() <= longest &&
        is_one_of(fold(name),
                  {"total", "totals", "sum", "grandtotal", "subtotal", "totalreads", "totalcount",
                   "totalcounts", "totalabundance", "readcount", "librarysize", "rowsums", "colsums"})) {
      sheet_->fail("the ", kind, ' ', quote(name),
                   " would be counted as data; remove it, or rename it if it is no sum");
    }
  }

  /// Makes room for the whole file, once enough is behind to judge by.
  void reserve() {
    const double done = sheet_->records().input().done();
    if (done < 0.02) return;
    has_reserved_ = true;
    values_.reserve(static_cast<Index>(std::min(1e8, static_cast<double>(values_.size()) / done)));
  }

  void read_row() {
    const auto cells = sheet_->cells();
    const Names& names = sheet_->columns();
    const std::string_view id = sheet_->id();
    if (std::ssize(cells) < cells_needed_) {
      sheet_->fail("the row ", quote(id), " ends before column ", quote(names[cells_needed_ - 1]),
                   "; fill it in, or get the file again if it was cut off");
    }
    for (Index column = 0; column < std::ssize(cells); ++column) {
      const std::string_view cell = cells[column];
      if (targets_[column] != absent) {
        if (!NumberCells::is_zero(cell))
          values_.add(targets_[column], numbers_.read(cell, id, names[column]));
      } else if (!cell.empty() && names[column].empty()) {
        sheet_->fail("column ", sheet_->number(column), " holds ", quote(cell),
                     " but has no name; name or remove it");
      }
    }
    values_.end_sample();
  }

  Sheet* sheet_;
  LineageColumns lineages_;
  NumberCells numbers_;
  Names columns_;
  std::vector<Index> targets_;  // For each column of the sheet, its place among `columns_`, or `absent`.
  Index cells_needed_ = 0;
  Table::Builder values_;
  bool has_reserved_ = false;
};

inline NumberSheet read_number_sheet(Sheet& sheet, const Execution& execution) {
  return NumberSheetReader(sheet).read(execution);
}

}  // namespace tmap::inline v0::detail
