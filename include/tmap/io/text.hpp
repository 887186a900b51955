#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/locale/utf.hpp>

#include <tmap/core/error.hpp>

namespace tmap::inline v0::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view white_space = " \t\r\n";

/// Eight bytes of text, searched at once. A search marks the top bit of each byte that it finds.
class TextWord {
 public:
  static constexpr std::size_t size = 8;

  /// `text` has at least `size` bytes from `place` on.
  TextWord(std::string_view text, std::size_t place) { std::memcpy(&bytes_, &text[place], size); }

  [[nodiscard]] std::uint64_t find(char letter) const {
    const std::uint64_t differences = bytes_ ^ (ones * static_cast<unsigned char>(letter));
    return ~(((differences & ~tops) + ~tops) | differences) & tops;
  }

  [[nodiscard]] std::uint64_t find_non_ascii() const { return bytes_ & tops; }

 private:
  static constexpr std::uint64_t ones = 0x0101010101010101U;
  static constexpr std::uint64_t tops = 0x8080808080808080U;
  std::uint64_t bytes_ = 0;
};

inline Index count_line_ends(std::string_view text) {
  Index count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  return count;
}

/// Without a byte-order mark and white space at the start.
inline std::string_view from_first_letter(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text.substr(std::min(text.size(), text.find_first_not_of(white_space)));
}

/// Takes the first character off `text`. Empty if its bytes are not UTF-8.
inline std::optional<char32_t> take_character(std::string_view& text) {
  const auto* at = std::to_address(text.begin());
  const char32_t character = boost::locale::utf::utf_traits<char>::decode(at, std::to_address(text.end()));
  text.remove_prefix(at - std::to_address(text.begin()));
  return boost::locale::utf::is_valid_codepoint(character) ? std::optional(character) : std::nullopt;
}

/// The place of the first byte that is NUL or not UTF-8, or `npos`.
inline std::size_t find_non_text(std::string_view text) {
  for (std::string_view rest = text;;) {
    for (; rest.size() >= TextWord::size; rest.remove_prefix(TextWord::size))
      if (const TextWord word(rest, 0); (word.find('\0') | word.find_non_ascii()) != 0) break;
    const auto is_unusual = [](char byte) { return static_cast<signed char>(byte) <= 0; };
    rest.remove_prefix(std::ranges::find_if(rest, is_unusual) - rest.begin());
    if (rest.empty()) return std::string_view::npos;
    const std::size_t place = text.size() - rest.size();
    if (take_character(rest).value_or(0) == 0) return place;
  }
}

/// Throws unless `text`, which starts on `first_line` of a file, is UTF-8.
inline void require_text(std::string_view text, const std::string& file_name, Index first_line = 1) {
  const std::size_t place = find_non_text(text);
  if (place == std::string_view::npos) return;
  throw FileError(message(file_name, ", line ", first_line + count_line_ends(text.substr(0, place)),
                          ": this is not UTF-8 text; save or export the file as CSV or TSV in UTF-8"));
}

/// Empty unless all of `text` is digits.
inline std::optional<Index> whole_number(std::string_view text) {
  Index value = 0;
  const char* end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, value);
  return result.ec == std::errc{} && result.ptr == end && value >= 0 ? std::optional(value) : std::nullopt;
}

}  // namespace tmap::inline v0::detail
