#pragma once

#include <string>
#include <string_view>

#include <tmap/io/text.hpp>

namespace tmap::inline v0::detail {

/// Appends `text` so that it stays text in an element or an attribute. What XML cannot hold at all, such as
/// most control characters, becomes U+FFFD.
inline void append_xml_text(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text).value_or(0);
    if (std::u32string_view(U"<>&\"'\t\n\r").find(character) != std::u32string_view::npos) {
      out.append("&#").append(std::to_string(character)).append(";");
    } else if (character < ' ' || character == 0xFFFE || character == 0xFFFF) {
      out += "\xEF\xBF\xBD";
    } else {
      out += before.substr(0, before.size() - text.size());
    }
  }
}

}  // namespace tmap::inline v0::detail
