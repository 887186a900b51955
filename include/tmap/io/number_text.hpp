#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Appends the fewest characters that give `value` back, whatever the locale.
template <class Number>
void append_shortest(std::string& text, Number value) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr - digits.data());
}

/// The same, but a whole number is "100000" and never "1e+05", since it may be an id; and NaN is nothing.
inline void append_number(std::string& text, double value) {
  constexpr double largest_count = 1e15;
  if (std::abs(value) < largest_count && value == std::trunc(value))
    return append_shortest(text, static_cast<Index>(value));
  if (!std::isnan(value)) append_shortest(text, value);
}

inline std::string spell_number(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

}  // namespace tmap::inline v0::detail
