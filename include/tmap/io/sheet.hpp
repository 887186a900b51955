#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <tmap/io/records.hpp>

namespace tmap::inline v0::detail {

/// A delimited file as a header and rows that each start with a distinct id. All that tables, metadata,
/// taxonomies, distances and lenses have in common is checked here.
class Sheet {
 public:
  /// `input` must outlive the sheet.
  explicit Sheet(Input& input)
      : records_(input), layout_(find_layout(records_.head(), records_.separator())) {
    while (record().line < std::max<Index>(layout_.header_line, 1) && records_.next()) {
    }
    if (layout_.header_line == 0) {
      input.fail(
          "no header was found; the file needs a row of column names, then a row for each id, with tabs, "
          "commas or semicolons between the cells");
    }
    check_quotes();
    const auto cells = whole_row();
    corner_ = layout_.lacks_corner ? "" : cells[0];
    columns_.assign(cells.begin() + (layout_.lacks_corner ? 0 : 1), cells.end());
    // Ids in the wrong column cause all sorts of complaints, so each mentions it.
    if (const auto ids = std::ranges::find_if(columns_, names_sample_ids);
        ids != columns_.end() && !names_ids(corner_))
      records_.hint = message(". If the ids are in ", quote(*ids), ", make that the first column");
  }

  /// The header's cell above the ids.
  [[nodiscard]] const std::string& corner() const { return corner_; }
  /// The header's other cells. Some may be empty.
  [[nodiscard]] const Names& columns() const { return columns_; }
  /// Where a column stands in a spreadsheet, counting from 1.
  [[nodiscard]] Index number(Index column) const { return layout_.margin + column + 2; }
  [[nodiscard]] const Records& records() const { return records_; }

  /// The header looks like one of the rows below it.
  [[nodiscard]] bool lacks_header() const { return layout_.lacks_header; }

  /// Takes the header for the first row, and these names for the columns.
  void name_columns(Names names) {
    columns_ = std::move(names);
    is_row_pending_ = true;
  }

  /// Moves past comments to the next row, whatever it holds. False at the end.
  bool next_unchecked_row() {
    if (!std::exchange(has_checked_header_, true)) {
      records_.input().refuse_part();
      check_header();
    }
    if (std::exchange(is_row_pending_, false)) return true;
    while (records_.next()) {
      if (is_comment()) continue;
      check_quotes();
      const auto margin = std::span(record().cells).first(std::min(layout_.margin, record().width()));
      if (record().width() > layout_.margin && std::ranges::all_of(margin, &std::string_view::empty))
        return true;
      fail("the row has no id in column ", layout_.margin + 1, "; add one, or remove the row");
    }
    return false;
  }

  /// Moves to the next row, which has a new id and fits the header. False at the end.
  bool next_row() {
    if (!next_unchecked_row()) {
      if (ids_.size() > 0) return false;
      records_.input().fail("there is a header but no rows below it; get the file again if it was cut off");
    }
    ids_.add(id(), records_);
    if (record().filled() > full_width()) {
      fail("the row has ", record().filled(), " cells but the header has ", full_width(),
           "; name the extra column, or put quotes around a cell that holds the separator");
    }
    // Some programs leave off empty cells, but not in the last row alone.
    if (record().width() < full_width() && !std::exchange(has_short_row_, true) && ids_.size() > 2 &&
        records_.stops_here())
      fail("the file stops in the middle of the row ", quote(id()),
           "; get it again if it was cut off, or fill the row in");
    return true;
  }

  /// From the id on.
  [[nodiscard]] std::span<const std::string_view> whole_row() const {
    return std::span(record().cells).subspan(layout_.margin);
  }

  [[nodiscard]] std::string_view id() const { return whole_row()[0]; }
  [[nodiscard]] const Names& ids() const { return ids_.names(); }

  /// The row's cells after the id. There may be fewer than there are columns, but not more.
  [[nodiscard]] std::span<const std::string_view> cells() const {
    return whole_row().subspan(1, std::min(whole_row().size() - 1, columns_.size()));
  }

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(Index column) const {
    return column < std::ssize(cells()) ? cells()[column] : std::string_view();
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    records_.fail(parts...);
  }

 private:
  [[nodiscard]] const Record& record() const { return records_.record(); }
  [[nodiscard]] Index full_width() const { return layout_.margin + 1 + std::ssize(columns_); }

  /// A row that starts with # is a comment, unless it is as wide as the others, and the # is part of a word
  /// or the row ends in a number.
  [[nodiscard]] bool is_comment() const {
    const Record& row = record();
    if (!row.starts_with_hash() || row.cells[0].starts_with("#q2:")) return false;
    const bool has_numbers = row.width() == full_width() && NumberReader().read(row.cells.back());
    return (row.cells[0].starts_with("# ") && !has_numbers) || row.filled() == 1 ||
           row.width() < full_width() || row.filled() > full_width();
  }

  void check_header() const {
    std::unordered_map<std::string_view, Index> places(columns_.size());
    for (Index column = 0; column < std::ssize(columns_); ++column) {
      const auto [earlier, is_new] = places.emplace(columns_[column], column);
      if (is_new || columns_[column].empty()) continue;
      fail("columns ", number(earlier->second), " and ", number(column), " are both called ",
           quote(columns_[column]), "; rename or remove one");
    }
  }

  void check_quotes() const {
    if (!record().has_stray_quote) return;
    fail(
        "a cell opens a quote that this row does not close; remove it, or write the cell in quotes with each "
        "quote doubled");
  }

  Records records_;
  Layout layout_;
  std::string corner_;
  Names columns_;
  RowIds ids_;
  bool has_checked_header_ = false;
  bool is_row_pending_ = false;
  bool has_short_row_ = false;
};

}  // namespace tmap::inline v0::detail
