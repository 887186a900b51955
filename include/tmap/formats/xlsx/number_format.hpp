#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <tmap/core/names.hpp>
#include <tmap/data/number.hpp>
#include <tmap/io/number_text.hpp>

namespace tmap::inline v0::detail {

/// The little of a cell's number format that changes what the number means. Rounding, percent signs and
/// separators are only looks, and are ignored.
class NumberFormat {
 public:
  NumberFormat() = default;

  /// One of the formats that ECMA-376, 18.8.30, numbers without spelling them out.
  static NumberFormat built_in(Index id) {
    if ((id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
      return spelled("y");
    return spelled((id >= 18 && id <= 21) || id == 45 || id == 47 ? "h" : "");
  }

  static NumberFormat spelled(std::string_view code) {
    NumberFormat format;
    if (code.find_first_not_of('0') == std::string_view::npos)
      format.least_digits_ = std::min<std::size_t>(code.size(), 30);
    std::string letters;
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (code[i] == '"' || code[i] == '[') {
        i = std::min(code.size(), code.find(code[i] == '"' ? '"' : ']', i + 1));
      } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
        ++i;
      } else {
        letters += lower_case(code[i]);
      }
    }
    const bool is_duration = code.starts_with("[h") || code.starts_with("[m") || code.starts_with("[s");
    format.has_time_ = !is_duration && letters.find_first_of("hs") != std::string::npos;
    format.has_date_ =
        !is_duration && letters.find_first_of(format.has_time_ ? "yd" : "ymd") != std::string::npos;
    return format;
  }

  /// Appends the number that a sheet stores as `stored`: a date or time in ISO form, a code with its zeros,
  /// and any other in the fewest digits that give it back.
  void append(std::string& out, std::string_view stored, bool counts_from_1904) const {
    if (is_digits(stored) && !has_date_ && !has_time_) return append_padded(out, stored);
    const auto value = NumberReader().read(stored);
    constexpr double last_day = 2'958'466;
    if (!value) {
      out += "#NUM!";
    } else if ((has_date_ || has_time_) && *value >= 0 && *value < last_day) {
      append_moment(out, *value, counts_from_1904);
    } else {
      append_padded(out, spell_number(*value));
    }
  }

 private:
  static bool is_digits(std::string_view text) {
    return std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
  }

  void append_padded(std::string& out, std::string_view number) const {
    if (number.size() < least_digits_ && is_digits(number)) out.append(least_digits_ - number.size(), '0');
    out += number;
  }

  void append_moment(std::string& out, double serial, bool counts_from_1904) const {
    using namespace std::chrono;
    // Excel counts a 29 February 1900, which never was.
    const sys_days epoch =
        counts_from_1904 ? sys_days(1904y / 1 / 1) : sys_days(1899y / 12 / (serial < 60 ? 31 : 30));
    const sys_seconds moment = epoch + seconds(std::llround(serial * 86'400));
    const year_month_day date(floor<days>(moment));
    const hh_mm_ss time(moment - floor<days>(moment));
    const auto two = [](auto number) { return message(number < 10 ? "0" : "", number); };
    const bool shows_date = has_date_ || serial >= 1;
    if (shows_date)
      out += message(int{date.year()}, '-', two(unsigned{date.month()}), '-', two(unsigned{date.day()}));
    if (shows_date && time.to_duration() == seconds::zero()) return;
    out += message(shows_date ? " " : "", two(time.hours().count()), ':', two(time.minutes().count()), ':',
                   two(time.seconds().count()));
  }

  bool has_date_ = false;
  bool has_time_ = false;
  std::size_t least_digits_ = 0;
};

}  // namespace tmap::inline v0::detail
