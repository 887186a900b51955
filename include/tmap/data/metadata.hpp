#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/number.hpp>

namespace tmap::inline v0 {

/// What is known about each sample, still as text. `encode` turns it into variables.
struct Metadata {
  struct Column {
    std::string name;
    Names cells{};  ///< One for each sample.
    /// Its values are labels even if they look like numbers.
    bool is_categorical = false;
    /// The mark to expect in its numbers.
    char decimal_mark = '.';
    /// Its values are measures even if its name suggests labels.
    bool is_numeric = false;
  };

  Names samples;
  std::vector<Column> columns;

  [[nodiscard]] const Column& column(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    if (found != columns.end()) return *found;
    Names names;
    for (const Column& other : columns)
      names.insert(detail::fold(other.name) == detail::fold(name) ? names.begin() : names.end(), other.name);
    throw InvalidArgument(detail::message("the metadata has no column called ", detail::quote(name),
                                          "; it has ", detail::quote_some(names, 8)));
  }
};

/// Whether a cell says "not known": it is empty, or holds one of the usual tokens in any case and spelling.
/// "None" is not among them, because it is so often an answer.
inline bool is_missing(std::string_view cell) {
  if (cell.empty()) return true;
  if (detail::is_one_of(cell, {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"})) return true;
  if (cell.back() >= '0' && cell.back() <= '9') return false;
  const std::string word = detail::fold(cell);
  if (word.empty()) return detail::is_one_of(cell, {"-", "--", ".", "?"});
  if (word == "na") return cell.back() != '+' && cell.back() != '-';  // Not "Na+".
  return (word.starts_with("missing") && cell.find(':') != std::string_view::npos) ||
         detail::is_one_of(word,
                           {"nan", "null", "nodata", "missing", "unknown", "unspecified", "notcollected",
                            "notprovided", "notapplicable", "notavailable", "restrictedaccess", "xxqiitaxx"});
}

namespace detail {

inline bool is_positive_sign(std::string_view cell) { return cell == "+" || cell == "++"; }

/// In a column that has positive signs, "-" is a negative result.
inline bool is_missing_beside_signs(std::string_view cell, bool has_signs) {
  return is_missing(cell) && (!has_signs || cell != "-");
}

/// What is left of a level without its case and a final full stop. In a code of one or two letters, or a
/// genotype such as "AaBB", case counts.
inline std::string level_key(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  std::string key(text);
  for (char& letter : key) letter = lower_case(letter);
  bool is_genotype = key.size() % 2 == 0;
  for (std::size_t i = 0; is_genotype && i < key.size(); i += 2) is_genotype = key[i] == key[i + 1];
  return is_genotype || (key.size() <= 2 && key != "f" && key != "m") ? std::string(text) : key;
}

}  // namespace detail

/// All samples and columns of both, joined by id. A column that both have must agree where both have a value.
inline Metadata merge(Metadata first, const Metadata& second) {
  std::vector<Index> rows = detail::find_each(second.samples, first.samples);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (rows[i] != detail::absent) continue;
    rows[i] = std::ssize(first.samples);
    first.samples.push_back(second.samples[i]);
  }
  for (Metadata::Column& column : first.columns) column.cells.resize(first.samples.size());

  for (const Metadata::Column& added : second.columns) {
    auto column = std::ranges::find(first.columns, added.name, &Metadata::Column::name);
    if (column == first.columns.end()) {
      column =
          first.columns.insert(column, {added.name, Names(first.samples.size()), false, added.decimal_mark});
    }
    column->is_categorical = column->is_categorical || added.is_categorical;
    column->is_numeric = column->is_numeric || added.is_numeric;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      std::string& cell = column->cells[rows[i]];
      if (is_missing(cell)) cell = added.cells.at(i);
      if (cell == added.cells.at(i) || is_missing(added.cells[i])) continue;
      detail::NumberReader numbers;
      if (const auto number = numbers.read(cell); number && number == numbers.read(added.cells[i])) continue;
      throw InvalidArgument(detail::message(
          "column ", detail::quote(added.name), " of sample ", detail::quote(second.samples[i]), " is both ",
          detail::quote(cell), " and ", detail::quote(added.cells[i]), "; rename one of the two columns"));
    }
  }
  return first;
}

}  // namespace tmap::inline v0
