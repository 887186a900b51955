#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>

#include <tmap/io/formula_guard.hpp>
#include <tmap/io/number_text.hpp>

namespace tmap::inline v0::detail {

/// A statistic, spelled with six significant digits. A plain `double` is written so that it reads back
/// exactly.
class Rounded {
 public:
  explicit Rounded(double value) : value_(value) {
    if (std::isnan(value)) return;
    char* first = digits_.data();
    length_ =
        std::to_chars(first, first + digits_.size(), value + 0.0, std::chars_format::general, 6).ptr - first;
  }

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] std::string_view text() const { return {digits_.data(), length_}; }

 private:
  double value_;
  std::array<char, 16> digits_{};
  std::size_t length_ = 0;
};

/// Writes tab-separated rows, whatever the locale. Text stays text in a spreadsheet; NaN is an empty cell.
class TsvWriter {
 public:
  explicit TsvWriter(std::ostream& out) : out_(&out) {}

  template <class... Cells>
  void add(const Cells&... cells) {
    ((put(cells), row_ += '\t'), ...);
  }

  /// Adds `cells`, if any, and ends the row.
  template <class... Cells>
  void row(const Cells&... cells) {
    add(cells...);
    row_.back() = '\n';
    out_->write(row_.data(), std::ssize(row_));
    row_.clear();
  }

 private:
  void put(std::string_view text) {
    const bool needs_quotes = std::ranges::any_of(text, [](char letter) {
      return letter == '\t' || letter == '\r' || letter == '\n' || letter == '"';
    });
    if (needs_quotes) row_ += '"';
    if (needs_formula_guard(text)) row_ += '\'';
    if (!needs_quotes) {
      row_ += text;
      return;
    }
    for (const char letter : text) row_.append(letter == '"' ? 2 : 1, letter);
    row_ += '"';
  }

  void put(std::integral auto value) { append_shortest(row_, value); }
  void put(double value) { append_number(row_, value); }
  void put(const Rounded& rounded) { row_ += rounded.text(); }

  std::ostream* out_;
  std::string row_;
};

}  // namespace tmap::inline v0::detail
