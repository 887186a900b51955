#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/percentile.hpp>
#include <tmap/data/metadata.hpp>
#include <tmap/data/number.hpp>
#include <tmap/data/read_design.hpp>
#include <tmap/data/variables.hpp>

namespace tmap::inline v0 {

struct EncodeOptions {
  /// A level held by fewer samples gets no variable.
  Index min_level_size = 3;
  /// A column observed in a smaller share of the samples is left out. The paper asks for 0.9.
  double min_completeness = 0;
  /// Fills gaps with the variable's median, as the paper does. Where gaps gather in one region of the
  /// network, that invents findings; by default they stay gaps.
  bool fill_with_median = false;
  DesignOptions design{};
};

namespace detail {

/// Whether a column's name says that its values are labels: "study_id", "PlateID", "subject", "orig_name".
inline bool names_labels(std::string_view name) {
  const std::string folded = fold(name);
  if (is_one_of(folded, {"id", "subject", "participant", "patient", "individual", "donor", "sampleid",
                         "subjectid", "hostsubjectid", "participantid", "patientid"})) {
    return true;
  }
  if (folded.ends_with("taxid") || folded.ends_with("taxonid") || folded.ends_with("name")) return true;
  if (name.size() < 3 || fold(name.substr(name.size() - 2)) != "id") return false;
  const char before = name[name.size() - 3];
  return fold(std::string(1, before)).empty() ||
         (before >= 'a' && before <= 'z' && name[name.size() - 2] == 'I');
}

inline bool holds_labels(const Metadata::Column& column) {
  return column.is_categorical || (!column.is_numeric && names_labels(column.name));
}

inline bool names_barcode_or_primer(std::string_view name) {
  return is_one_of(fold(name),
                   {"barcodesequence", "barcode", "linkerprimersequence", "reverseprimer", "primer"});
}

/// The words for false and for true that one column may use.
inline constexpr std::array<std::array<std::string_view, 4>, 2> truth_words{
    {{"false", "f", "true", "t"}, {"no", "n", "yes", "y"}}};

inline std::optional<double> truth_value(std::string_view cell,
                                         const std::array<std::string_view, 4>& words) {
  const std::string word = fold(cell);
  if (word.size() != cell.size()) return {};
  if (is_one_of(word, {words[0], words[1], "0"})) return 0;
  if (is_one_of(word, {words[2], words[3], "1"})) return 1;
  return {};
}

/// Turns one column into variables, or into the reason why not.
class ColumnEncoder {
 public:
  /// `rows` gives each sample's cell in the column, or `absent`.
  ColumnEncoder(const Metadata::Column& column, Ids rows, const EncodeOptions& options)
      : column_(&column), options_(&options), length_(std::ssize(rows)) {
    std::unordered_map<std::string_view, std::vector<Index>> holders;
    for (Index sample = 0; sample < length_; ++sample)
      if (rows[sample] != absent) holders[column.cells.at(rows[sample])].push_back(sample);
    const bool has_signs =
        std::ranges::any_of(holders, [](const auto& holder) { return is_positive_sign(holder.first); });
    for (auto& [text, samples] : holders)
      if (!is_missing_beside_signs(text, has_signs)) levels_.emplace(text, std::move(samples));
    for (const auto& [text, samples] : levels_) observed_ += std::ssize(samples);
  }

  void add_to(Variables& variables) const {
    if (const auto reason = try_adding(variables))
      variables.left_out.push_back({"column", column_->name, *reason});
  }

 private:
  /// The samples that hold each different cell.
  using Levels = std::map<std::string_view, std::vector<Index>>;
  using Reason = std::optional<std::string>;

  /// With this many different values, a column is no longer a short list of answers.
  static constexpr Index many_levels = 10;
  static constexpr Index many_numbers = 7;

  /// The column under one reading of its cells.
  struct Reading {
    Eigen::VectorXd values;
    Index understood = 0;  // Different cells.
    std::string_view first_failure{};
  };

