#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/data/number.hpp>
#include <tmap/io/tokenizer.hpp>

/// Judging, from the first rows of a delimited file, how it is laid out.
namespace tmap::inline v0::detail {

inline bool names_feature_ids(std::string_view cell) {
  return is_one_of(fold(cell), {"otu", "otuid", "zotu", "zotuid", "asv", "asvid", "feature", "featureid",
                                "taxon", "taxa", "cladename", "observationid"});
}

inline bool names_sample_ids(std::string_view cell) {
  return is_one_of(fold(cell), {"sample", "sampleid", "samplename"});
}

inline bool names_ids(std::string_view cell) {
  return names_feature_ids(cell) || names_sample_ids(cell) || fold(cell) == "id";
}

inline bool names_lineages(std::string_view cell) {
  return is_one_of(fold(cell), {"taxonomy", "taxon", "consensuslineage"});
}

/// The first records that are not plain comments.
inline std::vector<Record> first_records(Tokenizer& tokenizer) {
  constexpr std::size_t most = 30;
  constexpr std::size_t least = 4;
  std::vector<Record> records;
  Index cells = 0;
  for (Record record; records.size() < (cells < 200'000 ? most : least) && tokenizer.next(record);) {
    if (record.width() > limits::columns) break;
    if (record.filled() > 1 || !record.starts_with_hash()) records.push_back(record);
    cells += record.width();
  }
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
  bool lacks_header = false;  ///< What stands in its place looks like one of the rows.
};

/// Whether `records[0]`, which may also be a title or a comment, is the header of the rest.
inline bool is_header(std::span<const Record> records, Index margin) {
  const Record& record = records[0];
  const Index filled = record.filled() - margin;
  const auto below = records.subspan(1);
  if (record.starts_with_hash()) {
    if (filled < 2 || below.empty() || below[0].starts_with_hash()) return false;
    if (record.filled() != below[0].filled() && record.filled() != below[0].width()) return false;
    const auto is_number = [](std::string_view cell) { return NumberReader().read(cell).has_value(); };
    return !record.cells[0].starts_with("# ") || std::ranges::any_of(below[0].cells, is_number);
  }
  const Index usual = common_width(below, &Record::filled).width - margin;
  if (filled > 1) return 2 * filled >= usual;
  // One word above rows of two is R's header for a single column, unless a true header follows.
  return usual == 2 && record.width() == 1 && below[0].filled() == 2 && !below[0].cells[0].empty();
}

/// The header and the records below it. An early row that starts like "sample id" is it, whatever is above.
inline std::span<const Record> from_header(std::span<const Record> records, Index margin) {
  constexpr std::size_t most_rows_above = 5;
  const auto early = records.first(std::min(records.size(), most_rows_above + 1));
  const auto named = std::ranges::find_if(early, [&](const Record& record) {
    return record.filled() - margin > 1 && names_ids(record.cells[margin]);
  });
  if (named != early.end()) return records.subspan(named - early.begin());
  while (!records.empty() && !is_header(records, margin)) records = records.subspan(1);
  return records;
}

/// Whether every row has one cell more than the header, and that is not just a separator at its end.
inline bool lacks_corner(std::string_view text, char separator, const Record& header, Index margin) {
  if (header.cells[margin].empty() || header.starts_with_hash()) return false;
  Tokenizer tokenizer(text, separator);
  bool uses_last = false;
  bool repeats_ids = true;
  Index rows = 0;
  // A late row may be the first to use the last column, so it is looked for to the end.
  for (Record row; (!uses_last || rows < 30) && tokenizer.next(row);) {
    if (row.line <= header.line || row.starts_with_hash()) continue;
    if (row.width() <= header.width() || row.width() > limits::columns) return false;
    uses_last = uses_last || row.filled() == header.width() + 1;
    repeats_ids = repeats_ids && row.cells[margin] == row.cells[margin + 1];
    ++rows;
  }
  return uses_last && (repeats_ids || !names_ids(header.cells[margin]));
}

/// "S12_3" and "S7_10" are both "s0_0".
inline std::string shape_of(std::string_view id) {
  std::string shape;
  for (const char letter : id) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !shape.ends_with('0')) shape += is_digit ? '0' : lower_case(letter);
  }
  return shape;
}

/// Whether `records[0]` is data like the rest, as in mothur's design files and QIIME 1's taxonomies: its
/// first cell is shaped like their ids, or its second is a lineage or the only value and among theirs.
inline bool lacks_header(std::span<const Record> records, Index margin) {
  const Record& first = records[0];
  if (first.filled() < margin + 2 || first.starts_with_hash()) return false;
  const std::string_view id = first.cells[margin];
  const std::string_view value = first.cells[margin + 1];
  if (id.empty() || names_ids(id) || names_lineages(value)) return false;
  const std::string shape = shape_of(id);
  const bool has_digits = shape.find('0') != std::string::npos;
  const auto is_lineage = [](std::string_view cell) {
    return cell.find("__") == 1 || cell.find(';') != std::string_view::npos;
  };
  return std::ranges::any_of(records.subspan(1), [&](const Record& record) {
    if (record.width() < margin + 2) return false;
    const std::string other = shape_of(record.cells[margin]);
    const bool is_alike =
        has_digits ? other == shape : other.find('0') == std::string::npos && first.filled() == margin + 2;
    return (is_alike && ((has_digits && shape != "0") || record.cells[margin + 1] == value)) ||
           (is_lineage(value) && is_lineage(record.cells[margin + 1]));
  });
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

  const std::span<const Record> rest = from_header(records, layout.margin);
  if (rest.empty()) return layout;
  layout.header_line = rest[0].line;
  layout.lacks_corner =
      rest[0].width() > layout.margin && lacks_corner(text, separator, rest[0], layout.margin);
  layout.lacks_header = !layout.lacks_corner && lacks_header(rest, layout.margin);
  return layout;
}

}  // namespace tmap::inline v0::detail
