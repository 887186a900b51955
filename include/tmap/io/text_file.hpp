#pragma once

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

#include <boost/locale/utf.hpp>

#include <tmap/core/error.hpp>

namespace tmap::inline v0 {

/// The bytes of a file, and what to call it in messages. Every reader takes one, so text that is already in
/// memory, or was unpacked, reads like a file.
struct TextFile {
  std::string name;
  std::string text;
};

namespace detail {

[[noreturn]] inline void throw_unreadable(const std::filesystem::path& path, int error) {
  throw FileError(message(path.string(), ": cannot be read: ", std::generic_category().message(error)));
}

inline Index count_line_ends(std::string_view text) {
  Index count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  return count;
}

/// The text without a byte-order mark. Throws unless it is UTF-8.
inline std::string_view checked_text(const TextFile& file) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string_view text = file.text;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::string_view rest = text; !rest.empty();) {
    const auto* at = std::to_address(
        std::ranges::find_if(rest, [](char byte) { return static_cast<signed char>(byte) <= 0; }));
    const char* end = std::to_address(text.end());
    const std::string_view before = text.substr(0, text.size() - (end - at));
    if (at != end && (*at == '\0' || !boost::locale::utf::is_valid_codepoint(Utf8::decode(at, end)))) {
      throw FileError(message(file.name, ", line ", count_line_ends(before) + 1,
                              ": this is not UTF-8 text; save or export the file as CSV or TSV in UTF-8"));
    }
    rest = {at, end};
  }
  return text;
}

/// Runs `step` on what was read from a file, and puts the file's name before any complaint about it.
template <class Step>
auto blaming(const std::string& file_name, Step step) {
  try {
    return step();
  } catch (const InvalidArgument& error) {
    throw FileError(message(file_name, ": ", error.what()));
  }
}

}  // namespace detail

/// Reads a file, or a pipe, to its end.
inline TextFile load_file(const std::filesystem::path& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    detail::throw_unreadable(path, EISDIR);
  const std::ifstream file(path, std::ios::binary);
  if (!file) detail::throw_unreadable(path, errno);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return {path.string(), std::move(bytes).str()};
}

}  // namespace tmap::inline v0
