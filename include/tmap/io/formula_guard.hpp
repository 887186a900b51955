#pragma once

#include <string_view>

#include <tmap/data/number.hpp>

namespace tmap::inline v0::detail {

/// Whether a spreadsheet would run `text` as a formula. Such a cell is written with an apostrophe before it,
/// which our readers take off again; one that already starts with apostrophes gets another.
inline bool needs_formula_guard(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  if (start == std::string_view::npos || start + 1 == text.size()) return false;
  return std::string_view("=+-@").find(text[start]) != std::string_view::npos &&
         !NumberReader().read(text.substr(start));
}

}  // namespace tmap::inline v0::detail
