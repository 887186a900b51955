#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <tmap/io/number_sheet.hpp>
#include <tmap/io/table_file.hpp>

/// Which way round a delimited table lies.
namespace tmap::inline v0::detail {

/// "OTU_12", "ASV3", a lineage, a sequence, or the hash of one.
inline bool looks_like_feature(std::string_view name) {
  const std::string folded = fold(name);
  const std::size_t digits = folded.find_first_of("0123456789");
  return (digits != std::string::npos &&
          is_one_of(folded.substr(0, digits), {"otu", "zotu", "asv", "denovo"})) ||
         name.find("__") == 1 || std::ranges::count(name, ';') > 1 ||
         (name.size() >= 32 && folded.find_first_not_of("acgtn") == std::string::npos) ||
         (name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos);
}

inline bool looks_like_sample(std::string_view name) {
  const std::string folded = fold(name);
  const std::size_t digits = folded.find_first_of("0123456789");
  return folded.starts_with("sample") ||
         (digits != std::string::npos &&
          is_one_of(folded.substr(0, digits), {"srr", "err", "drr", "srs", "ers"}));
}

/// 1 if most of the first names look like samples, -1 if like features, else 0.
inline int sample_likeness(const Names& names) {
  const auto first = std::span(names).first(std::min<std::size_t>(names.size(), 100));
  if (2 * std::ranges::count_if(first, looks_like_sample) > std::ssize(first)) return 1;
  return 2 * std::ranges::count_if(first, looks_like_feature) > std::ssize(first) ? -1 : 0;
}

inline std::optional<SamplesIn> orientation_by_names(const NumberSheet& sheet) {
  if (sheet.lineages || names_feature_ids(sheet.corner)) return SamplesIn::columns;
  const int rows = sample_likeness(sheet.table.samples());
  const int columns = sample_likeness(sheet.table.features());
  if (rows != columns) return rows > columns ? SamplesIn::rows : SamplesIn::columns;
  return names_sample_ids(sheet.corner) ? std::optional(SamplesIn::rows) : std::nullopt;
}

inline Orientation find_orientation(const NumberSheet& sheet, const Names& known_samples,
                                    const Input& input) {
  const auto known = [&](const Names& names) {
    return std::ssize(names) - std::ranges::count(find_each(names, known_samples), absent);
  };
  const Index in_rows = known(sheet.table.samples());
  const Index in_columns = known(sheet.table.features());
  // A table that was turned round may keep its corner cell, so ids on one side alone overrule it.
  if ((in_rows == 0) != (in_columns == 0)) return {in_rows > 0 ? SamplesIn::rows : SamplesIn::columns};
  if (const auto named = orientation_by_names(sheet)) return {*named};
  if (in_rows == 0) return {SamplesIn::rows, true};
  // Ids such as 1, 2, 3 are on both sides. A side is taken only if it holds nearly all samples and the other
  // does not.
  const auto holds_most = [&](Index count) { return 10 * count >= 9 * std::ssize(known_samples); };
  if (holds_most(in_rows) != holds_most(in_columns))
    return {holds_most(in_rows) ? SamplesIn::rows : SamplesIn::columns};
  if (sheet.table.samples() == sheet.table.features()) return {SamplesIn::rows, true};
  input.fail("both the rows and the columns are named like samples; say which they are with --samples-in");
}

}  // namespace tmap::inline v0::detail
