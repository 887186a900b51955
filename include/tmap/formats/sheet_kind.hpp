#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/formats/kind.hpp>
#include <tmap/io/mothur_shared.hpp>
#include <tmap/io/number_sheet.hpp>

/// Guessing what a delimited file holds. Only `inspect` needs to: everywhere else the caller says.
namespace tmap::inline v0::detail {

inline bool heads_taxonomy(const Sheet& sheet) {
  if (sheet.lacks_header())
    return sheet.columns()[0].find(';') != std::string::npos || marked_rank(sheet.columns()[0]);
  const auto belongs = [](const std::string& name) {
    return LineageColumns::is_one(name) ||
           is_one_of(fold(name), {"", "confidence", "consensus", "size", "sequence"});
  };
  return !names_sample_ids(sheet.corner()) && LineageColumns(sheet.columns()).are_present() &&
         std::ranges::all_of(sheet.columns(), belongs);
}

/// What the first rows of a sheet hold.
struct FirstRows {
  bool has_directive = false;
  bool has_text_column = false;
  bool has_gaps = false;
  /// Each row's id is also a column's, and they meet at a zero.
  bool has_zero_diagonal = true;

  explicit FirstRows(Sheet& sheet) {
    const Names& columns = sheet.columns();
    std::vector<Index> text_lead(columns.size());
    NumberReader numbers;
    for (Index row = 0; row < 200 && row * std::ssize(columns) < 200'000 && sheet.next_unchecked_row();
         ++row) {
      has_directive = has_directive || sheet.id().starts_with("#q2:");
      const auto own = std::ranges::find(columns, sheet.id());
      has_zero_diagonal =
          has_zero_diagonal && own != columns.end() && numbers.read(sheet.cell(own - columns.begin())) == 0.0;
      for (Index j = 0; j < std::ssize(columns); ++j) {
        const bool is_gap = is_missing(sheet.cell(j));
        has_gaps = has_gaps || (is_gap && !columns[j].empty());
        if (!is_gap) text_lead[j] += numbers.read(sheet.cell(j)) ? -1 : 1;
      }
    }
    for (Index j = 0; j < std::ssize(columns); ++j)
      has_text_column = has_text_column ||
                        (text_lead[j] > 0 && !names_lineages(columns[j]) && !names_annotation(columns[j]));
  }
};

/// Looks at the start of `input`, and leaves it unread.
inline Kind find_sheet_kind(Input& input) {
  std::size_t looked_at = 0;
  const auto pull = [&](std::span<char> room) {
    const std::size_t count = input.peek(looked_at + room.size()).copy(room.data(), room.size(), looked_at);
    looked_at += count;
    return count;
  };
  Input start(input.name(), pull, {});
  Sheet sheet(start);
  if (is_shared_header(sheet.whole_row())) return Kind::table;
  if (heads_taxonomy(sheet)) return Kind::taxonomy;
  if (names_feature_ids(sheet.corner())) return Kind::table;
  const FirstRows rows(sheet);
  if (rows.has_zero_diagonal) return Kind::distances;
  const bool has_ranks =
      std::ranges::count_if(sheet.columns(), LineageColumns::is_one) > 2 && !names_sample_ids(sheet.corner());
  const bool is_mapping_file =
      sheet.corner() == "#SampleID" && sheet.id().find("__") == std::string_view::npos;
  const bool has_factors = rows.has_directive || is_mapping_file || (rows.has_text_column && !has_ranks) ||
                           (rows.has_gaps && names_ids(sheet.corner()) && sheet.columns().size() < 5);
  return has_factors ? Kind::metadata : Kind::table;
}

}  // namespace tmap::inline v0::detail
