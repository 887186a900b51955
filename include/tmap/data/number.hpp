#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tmap/core/error.hpp>

namespace tmap::inline v0::detail {

/// Reads the numbers of one table or column, with a point or a comma as the decimal mark, and watches for
/// signs that a mark separates thousands instead.
class NumberReader {
 public:
  /// The file's kind says which mark to expect.
  explicit NumberReader(char expected_mark = '.') : expected_mark_(expected_mark) {}

  /// Empty unless all of `text` is a finite number. `place` is handed back with a doubt about it.
  std::optional<double> read(std::string_view text, Index place = 0) {
    // Most cells are counts, which are several times quicker to read as integers.
    constexpr std::size_t most_digits = 9;
    std::uint32_t count = 0;
    std::size_t digits = 0;
    for (; digits < std::min(text.size(), most_digits) && text[digits] >= '0' && text[digits] <= '9';
         ++digits)
      count = 10 * count + (text[digits] - '0');
    if (digits < text.size() || digits == 0) return read_fraction(text, place);
    largest_count_ = std::max(largest_count_, count);
    hundreds_ += count >= 100 ? 1 : 0;
    return count;
  }

  struct Doubt {
    Index place;
    std::string reason;
  };

  /// Why the numbers read so far cannot be trusted, if they cannot: both marks occur; or every mark has three
  /// digits after it, and either is the unexpected one or stands among counts that stop just short of 1000.
  [[nodiscard]] std::optional<Doubt> doubt() const {
    if (!expected_.text.empty() && !unexpected_.text.empty()) {
      return Doubt{unexpected_.place,
                   message(quote(unexpected_.text), " and ", quote(expected_.text),
                           " use different marks; save numbers with one decimal mark and no "
                           "thousands separator")};
    }
    const bool has_hundreds_only = hundreds_ >= 3 && largest_count_ >= 500 && largest_count_ < 1000;
    const Sighting& suspect = unexpected_.text.empty() && has_hundreds_only ? expected_ : unexpected_;
    if (suspect.text.empty() || has_sure_decimal_) return {};
    return Doubt{suspect.place,
                 message(quote(suspect.text),
                         " could have a decimal mark or a thousands separator; "
                         "save numbers without separators, or with another number of decimals")};
  }

 private:
  /// The first number with a certain mark.
  struct Sighting {
    std::string text;
    Index place = 0;
  };

  std::optional<double> read_fraction(std::string_view text, Index place) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    std::size_t mark = 0;
    while (mark < text.size() && text[mark] != '.' && text[mark] != ',') ++mark;
    const bool has_comma = mark < text.size() && text[mark] == ',';
    const std::string_view spelled = has_comma ? respelled_.assign(text).replace(mark, 1, 1, '.') : text;
    double value = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(spelled.begin()), std::to_address(spelled.end()), value);
    if (error != std::errc{} || end != std::to_address(spelled.end()) || !std::isfinite(value)) return {};
    if (mark == text.size()) return value;

    Sighting& sighting = text[mark] == expected_mark_ ? expected_ : unexpected_;
    if (sighting.text.empty()) sighting = {std::string(text), place};
    has_sure_decimal_ = has_sure_decimal_ || !could_be_thousands(text, mark);
    return value;
  }

  static bool could_be_thousands(std::string_view text, std::size_t mark) {
    const std::size_t sign = text[0] == '-' ? 1 : 0;
    return mark > sign && mark - sign <= 3 && text[sign] != '0' && text.size() == mark + 4 &&
           text.find_first_of("eE") == std::string_view::npos;
  }

  char expected_mark_;
  Sighting expected_;
  Sighting unexpected_;
  bool has_sure_decimal_ = false;
  std::uint32_t largest_count_ = 0;
  Index hundreds_ = 0;
  std::string respelled_;
};

}  // namespace tmap::inline v0::detail
