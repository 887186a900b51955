#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/data/number.hpp>
#include <tmap/io/tokenizer.hpp>

/// Judging, from the first rows of a delimited file, how it is laid out.
namespace tmap::inline v0::detail {

inline bool names_feature_ids(std::string_view cell) {
  return is_one_of(fold(cell), {"otuid", "featureid", "asvid", "zotuid"});
}

inline bool names_ids(std::string_view cell) {
  return names_feature_ids(cell) || is_one_of(fold(cell), {"id", "sampleid", "samplename"});
}

/// The first records that are not plain comments.
inline std::vector<Record> first_records(Tokenizer& tokenizer) {
  constexpr std::size_t most = 30;
  std::vector<Record> records;
  for (Record record; records.size() < most && tokenizer.next(record);)
    if (record.filled() > 1 || !record.starts_with_hash()) records.push_back(record);
  return records;
}

struct CommonWidth {
  Index width = 0;
  Index records = 0;
};

/// The commonest number of cells, among records with two or more.
inline CommonWidth common_width(std::span<const Record> records, Index (Record::*measure)() const) {
  std::map<Index, Index> counts;
  for (const Record& record : records)
    if (record.filled() > 1) ++counts[(record.*measure)()];
  CommonWidth common;
  for (const auto& [width, count] : counts)
    if (count >= common.records) common = {width, count};
  return common;
}

/// A tab if most rows have one. Otherwise the separator that cuts the most rows alike, and a space as a last
/// resort, for R's `write.table`.
inline char find_separator(std::string_view text) {
  char best = ' ';
  Index best_count = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    Tokenizer tokenizer(text, separator);
    const std::vector<Record> records = first_records(tokenizer);
    const Index cut =
        std::ranges::count_if(records, [](const Record& record) { return record.filled() > 1; });
    if (separator == '\t' && 2 * cut > std::ssize(records)) return separator;
    if (const Index count = common_width(records, &Record::width).records; count > best_count) {
      best = separator;
      best_count = count;
    }
  }
  return best;
}

struct Layout {
  Index header_line = 0;      ///< 0 if no row has two cells.
  Index margin = 0;           ///< Empty columns on the left.
  bool lacks_corner = false;  ///< The header has no cell above the ids, as from R's `write.table`.
};

/// Whether `records[0]`, which may also be a title or a comment, is the header of the rest.
inline bool is_header(std::span<const Record> records, Index margin) {
  const Record& record = records[0];
  const Index filled = record.filled() - margin;
  if (filled > 1 && names_ids(record.cells[margin])) return true;
  const auto below = records.subspan(1);
  if (record.starts_with_hash()) {
    if (below.empty() || below[0].starts_with_hash() || below[0].filled() != record.filled()) return false;
    const auto is_number = [](std::string_view cell) { return NumberReader().read(cell).has_value(); };
    return !record.cells[0].starts_with("# ") || std::ranges::any_of(below[0].cells, is_number);
  }
  const Index usual = common_width(below, &Record::filled).width - margin;
  if (filled > 1) return 2 * filled >= usual;
  // One word above rows of two is R's header for a single column, unless a true header follows.
  return usual == 2 && record.width() == 1 && below[0].filled() == 2 && !below[0].cells[0].empty() &&
         !names_ids(below[0].cells[0]) && fold(below[0].cells[0]) != "sample";
}

inline Layout find_layout(std::string_view text, char separator) {
  Tokenizer tokenizer(text, separator);
  const std::vector<Record> records = first_records(tokenizer);
  Layout layout;
  const auto is_margin = [&](const Record& record) {
    return record.filled() == 1 ||
           (layout.margin + 1 < record.filled() && record.cells[layout.margin].empty());
  };
  if (common_width(records, &Record::filled).records < 1) return layout;
  while (std::ranges::all_of(records, is_margin)) ++layout.margin;

  std::span<const Record> rest = records;
  while (!rest.empty() && !is_header(rest, layout.margin)) rest = rest.subspan(1);
  if (rest.empty()) return layout;
  const Record& header = rest[0];
  layout.header_line = header.line;

  const auto is_wider = [&](const Record& row) {
    return row.starts_with_hash() || row.width() > header.width();
  };
  const auto fills_one_more = [&](const Record& row) {
    return !row.starts_with_hash() && row.filled() == header.width() + 1;
  };
  const std::string_view first = header.cells[layout.margin];
  layout.lacks_corner = !first.empty() && !header.starts_with_hash() && !names_ids(first) &&
                        std::ranges::all_of(rest.subspan(1), is_wider) &&
                        std::ranges::any_of(rest, fills_one_more);
  return layout;
}

}  // namespace tmap::inline v0::detail
