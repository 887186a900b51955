#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/design.hpp>
#include <tmap/data/sparse_values.hpp>
#include <tmap/data/table.hpp>

namespace tmap::inline v0 {

/// Where a variable came from. The table built the network, so its columns are tied to it by construction:
/// their scores describe the network and are no discovery.
enum class Source { metadata, table };

constexpr std::string_view name(Source source) { return source == Source::table ? "table" : "metadata"; }

struct PerSample {
  static constexpr std::string_view noun = "sample";
};

struct PerNode {
  static constexpr std::string_view noun = "node";
};

template <class Unit>
concept VariableUnit = std::same_as<Unit, PerSample> || std::same_as<Unit, PerNode>;

/// Named variables with a number, or `missing`, for each sample or each node. Which of the two is part of
/// the type, so it is never guessed from a length. Zeros take no room.
template <VariableUnit Unit>
class VariablesOf {
 public:
  /// No variables yet. Values will be matched to the network by position.
  explicit VariablesOf(Index length) : length_(length) {
    detail::require(length >= 0, "the length of a variable", length, "0 or more");
  }

  /// No variables yet. The ids are checked against the network's.
  explicit VariablesOf(Names samples)
    requires std::same_as<Unit, PerSample>
      : length_(std::ssize(samples)),
        samples_(detail::checked_names(std::move(samples), length_, "sample")) {}

  /// A variable for each column of `values`.
  explicit VariablesOf(const Eigen::MatrixXd& values, Names names = {}) : length_(values.rows()) {
    names = detail::checked_names(std::move(names), values.cols(), "variable");
    for (Index j = 0; j < values.cols(); ++j) add(std::move(names[j]), values.col(j));
  }

  /// A variable for each feature of `table`.
  explicit VariablesOf(const Table& table)
    requires std::same_as<Unit, PerSample>
      : VariablesOf(table, table.samples()) {}

  /// The same for `samples`, joined by id. A sample that the table lacks is missing.
  VariablesOf(const Table& table, const Names& samples, const Execution& execution = {})
    requires std::same_as<Unit, PerSample>
      : VariablesOf(samples) {
    const std::vector<Index> rows = detail::find_each(samples, table.samples());
    const Index gaps = std::ranges::count(rows, detail::absent);
    std::vector<Index> sizes(table.feature_count(), gaps);
    for (const Index row : rows) {
      execution.stop_if_cancelled();
      if (row != detail::absent)
        table.for_each_cell(row, [&](Index j, double value) { sizes[j] += value != 0 ? 1 : 0; });
    }
    std::vector<SparseValues> features(sizes.size());
    for (Index j = 0; j < std::ssize(sizes); ++j) features[j].reserve(sizes[j]);
    for (Index i = 0; i < length_; ++i) {
      execution.stop_if_cancelled();
      if (rows[i] == detail::absent) {
        for (SparseValues& feature : features) feature.add(i, missing);
      } else {
        table.for_each_cell(rows[i], [&](Index j, double value) { features[j].add(i, value); });
      }
    }
    for (Index j = 0; j < std::ssize(sizes); ++j)
      push({table.features()[j], Source::table, std::move(features[j]), gaps});
  }

  void add(std::string name, const Eigen::VectorXd& values, Source source = Source::metadata) {
    if (values.size() != length_) {
      throw InvalidArgument(detail::message("variable ", detail::quote(name), " has ",
                                            detail::counted(values.size(), "value"), " for ",
                                            detail::counted(length_, Unit::noun)));
    }
    if (values.array().isInf().any()) {
      throw InvalidArgument(detail::message("variable ", detail::quote(name), " has an infinite value"));
    }
    push({std::move(name), source, SparseValues(values), values.array().isNaN().count()});
  }

  void add(std::string name, const std::vector<double>& values, Source source = Source::metadata) {
    add(std::move(name), Eigen::VectorXd::Map(values.data(), std::ssize(values)), source);
  }

  /// Says that a variable is a level of a text column, which is then also tested as a whole. `factor` labels
  /// every sample.
  void set_factor(Index variable, std::shared_ptr<const DesignColumn> factor) {
    columns_.at(variable).factor = std::move(factor);
  }

  /// Puts `value` in place of the missing ones, which still do not count as observed.
  void fill_gaps(Index variable, double value) {
    detail::require(std::isfinite(value), "the value to fill gaps with", value, "finite");
    const Eigen::VectorXd held = values(variable);
    columns_.at(variable).cells = SparseValues(held.array().isNaN().select(value, held));
  }