  template <class Read>
  [[nodiscard]] Reading read_as(Read read) const {
    Reading reading{Eigen::VectorXd::Constant(length_, missing)};
    for (const auto& [text, samples] : levels_) {
      const std::optional<double> value = read(text);
      reading.understood += value ? 1 : 0;
      if (!value && reading.first_failure.empty()) reading.first_failure = text;
      for (const Index sample : samples) reading.values[sample] = value.value_or(missing);
    }
    return reading;
  }

  Reason try_adding(Variables& variables) const {
    if (names_barcode_or_primer(column_->name)) return "barcode or primer";
    if (observed_ == 0) return "no values";
    if (static_cast<double>(observed_) / static_cast<double>(length_) < options_->min_completeness) {
      return message("observed in only ", observed_, " of ", length_, " samples");
    }
    if (levels_.size() == 1) {
      return message("constant: ", quote(levels_.begin()->first),
                     observed_ < length_
                         ? message(" in ", counted(observed_, "sample"), ", and missing in the rest")
                         : "");
    }

    if (!holds_labels(*column_)) {
      NumberReader numbers(column_->decimal_mark);
      const Reading reading = read_as([&](std::string_view text) { return numbers.read(text); });
      if (reading.first_failure.empty()) {
        if (const auto doubt = numbers.doubt()) return doubt->reason;
        return add_measure(reading.values, variables);
      }
      if (reading.understood >= many_numbers && 2 * reading.understood > std::ssize(levels_)) {
        return message("numbers mixed with text such as ", quote(reading.first_failure),
                       "; make each such cell a number or empty");
      }
    }
    for (const auto& words : truth_words) {
      const Reading reading = read_as([&](std::string_view text) { return truth_value(text, words); });
      if (!reading.first_failure.empty()) continue;
      Reason reason = add_measure(reading.values, variables);
      if (!reason)
        variables.set_factor(variables.size() - 1,
                             std::make_shared<const DesignColumn>(
                                 DesignColumn{column_->name, variables.values(variables.size() - 1)}));
      return reason;
    }
    return add_levels(variables);
  }

  Reason add_measure(const Eigen::VectorXd& values, Variables& variables) const {
    const auto [lowest, highest] = std::ranges::minmax(observed(values));
    if (lowest == highest) return "constant";
    add(column_->name, values, variables);
    return {};
  }

  /// "Male", "male" and "MALE." become one level, under the commonest spelling.
  Levels join_spellings(std::vector<Omission>& notes) const {
    std::map<std::string, std::string_view> commonest;
    for (const auto& [text, samples] : levels_) {
      std::string_view& leader = commonest.try_emplace(level_key(text), text).first->second;
      if (samples.size() > levels_.at(leader).size()) leader = text;
    }
    Levels joined;
    for (const auto& [text, samples] : levels_) {
      const std::string_view leader = commonest.at(level_key(text));
      joined[leader].insert(joined[leader].end(), samples.begin(), samples.end());
      if (leader != text)
        notes.push_back({"spelling", message(column_->name, '=', text), "counted as " + quote(leader)});
    }
    return joined;
  }

  Reason add_levels(Variables& variables) const {
    std::vector<Omission> notes;
    const Levels levels = join_spellings(notes);
    const Index level_count = std::ssize(levels);
    if (level_count == 1) return "constant: every value is a spelling of " + quote(levels.begin()->first);
    const auto is_common = [&](const auto& level) {
      return std::ssize(level.second) >= options_->min_level_size;
    };
    const Index common = std::ranges::count_if(levels, is_common);
    if (common == 0 && level_count == observed_) return "identifier: every value is different";
    if (common == 0) return message("no value is held by ", options_->min_level_size, " samples");
    if (!column_->is_categorical && level_count - common > many_levels && 2 * level_count > observed_) {
      return message("free text: ", level_count, " different values in ", observed_, " samples");
    }

    const Eigen::VectorXd zeros = read_as([](std::string_view /*text*/) { return 0.0; }).values;
    variables.left_out.insert(variables.left_out.end(), notes.begin(), notes.end());
    DesignColumn labels{column_->name, zeros};
    for (double label = 0; const auto& level : levels) labels.values(level.second).setConstant(label++);
    const auto factor = std::make_shared<const DesignColumn>(std::move(labels));
    for (const auto& level : levels) {
      std::string name = message(column_->name, '=', level.first);
      if (is_common(level)) {
        Eigen::VectorXd values = zeros;
        for (const Index sample : level.second) values[sample] = 1;
        add(std::move(name), values, variables);
        variables.set_factor(variables.size() - 1, factor);
      } else {
        variables.left_out.push_back(
            {"level", std::move(name), "held by only " + counted(std::ssize(level.second), "sample")});
      }
    }
    return {};
  }

