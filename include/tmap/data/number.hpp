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

/// Reads the numbers of one table or column, and watches their decimal marks.
///
/// The file's kind says which mark to expect. The other one is accepted too, unless the numbers leave doubt:
/// where "1,234" is the only kind of evidence, it could as well be a thousand and more.
class NumberReader {
 public:
  explicit NumberReader(char expected_mark = '.') : expected_mark_(expected_mark) {}

  /// Empty unless all of `text` is a finite number. `place` is handed back with a doubt about it.
  std::optional<double> read(std::string_view text, Index place = 0) {
    // Most cells are counts, which are several times quicker to read as integers.
    std::uint32_t count = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), count);
    if (error == std::errc{} && end == std::to_address(text.end())) return count;
    return read_with_mark(text, place);
  }

  struct Doubt {
    Index place;
    std::string reason;
  };

  /// Why the numbers read so far cannot be trusted, if they cannot.
  [[nodiscard]] std::optional<Doubt> doubt() const {
    if (unexpected_.empty()) return {};
    if (!expected_.empty()) {
      return Doubt{unexpected_place_,
                   message(quote(unexpected_), " and ", quote(expected_),
                           " use different marks; save numbers with one decimal mark and no "
                           "thousands separator")};
    }
    if (unexpected_is_decimal_) return {};
    return Doubt{unexpected_place_, message(quote(unexpected_),
                                            " could have a decimal mark or a thousands separator; save "
                                            "numbers with '",
                                            expected_mark_, "' as the decimal mark and no separator")};
  }

 private:
  std::optional<double> read_with_mark(std::string_view text, Index place) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    const std::size_t mark =
        std::ranges::find_if(text, [](char c) { return c == '.' || c == ','; }) - text.begin();
    if (mark == text.size()) return parse(text);

    std::optional<double> value;
    if (text[mark] == '.') {
      value = parse(text);
    } else {
      spelling_ = text;
      spelling_[mark] = '.';
      value = parse(spelling_);
    }
    if (!value) return value;
    std::string& example = text[mark] == expected_mark_ ? expected_ : unexpected_;
    if (example.empty() && text[mark] != expected_mark_) unexpected_place_ = place;
    if (example.empty()) example = text;
    if (text[mark] != expected_mark_ && !could_be_thousands(text, mark)) unexpected_is_decimal_ = true;
    return value;
  }

  static std::optional<double> parse(std::string_view text) {
    double value = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    if (error != std::errc{} || end != std::to_address(text.end()) || !std::isfinite(value)) return {};
    return value;
  }

  static bool could_be_thousands(std::string_view text, std::size_t mark) {
    const std::size_t sign = text[0] == '-' ? 1 : 0;
    return mark > sign && mark - sign <= 3 && text[sign] != '0' && text.size() == mark + 4 &&
           text.find_first_of("eE") == std::string_view::npos;
  }

  char expected_mark_;
  std::string expected_;  // The first number seen with each mark.
  std::string unexpected_;
  Index unexpected_place_ = 0;
  bool unexpected_is_decimal_ = false;
  std::string spelling_;
};

}  // namespace tmap::inline v0::detail
