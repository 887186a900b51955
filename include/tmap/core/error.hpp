#pragma once

#include <algorithm>
#include <concepts>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// The base of everything that the library throws. `what()` is written for the person who can mend it.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option or a datum that the operation cannot take. The message names the field and the value.
struct InvalidArgument : Error {
  using Error::Error;
};

/// A policy returned something that its contract forbids.
struct PolicyError : Error {
  using Error::Error;
};

/// A file cannot be read or written. The message names the file, the place and the cure.
struct FileError : Error {
  using Error::Error;
};

/// The caller raised `Execution::cancel`.
struct Cancelled : Error {
  Cancelled() : Error("cancelled") {}
};

namespace detail {

/// Not inlined: there are hundreds of messages, and a stream in each would take seconds to compile.
template <class Part>
[[gnu::noinline]] void add_part(std::string& text, Part part) {
  if constexpr (std::same_as<Part, std::string_view> || std::same_as<Part, const char&>) {
    text += part;
  } else {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(12);
    stream << part;
    text += stream.str();
  }
}

/// The parts one after another, as a stream writes them.
template <class... Parts>
[[gnu::noinline]] std::string message(const Parts&... parts) {
  std::string text;
  (add_part<std::conditional_t<std::convertible_to<Parts, std::string_view>, std::string_view, const Parts&>>(
       text, parts),
   ...);
  return text;
}

template <class Value>
std::string joined(const std::vector<Value>& values, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) text += message(i > 0 ? separator : "", values[i]);
  return text;
}

template <class Value>
[[noreturn]] void refuse(std::string_view field, const Value& value, std::string_view rule) {
  throw InvalidArgument(message(field, " is ", value, ", but must be ", rule));
}

/// Throws "`field` is `value`, but must be `rule`" unless `holds`.
template <class Value>
void require(bool holds, std::string_view field, const Value& value, std::string_view rule) {
  if (!holds) refuse(field, value, rule);
}

/// A user's text in quotes, cut short between two characters if it would swamp a message.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest) return message('\'', text, '\'');
  std::size_t end = longest;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return message('\'', text.substr(0, end), "...'");
}

/// "'a', 'b', 'c' and 12 more".
inline std::string quote_some(const Names& names, std::size_t most = 5) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i)
    text += (i > 0 ? ", " : "") + quote(names[i]);
  return names.size() > most ? message(text, " and ", names.size() - most, " more") : text;
}

/// "1 sample", "2 samples".
inline std::string counted(Index count, std::string_view noun) {
  return message(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace detail
}  // namespace tmap::inline v0