  /// Adds the variables of `other`. One whose name is taken gets its source added: "age (table)".
  void append(VariablesOf other) {
    const bool both_named = !samples_.empty() && !other.samples_.empty();
    if (other.length_ != length_ || (both_named && other.samples_ != samples_)) {
      throw InvalidArgument(detail::message("variables can be joined only if they have the same ", Unit::noun,
                                            "s in the same order"));
    }
    if (samples_.empty()) samples_ = std::move(other.samples_);
    if (design.is_empty()) design = std::move(other.design);
    for (Column& column : other.columns_) {
      while (contains(column.name)) column.name += detail::message(" (", tmap::name(column.source), ")");
      push(std::move(column));
    }
    left_out.insert(left_out.end(), other.left_out.begin(), other.left_out.end());
  }

  /// The variables at `positions`, in that order.
  [[nodiscard]] VariablesOf select(Ids positions) const {
    VariablesOf chosen(length_);
    chosen.samples_ = samples_;
    chosen.design = design;
    for (const Index variable : positions) chosen.push(columns_.at(variable));
    return chosen;
  }

  /// The number of variables.
  [[nodiscard]] Index size() const { return std::ssize(columns_); }
  /// The number of values in each.
  [[nodiscard]] Index length() const { return length_; }
  /// Empty if values are matched by position.
  [[nodiscard]] const Names& samples() const { return samples_; }

  [[nodiscard]] const std::string& name(Index variable) const { return columns_.at(variable).name; }
  /// Null unless the variable is a level.
  [[nodiscard]] const DesignColumn* factor(Index variable) const {
    return columns_.at(variable).factor.get();
  }
  /// The name of the text column that it is a level of, or else its own.
  [[nodiscard]] const std::string& column(Index variable) const {
    return factor(variable) == nullptr ? name(variable) : factor(variable)->name;
  }
  [[nodiscard]] Source source(Index variable) const { return columns_.at(variable).source; }
  [[nodiscard]] Index observed_count(Index variable) const { return length_ - columns_.at(variable).gaps; }
  [[nodiscard]] bool contains(const std::string& name) const { return places_.contains(name); }

  [[nodiscard]] Index index_of(const std::string& name) const {
    if (!contains(name)) throw InvalidArgument("there is no variable called " + detail::quote(name));
    return places_.at(name);
  }

  /// One variable in full, with NaN where it is missing.
  [[nodiscard]] Eigen::VectorXd values(Index variable) const { return non_zeros(variable).to_dense(length_); }
  /// The same as they are stored, for work that need not visit zeros.
  [[nodiscard]] const SparseValues& non_zeros(Index variable) const { return columns_.at(variable).cells; }

  /// How the samples depend on each other. `encode` fills it in.
  Design design;
  /// What `encode` could not use, and why.
  std::vector<Omission> left_out;

 private:
  struct Column {
    std::string name;
    Source source = Source::metadata;
    SparseValues cells;
    Index gaps = 0;
    std::shared_ptr<const DesignColumn> factor{};
  };

  void push(Column column) {
    if (!places_.emplace(column.name, size()).second) {
      throw InvalidArgument("the variable name " + detail::quote(column.name) + " is used twice");
    }
    columns_.push_back(std::move(column));
  }

  Index length_;
  Names samples_;
  std::vector<Column> columns_;
  std::unordered_map<std::string, Index> places_;
};

/// Host factors and taxa: a value for each sample.
using Variables = VariablesOf<PerSample>;

/// A value for each vertex of a graph, in the order of `vertices(graph)`.
using NodeVariables = VariablesOf<PerNode>;

namespace detail {

/// Passes over NaN. Summing differences from the first value makes the mean of equal values exactly that
/// value.
struct RunningMean {
  double first = missing;
  double differences = 0;
  Index count = 0;

  void add(double value) {
    if (std::isnan(value)) return;
    if (count++ == 0) first = value;
    differences += value - first;
  }

  [[nodiscard]] double mean() const {
    return count == 0 ? missing : first + differences / static_cast<double>(count);
  }
};

struct ObservedMean {
  double mean = missing;
  Index count = 0;
};

inline ObservedMean observed_mean(const Eigen::VectorXd& values, Ids samples) {
  RunningMean running;
  for (const Index sample : samples) running.add(values[sample]);
  return {running.mean(), running.count};
}

/// The values that are not missing.
inline std::vector<double> observed(const Eigen::VectorXd& values) {
  std::vector<double> present(values.begin(), values.end());
  std::erase_if(present, [](double value) { return std::isnan(value); });
  return present;
}

}  // namespace detail
}  // namespace tmap::inline v0
