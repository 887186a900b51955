#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/data/metadata.hpp>
#include <tmap/data/variables.hpp>

namespace tmap::inline v0 {

/// The metadata columns that make up a `Design`. An empty name is none.
struct DesignOptions {
  /// Left out, a column with a usual name, such as "host_subject_id", if a subject repeats in it.
  std::optional<std::string> subject{};
  std::string strata{};
  /// Numbers, or dates that start with the year.
  std::string time{};
  Names adjust{};
};

namespace detail {

/// How surely a column's name says that it holds subjects; 0 if it does not.
inline Index subject_likeness(std::string_view name) {
  const std::string folded = fold(name);
  if (folded == "hostsubjectid") return 3;
  const auto is_person = [](std::string_view stem) {
    return is_one_of(stem, {"subject", "subj", "hostsubject", "participant", "patient", "individual", "donor",
                            "volunteer", "person", "mouse"});
  };
  for (const std::string_view ending : {"id", "identifier", "no", "nr", "num", "number", "code", "name"}) {
    if (!folded.ends_with(ending)) continue;
    const std::string stem = folded.substr(0, folded.size() - ending.size());
    if (is_person(stem) ||
        (ending != "name" && is_one_of(stem, {"host", "animal", "infant", "baby", "child"})))
      return 2;
  }
  return is_person(folded) || folded == "pid" ? 1 : 0;
}

/// "patient" may say whether a sample is from one.
inline bool is_status(const std::string& cell) {
  return is_one_of(fold(cell), {"yes", "no", "true", "false", "case", "control", "healthy", "patient",
                                "donor", "recipient", "disease", "sick"});
}

class DesignReader {
 public:
  /// `rows` gives each sample's row in the metadata, or `absent`.
  DesignReader(const Metadata& metadata, Ids rows) : metadata_(&metadata), rows_(rows) {}

  /// `holds_labels(column)` tells numbers that are labels from measures.
  template <class Predicate>
  [[nodiscard]] Design read(const DesignOptions& options, Predicate holds_labels) const {
    Design design{options.subject ? repeated_subjects(*options.subject) : recognised_subjects()};
    if (!options.strata.empty()) design.strata = labels(options.strata);
    if (!options.time.empty()) design.times = times(options.time);
    for (const std::string& name : options.adjust) {
      const std::optional<DesignColumn> measure =
          holds_labels(metadata_->column(name)) ? std::nullopt : numbers(name);
      design.confounders.push_back(measure ? *measure : labels(name));
      // Batches 1, 2 and 3 lie on no slope, and levels lose little where a few numbers do.
      constexpr std::size_t few = 12;
      const std::vector<double> known = observed(design.confounders.back().values);
      const std::size_t different = std::set(known.begin(), known.end()).size();
      if (different <= few && 4 * different <= known.size()) design.confounders.back().is_categorical = true;
    }
    return design;
  }

 private:
  /// Empty where it is missing.
  [[nodiscard]] std::vector<std::string_view> cells(const std::string& name) const {
    const Names& column = metadata_->column(name).cells;
    const bool has_signs = std::ranges::any_of(column, is_positive_sign);
    std::vector<std::string_view> found;
    for (const Index row : rows_)
      found.push_back(row == absent || is_missing_beside_signs(column.at(row), has_signs) ? std::string_view()
                                                                                          : column[row]);
    return found;
  }

  static void require_values(const DesignColumn& column) {
    if (column.values.array().isNaN().all())
      throw InvalidArgument(message("the column ", quote(column.name), " has no values for these samples"));
  }

  /// Numbered in the order of their text. Spellings that `encode` joins are one label, unless they are ids.
  [[nodiscard]] DesignColumn labels(const std::string& name, bool are_ids = false) const {
    const std::vector<std::string_view> texts = cells(name);
    const auto key = [&](std::string_view text) { return are_ids ? std::string(text) : level_key(text); };
    std::map<std::string, double> numbers;
    for (const std::string_view text : texts) numbers.emplace(key(text), 0);
    for (double next = 0; auto& [text, number] : numbers) number = text.empty() ? missing : next++;
    DesignColumn column{name, Eigen::VectorXd(texts.size())};
    for (Index sample = 0; sample < column.values.size(); ++sample)
      column.values[sample] = numbers.at(key(texts[sample]));
    if (!are_ids) require_values(column);
    return column;
  }

  /// Empty if no cell is a number. Throws if only some are.
  [[nodiscard]] std::optional<DesignColumn> numbers(const std::string& name) const {
    NumberReader reader(metadata_->column(name).decimal_mark);
    DesignColumn column{name, Eigen::VectorXd(rows_.size()), false};
    std::string_view text;
    for (Index sample = 0; const std::string_view cell : cells(name)) {
      column.values[sample] = reader.read(cell).value_or(missing);
      if (std::isnan(column.values[sample++]) && !cell.empty()) text = cell;
    }
    if (column.values.array().isNaN().all()) return {};
    if (const auto doubt = reader.doubt())
      throw InvalidArgument(message("in the column ", quote(name), ", ", doubt->reason));
    if (text.empty()) return column;
    throw InvalidArgument(
        message("the column ", quote(name), " mixes numbers with text such as ", quote(text),
                "; make each such cell a number or empty, or mark the column as categorical"));
  }

  [[nodiscard]] DesignColumn times(const std::string& name) const {
    if (auto measure = numbers(name)) return *measure;
    for (const std::string_view cell : cells(name)) {
      const bool is_iso_date = cell.size() >= 10 && cell[4] == '-' && cell[7] == '-' &&
                               cell.find_first_not_of("0123456789-") >= 10;
      if (!cell.empty() && !is_iso_date)
        throw InvalidArgument(message("the time ", quote(cell), " in the column ", quote(name),
                                      " has no sure order; write a number, or a date such as 2024-01-31"));
    }
    return labels(name);
  }

  /// Empty unless there are several subjects and one of them repeats: otherwise samples are as good as
  /// independent.
  [[nodiscard]] std::optional<DesignColumn> repeated_subjects(const std::string& name) const {
    if (name.empty()) return {};
    DesignColumn column = labels(name, true);
    const auto known = static_cast<double>((!column.values.array().isNaN()).count());
    const double subjects = column.values.array().isNaN().select(-1.0, column.values).maxCoeff() + 1;
    const bool is_one_subject = subjects == 1 && known == static_cast<double>(rows_.size());
    return subjects < known && !is_one_subject ? std::optional(column) : std::nullopt;
  }

  [[nodiscard]] std::optional<DesignColumn> recognised_subjects() const {
    for (Index likeness = 3; likeness > 0; --likeness) {
      for (const Metadata::Column& column : metadata_->columns) {
        if (subject_likeness(column.name) != likeness) continue;
        const auto is_bit = [](const std::string& cell) {
          return is_missing(cell) || is_one_of(fold(cell), {"0", "1", "y", "n"});
        };
        if (likeness == 1 &&
            (std::ranges::any_of(column.cells, is_status) || std::ranges::all_of(column.cells, is_bit)))
          continue;
        if (auto subjects = repeated_subjects(column.name)) return subjects;
      }
    }
    return {};
  }

  const Metadata* metadata_;
  Ids rows_;
};

}  // namespace detail
}  // namespace tmap::inline v0