  void add(std::string name, const Eigen::VectorXd& values, Variables& variables) const {
    variables.add(std::move(name), values);
    if (options_->fill_with_median)
      variables.fill_gaps(variables.size() - 1, Percentile{50}.of(observed(values)));
  }

  const Metadata::Column* column_;
  const EncodeOptions* options_;
  Index length_;
  Index observed_ = 0;
  Levels levels_;
};

}  // namespace detail

/// The variables of `metadata` for `samples`, joined by id.
///
/// Numbers stay numbers; True/False and Yes/No become 1/0; other text becomes a 0/1 variable per level,
/// called "column=level". Whatever is not used, samples on one side only included, is in the result's
/// `left_out`. Where subjects repeat, its `design` says so, and tests allow for it.
inline Variables encode(const Metadata& metadata, const Names& samples, const EncodeOptions& options = {},
                        const Execution& execution = {}) {
  detail::require(options.min_completeness >= 0 && options.min_completeness <= 1, "min_completeness",
                  options.min_completeness, "from 0 to 1");
  execution.stop_if_cancelled();
  detail::checked_names(metadata.samples, std::ssize(metadata.samples), "sample");
  const std::vector<Index> rows = detail::find_each(samples, metadata.samples);
  if (std::ranges::count(rows, detail::absent) == std::ssize(rows)) {
    throw InvalidArgument(
        detail::message("no sample id is in both the metadata (", detail::quote_some(metadata.samples, 3),
                        ") and the data (", detail::quote_some(samples, 3),
                        "); the metadata's first column must hold the same ids, spelled the same way"));
  }

  execution.stop_if_cancelled();
  Variables variables(samples);
  std::vector<bool> is_used(metadata.samples.size());
  for (Index sample = 0; sample < std::ssize(samples); ++sample) {
    if (rows[sample] == detail::absent) {
      variables.left_out.push_back({"metadata of sample", samples[sample], "the metadata has no row for it"});
    } else {
      is_used[rows[sample]] = true;
    }
  }
  for (Index row = 0; row < std::ssize(is_used); ++row)
    if (!is_used[row])
      variables.left_out.push_back({"metadata row", metadata.samples[row], "not among the samples"});

  for (const Metadata::Column& column : metadata.columns) {
    if (column.cells.size() != metadata.samples.size()) {
      throw InvalidArgument(detail::message("column ", detail::quote(column.name), " has ",
                                            detail::counted(std::ssize(column.cells), "cell"), " for ",
                                            detail::counted(std::ssize(metadata.samples), "sample")));
    }
    execution.stop_if_cancelled();
    detail::ColumnEncoder(column, rows, options).add_to(variables);
  }
  execution.stop_if_cancelled();
  variables.design = detail::DesignReader(metadata, rows).read(options.design, detail::holds_labels);
  for (const DesignColumn& confounder : variables.design.confounders) {
    for (Index sample = 0; sample < std::ssize(samples); ++sample)
      if (std::isnan(confounder.values[sample]))
        variables.left_out.push_back(
            {"sample in adjusted tests", samples[sample], "it has no " + detail::quote(confounder.name)});
  }
  return variables;
}

}  // namespace tmap::inline v0
