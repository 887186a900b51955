#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include <tmap/core/error.hpp>
#include <tmap/io/layout.hpp>
#include <tmap/io/text_file.hpp>
#include <tmap/io/tokenizer.hpp>

namespace tmap::inline v0::detail {

/// A delimited file as a header and rows that each start with a distinct id. All that tables, metadata,
/// distances and lenses have in common is checked here.
class Sheet {
 public:
  /// `file` must outlive the sheet.
  explicit Sheet(const TextFile& file)
      : name_(file.name),
        text_(checked_text(file)),
        separator_(find_separator(text_)),
        tokenizer_(text_, separator_) {
    if (text_.find_first_not_of(" \t\r\n") == std::string_view::npos)
      throw FileError(name_ + ": the file is empty");
    layout_ = find_layout(text_, separator_);
    if (text_.starts_with('{') && text_.find("\"format\"") != std::string_view::npos) {
      throw FileError(name_ +
                      ": this looks like a BIOM file; export it as text with 'biom convert --to-tsv'");
    }
    if (layout_.header_line == 0) {
      throw FileError(name_ +
                      ": no header was found; the file needs a row of column names, then a row for each id, "
                      "with tabs, commas or semicolons between the cells");
    }
    while (record_.line < layout_.header_line) tokenizer_.next(record_);
    check_quotes();
    const auto cells = std::span(record_.cells).subspan(layout_.margin);
    corner_ = layout_.lacks_corner ? "" : cells[0];
    columns_.assign(cells.begin() + (layout_.lacks_corner ? 0 : 1), cells.end());

    std::unordered_map<std::string_view, Index> places;
    for (Index column = 0; column < std::ssize(columns_); ++column) {
      const auto [earlier, is_new] = places.emplace(columns_[column], column);
      if (is_new || columns_[column].empty()) continue;
      fail("columns ", number(earlier->second), " and ", number(column), " are both called ",
           quote(columns_[column]), "; rename or remove one");
    }
  }

  /// The header's cell above the ids.
  [[nodiscard]] const std::string& corner() const { return corner_; }
  /// The header's other cells. Some may be empty.
  [[nodiscard]] const Names& columns() const { return columns_; }
  /// Where a column stands in a spreadsheet, counting from 1.
  [[nodiscard]] Index number(Index column) const { return layout_.margin + column + 2; }
  /// Files with semicolons come from places that write decimal commas.
  [[nodiscard]] char decimal_mark() const { return separator_ == ';' ? ',' : '.'; }

  /// Moves to the next row, past comments. False at the end.
  bool next_row() {
    do {
      if (tokenizer_.next(record_)) continue;
      if (id_lines_.empty()) throw FileError(name_ + ": there is a header but no rows below it");
      return false;
    } while (is_comment());
    check_quotes();
    const auto margin = std::span(record_.cells).first(std::min(layout_.margin, record_.width()));
    if (record_.width() <= layout_.margin || id().empty() ||
        !std::ranges::all_of(margin, &std::string_view::empty)) {
      fail("the row has no id in column ", layout_.margin + 1, "; add one, or remove the row");
    }
    if (record_.filled() > full_width()) {
      fail("the row has ", record_.filled(), " cells but the header has ", full_width(),
           "; name the extra column, or put quotes around a cell that holds the separator");
    }
    if (const auto [earlier, is_new] = id_lines_.emplace(id(), record_.line); !is_new) {
      fail("the id ", quote(id()), " is also on line ", earlier->second,
           "; rename or remove one of the rows");
    }
    return true;
  }

  [[nodiscard]] std::string_view id() const { return record_.cells[layout_.margin]; }

  /// The row's cells after the id. There may be fewer than there are columns, but not more.
  [[nodiscard]] std::span<const std::string_view> cells() const {
    return std::span(record_.cells)
        .first(std::min(record_.width(), full_width()))
        .subspan(layout_.margin + 1);
  }

  [[nodiscard]] double done() const { return tokenizer_.done(); }

  [[nodiscard]] Index line() const { return record_.line; }

  template <class... Parts>
  [[noreturn]] void fail_at(Index line, const Parts&... parts) const {
    // Ids in the wrong column cause all sorts of complaints, so each mentions it.
    const auto ids = std::ranges::find_if(columns_, names_sample_ids);
    const bool may_be_misplaced = ids != columns_.end() && !names_ids(corner_);
    throw FileError(message(name_, ", line ", line, ": ", parts...,
                            may_be_misplaced
                                ? message(". If the ids are in ", quote(*ids), ", make that the first column")
                                : ""));
  }

  /// Throws, naming the file and the current line.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    fail_at(line(), parts...);
  }

 private:
  [[nodiscard]] Index full_width() const { return layout_.margin + 1 + std::ssize(columns_); }

  /// A row that starts with # is a comment, unless it is as wide as the others, and the # is part of a word
  /// or the row ends in a number.
  [[nodiscard]] bool is_comment() const {
    if (!record_.starts_with_hash()) return false;
    if (record_.cells[0].starts_with("#q2:")) return false;
    const bool has_numbers = record_.width() == full_width() && NumberReader().read(record_.cells.back());
    return (record_.cells[0].starts_with("# ") && !has_numbers) || record_.filled() == 1 ||
           record_.width() < full_width() || record_.filled() > full_width();
  }

  void check_quotes() const {
    if (record_.has_stray_quote) {
      fail(
          "a cell opens a quote that this row does not close; remove it, or write the cell in quotes with "
          "each "
          "quote doubled");
    }
  }

  std::string name_;
  std::string_view text_;
  char separator_;
  Tokenizer tokenizer_;
  Layout layout_;
  Record record_;
  std::string corner_;
  Names columns_;
  std::unordered_map<std::string_view, Index> id_lines_;
};

}  // namespace tmap::inline v0::detail
