#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <tmap/io/text.hpp>

/// Measuring text without a font at hand. Lengths in figures are in points.
namespace tmap::inline v0::detail::drawing {

struct Font {
  double size = 7;
  bool is_bold = false;
  std::string_view colour = "#222222";

  [[nodiscard]] constexpr double line_height() const { return 1.3 * size; }
};

inline constexpr Font body_font{};
inline constexpr Font quiet_font{6.5, false, "#595959"};
inline constexpr Font heading_font{8, true};
inline constexpr Font title_font{10, true};

// As bytes of UTF-8, since a compiler may turn an escape of a character into another encoding.
inline constexpr const char* minus_sign = "\xE2\x88\x92";
inline constexpr const char* en_dash = "\xE2\x80\x93";
inline constexpr const char* ellipsis = "\xE2\x80\xA6";
inline constexpr const char* squared_sign = "\xC2\xB2";

/// In thousandths of the font's size: Helvetica's and Arial's for ASCII, and generous for the rest.
constexpr int character_width(char32_t character) {
  constexpr std::array ascii{278,  278, 355, 556, 556, 889, 667, 222, 333, 333, 389, 584, 278, 333, 278, 278,
                             556,  556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
                             1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
                             667,  778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
                             333,  556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
                             556,  556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584};
  if (character >= ' ' && character <= '~') return ascii.at(character - ' ');
  if (character >= 0x300 && character < 0x370) return 0;  // Accents, which sit on the letter before.
  if (character >= 0x1F000) return 1300;                  // Emoji.
  return character >= 0xA0 && character < 0x900 ? 800 : 1000;
}

inline double text_width(std::string_view text, const Font& font) {
  double thousandths = 0;
  while (!text.empty()) thousandths += character_width(take_character(text).value_or(0));
  return thousandths * font.size * (font.is_bold ? 1.12 : 1) / 1000;
}

/// The bytes at the start of `text` that fit in `width`, in whole characters.
inline std::size_t fitting_bytes(std::string_view text, const Font& font, double width) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::string_view before = rest;
    take_character(rest);
    width -= text_width(before.substr(0, before.size() - rest.size()), font);
    if (width < 0) return text.size() - before.size();
  }
  return text.size();
}

/// Cut in the middle if it is too wide, since lineages and levels differ at their ends.
inline std::string shortened(std::string_view text, const Font& font, double width) {
  const double whole = text_width(text, font);
  if (whole <= width + 1e-6) return std::string(text);
  const double room = width - text_width(ellipsis, font);
  std::string_view tail = text.substr(fitting_bytes(text, font, whole - 0.6 * room));
  take_character(tail);
  return std::string(text.substr(0, fitting_bytes(text, font, 0.4 * room))) + ellipsis + std::string(tail);
}

/// Broken into lines at spaces, or within a word that is wider than a line.
inline Names wrapped(std::string_view text, const Font& font, double width) {
  Names lines;
  while (!text.empty()) {
    const std::size_t fits = fitting_bytes(text, font, std::max(width, 2 * font.size));
    const std::size_t space = fits == text.size() ? std::string_view::npos : text.rfind(' ', fits);
    lines.emplace_back(text.substr(0, std::min(space, fits)));
    text.remove_prefix(space == std::string_view::npos ? fits : space + 1);
  }
  return lines;
}

inline std::string spelled(double value, std::chars_format format, int precision) {
  std::array<char, 400> digits{};  // The largest double has 309.
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), value, format, precision).ptr};
}

inline std::string with_decimals(double value, int decimals) {
  return spelled(value, std::chars_format::fixed, decimals);
}

/// For people: with a true minus sign, and no zeros at the end.
inline std::string with_digits(double value, int digits) {
  return (value < 0 ? minus_sign : "") + spelled(std::abs(value), std::chars_format::general, digits);
}

}  // namespace tmap::inline v0::detail::drawing
