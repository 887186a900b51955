#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <tmap/io/format.hpp>
#include <tmap/io/layout.hpp>
#include <tmap/io/tokenizer.hpp>

namespace tmap::inline v0::detail {

/// The records of a delimited file, read through a window of whole lines. Memory follows the longest line,
/// not the size of the file.
class Records {
 public:
  /// `input` must outlive this. Without a separator, the first lines decide.
  explicit Records(Input& input, std::optional<char> separator = {}) : input_(&input) {
    require_plain_text(input);
    if (input.peek(3) == byte_order_mark) input.skip(3);
    load(limits::mebibyte);
    constexpr Index lines_to_judge_by = 8;
    while (!is_last_ && can_grow() && !has_lines(lines_to_judge_by)) load(2 * wanted_);
    if (is_last_ && window_.find_first_not_of(white_space) == std::string_view::npos)
      input.fail("the file is empty but for white space; get it again, or check the step that wrote it");
    separator_ = separator ? *separator : find_separator(window_);
    tokenizer_ = {window_, separator_};
  }

  /// The first lines, until `next` is called.
  [[nodiscard]] std::string_view head() const { return window_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// Files with semicolons come from places that write decimal commas.
  [[nodiscard]] char decimal_mark() const { return separator_ == ';' ? ',' : '.'; }
  [[nodiscard]] Input& input() const { return *input_; }

  /// Moves to the next row that holds anything. False at the end.
  bool next() {
    while (true) {
      const Tokenizer::Place start = tokenizer_.place();
      const bool found = tokenizer_.next(record_);
      if (record_.width() > limits::columns)
        fail("the row has more cells than the limit of ", limits::columns, "; check the file's line ends");
      if (record_.line > limits::lines) fail("the file has more lines than the limit of ", limits::lines);
      const bool may_go_on = record_.runs_off_the_end && (start.at > 0 || can_grow());
      if (is_last_ || (found && !may_go_on)) return found;
      // A quoted cell may go on past the window, so its row is read again in a larger one.
      const Tokenizer::Place kept = found ? start : tokenizer_.place();
      input_->skip(kept.at);
      load(kept.at == 0 ? 2 * wanted_ : limits::mebibyte, kept.line);
      tokenizer_.resume(window_, kept.line);
    }
  }

  /// Its cells are valid until `next` is called.
  [[nodiscard]] const Record& record() const { return record_; }

  /// Whether the file stops in this row, with no line end.
  [[nodiscard]] bool stops_here() const {
    return is_last_ && tokenizer_.place().at == window_.size() && !window_.ends_with('\n') &&
           !window_.ends_with('\r');
  }

  template <class... Parts>
  [[noreturn]] void fail_at(Index line, const Parts&... parts) const {
    throw FileError(message(input_->name(), ", line ", line, ": ", parts..., hint));
  }

  /// Throws, naming the file and the current line.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    fail_at(record_.line, parts...);
  }

  /// Follows every complaint.
  std::string hint;

 private:
  [[nodiscard]] bool can_grow() const { return wanted_ < limits::line_bytes; }

  [[nodiscard]] bool has_lines(Index count) const {
    const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
    std::string_view::iterator at = window_.begin();
    for (; count > 0 && at != window_.end(); --count)
      at = std::find_if(std::find_if_not(at, window_.end(), is_line_end), window_.end(), is_line_end);
    return at != window_.end();
  }

  /// Takes the whole lines among the next `wanted` bytes, or among more if there is none.
  void load(std::size_t wanted, Index first_line = 1) {
    for (wanted_ = wanted;; wanted_ *= 2) {
      window_ = input_->peek(wanted_);
      is_last_ = window_.size() < wanted_;
      if (is_last_) break;
      // A last \r may be half of a line end.
      const std::size_t end =
          window_.find_last_of("\r\n", window_.size() - (window_.ends_with('\r') ? 2 : 1));
      if (end != std::string_view::npos) {
        window_ = window_.substr(0, end + 1);
        break;
      }
      require_text(window_.substr(0, window_.find('\0') + 1), input_->name(), first_line);
      if (can_grow()) continue;
      fail_at(first_line, "the line is longer than the limit of ", limits::line_bytes / limits::mebibyte,
              " MiB; check the file's line ends");
    }
    require_text(window_, input_->name(), first_line);
  }

  Input* input_;
  std::string_view window_;
  std::size_t wanted_ = 0;
  bool is_last_ = false;
  char separator_ = '\t';
  Tokenizer tokenizer_{{}, separator_};
  Record record_;
};

/// The ids of a file's rows, which must differ.
class RowIds {
 public:
  void add(std::string_view id, const Records& records) {
    if (id.empty()) records.fail("the row has no id; add one, or remove the row");
    if (size() == limits::ids) records.fail("the file has more rows than the limit of ", limits::ids);
    if (const auto [earlier, is_new] = lines_.emplace(id, records.record().line); !is_new) {
      records.fail("the id ", quote(id), " is also on line ", earlier->second,
                   "; rename or remove one of the rows");
    }
    names_.emplace_back(id);
  }

  [[nodiscard]] Index size() const { return std::ssize(names_); }
  [[nodiscard]] const Names& names() const { return names_; }

 private:
  std::unordered_map<std::string, Index> lines_;
  Names names_;
};

/// Reads cells that must be numbers.
class NumberCells {
 public:
  explicit NumberCells(const Records& records) : records_(&records), numbers_(records.decimal_mark()) {}

  /// A shortcut for most cells of a table.
  static bool is_zero(std::string_view cell) {
    return cell.size() == 1 ? cell[0] == '0'
                            : cell.size() == 3 && cell[0] == '0' && cell[1] == '.' && cell[2] == '0';
  }

  /// `row` and `column` name the cell in a complaint.
  double read(std::string_view cell, std::string_view row, std::string_view column) {
    if (const auto value = numbers_.read(cell, records_->record().line)) return *value;
    refuse(cell, row, column);
  }

  /// Throws if the numbers, taken together, leave doubt about their decimal mark.
  void finish() const {
    if (const auto doubt = numbers_.doubt()) records_->fail_at(doubt->place, doubt->reason);
  }

 private:
  [[noreturn]] void refuse(std::string_view cell, std::string_view row, std::string_view column) const {
    const std::string place = message("row ", quote(row), ", column ", quote(column));
    if (records_->stops_here() && cell.empty())
      records_->fail("the file is cut off at ", place, "; get it again");
    if (cell.empty()) records_->fail(place, " is empty; write a number there, 0 if nothing was counted");
    records_->fail(place, " holds ", quote(cell),
                   ", which is not a finite number; correct it, or remove its row or column");
  }

  const Records* records_;
  NumberReader numbers_;
};

}  // namespace tmap::inline v0::detail
