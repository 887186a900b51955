#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>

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
