#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/core/types.hpp>
#include <tmap/io/formula_guard.hpp>
#include <tmap/io/limits.hpp>
#include <tmap/io/text.hpp>

namespace tmap::inline v0::detail {

/// One row of a delimited file. Its cells are trimmed and unquoted.
struct Record {
  std::vector<std::string_view> cells;
  Index line = 0;
  /// A quote in this row is never closed, or swallows what look like whole rows.
  bool has_stray_quote = false;
  /// That quote is still open where the text ends.
  bool runs_off_the_end = false;

  [[nodiscard]] Index width() const { return std::ssize(cells); }

  /// The width without trailing empty cells.
  [[nodiscard]] Index filled() const {
    Index count = width();
    while (count > 0 && cells[count - 1].empty()) --count;
    return count;
  }

  [[nodiscard]] bool starts_with_hash() const { return cells[0].starts_with('#'); }
};

/// Cuts text into records, with the quoting of spreadsheets and any line ending. Cells stay valid for as long
/// as the text and the tokenizer do.
class Tokenizer {
 public:
  /// With a space as the separator, a run of spaces is one.
  Tokenizer(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Skips rows with nothing in them, and stops a row once it is past the limit. False at the end of the
  /// text, and at an empty row past the limit of lines.
  bool next(Record& record) {
    while (at_ < text_.size()) {
      record.cells.clear();
      record.line = line_;
      record.has_stray_quote = record.runs_off_the_end = false;
      if (text_[at_] != '\n' && text_[at_] != '\r') take_cells(record);
      skip('\r');
      skip('\n');
      ++line_;
      widest_ = std::max(widest_, record.width());
      if (record.filled() > 0 || record.width() > limits::columns) return true;
      if (record.line > limits::lines) break;
    }
    return false;
  }

  struct Place {
    std::size_t at = 0;
    Index line = 1;
  };

  /// Where the next record starts.
  [[nodiscard]] Place place() const { return {at_, line_}; }

  /// Goes on with other text, which starts on `line`.
  void resume(std::string_view text, Index line) {
    text_ = text;
    at_ = 0;
    line_ = line;
    unescaped_.clear();
  }

 private:
  bool skip(char letter) {
    if (at_ == text_.size() || text_[at_] != letter) return false;
    ++at_;
    return true;
  }

  [[nodiscard]] bool ends_cell(std::size_t place) const {
    return place == text_.size() || text_[place] == separator_ || text_[place] == '\n' ||
           text_[place] == '\r';
  }

  /// Whether a cell that starts or ends with `letter` needs no trimming or unquoting there.
  static bool is_plain(char letter) { return static_cast<signed char>(letter) > '\''; }

  void take_cells(Record& record) {
    do {
      take_plain_cells(record);
      record.cells.push_back(cell(record));
    } while (record.width() <= limits::columns && skip(separator_));
  }

  /// Takes a run of cells that are plain at both ends, as nearly all are.
  void take_plain_cells(Record& record) {
    if constexpr (std::endian::native != std::endian::little) return;
    const std::string_view text = text_.substr(0, at_ + limits::mebibyte);
    const char separator = separator_;
    std::size_t start = at_;
    for (std::size_t place = start; place + TextWord::size <= text.size(); place += TextWord::size) {
      const TextWord word(text, place);
      for (auto ends = word.find(separator) | word.find('\n') | word.find('\r'); ends != 0;
           ends &= ends - 1) {
        const std::size_t end = place + std::countr_zero(ends) / 8;
        if (text[end] != separator || end == start || !is_plain(text[start]) || !is_plain(text[end - 1])) {
          at_ = start;
          return;
        }
        record.cells.emplace_back(&text[start], end - start);
        start = end + 1;
      }
    }
    at_ = start;
  }

  std::string_view cell(Record& record) {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    const std::size_t start = at_;
    if (start < text_.size() && text_[start] == '"') {
      const std::size_t close = closing_quote(start);
      std::size_t end = close + 1;
      while (close != std::string_view::npos && !ends_cell(end) && text_[end] == ' ') ++end;
      if (close != std::string_view::npos && ends_cell(end)) {
        at_ = end;
        return quoted(text_.substr(start + 1, close - start - 1), record);
      }
      // Otherwise the quote is part of the text, as in `"Big" dog`.
      if (close == std::string_view::npos) record.has_stray_quote = record.runs_off_the_end = true;
    }
    std::size_t end = start;
    while (!ends_cell(end)) ++end;
    at_ = end;
    return tidy(text_.substr(start, end - start));
  }

  [[nodiscard]] std::size_t closing_quote(std::size_t open) const {
    std::size_t close = text_.find('"', open + 1);
    while (close != std::string_view::npos && text_.substr(close, 2) == "\"\"")
      close = text_.find('"', close + 2);
    return close;
  }

  std::string_view quoted(std::string_view inside, Record& record) {
    const Index line_ends = count_line_ends(inside);
    line_ += line_ends;
    if (line_ends > 0 && widest_ > 1 && std::ranges::count(inside, separator_) >= (widest_ - 1) * line_ends &&
        !tidy(inside).empty()) {
      record.has_stray_quote = true;
    }
    if (inside.find('"') == std::string_view::npos) return tidy(inside);
    std::string& unescaped = unescaped_.emplace_back();
    for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) unescaped += inside[i];
    return tidy(unescaped);
  }

  static std::string_view tidy(std::string_view text) {
    if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
    for (std::size_t before = 0; text.size() != before;) {
      before = text.size();
      for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
        if (text.starts_with(space)) text.remove_prefix(space.size());
        if (text.ends_with(space)) text.remove_suffix(space.size());
      }
    }
    return text.starts_with('\'') && needs_formula_guard(text) ? text.substr(1) : text;
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  Index line_ = 1;
  Index widest_ = 0;
  std::deque<std::string> unescaped_;
};

}  // namespace tmap::inline v0::detail
