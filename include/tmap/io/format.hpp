#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/io/input.hpp>
#include <tmap/io/text.hpp>

/// Telling formats apart by their first bytes. A file's name never matters.
namespace tmap::inline v0::detail {

enum class Encoding { text, json, hdf5, gzip, zip };

inline std::string_view first_text(Input& input) { return from_first_letter(input.peek(4096)); }

/// Throws, with the cure, for an empty file and for well-known formats that are not read.
inline Encoding find_encoding(Input& input) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> refused{
      {{"\xD0\xCF\x11\xE0", "an old or encrypted Excel workbook; save it as .xlsx with no password"},
       {"BZh91AY", "packed with bzip2; unpack it, or pack it with gzip"},
       {"\xFD\x37zXZ", "packed with xz; unpack it, or pack it with gzip"},
       {"\x28\xB5\x2F\xFD", "packed with zstd; unpack it, or pack it with gzip"},
       {"X\n\0\0"sv, "an R object; save it with write.csv"},
       {"RDX3\n", "an R workspace; save the table with write.csv"},
       {"PAR1\x15", "a Parquet file; save it as CSV"}}};
  const std::string_view head = input.peek(4096);
  if (head.empty()) input.fail("the file is empty; get it again, or check the step that wrote it");
  if (head.starts_with("\x1F\x8B")) return Encoding::gzip;
  if (head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06")) return Encoding::zip;
  if (head.starts_with("\x89HDF")) return Encoding::hdf5;
  for (const auto& [magic, what] : refused)
    if (head.starts_with(magic)) input.fail("this is ", what);
  const std::string_view text = from_first_letter(head);
  const bool opens_object = text.starts_with('{') && from_first_letter(text.substr(1)).starts_with('"');
  return opens_object ? Encoding::json : Encoding::text;
}

/// Throws unless the input can be read without the libraries of `tmap::formats`.
inline void require_plain_text(Input& input) {
  if (find_encoding(input) == Encoding::text) return;
  input.fail(
      "this is not plain text; read it with <tmap/formats/load.hpp>, which takes BIOM, .qza, .xlsx and gzip");
}

/// The number of samples alone on the first line, with the first sample's id straight below it.
inline bool is_phylip(Input& input) {
  const std::string_view text = first_text(input);
  const std::size_t line_end = text.find_first_of("\r\n");
  const std::string_view line = text.substr(0, line_end);
  return line_end != std::string_view::npos &&
         whole_number(line.substr(0, line.find_last_not_of(white_space) + 1)).has_value();
}

inline bool is_ordination(Input& input) { return first_text(input).starts_with("Eigvals"); }

/// A title may start with a bracket too, but has neither a second one nor a comma inside.
inline bool is_newick(Input& input) {
  std::string_view text = from_first_letter(input.peek(limits::mebibyte));
  while (text.starts_with('[') && text.find(']') != std::string_view::npos)
    text = from_first_letter(text.substr(text.find(']') + 1));
  return text.starts_with('(') &&
         (text.find_first_of("(,:", 1) < text.find(')') || text.find(");") == text.find(')'));
}

}  // namespace tmap::inline v0::detail
