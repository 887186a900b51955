#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/stats/layered_values.hpp>

namespace tmap::inline v0::detail {

/// A variable under a design: its parts, and what they add up to. What no shuffle can move is left out of
/// both, since it adds the same to every score; so are the confounders' effects.
struct SplitVariable {
  Parts parts;
  Eigen::VectorXd values;  ///< NaN in the gaps.

  SplitVariable(const Layering& layering, Eigen::VectorXd rest) {
    const std::vector<Index> all = first_indices(rest.size());
    const Confounders& confounders = layering.confounders();
    for (Index sample = 0; confounders.columns() > 0 && sample < rest.size(); ++sample)
      if (confounders.terms(sample).empty()) rest[sample] = missing;
    rest.array() -= observed_mean(rest, all).mean;
    const double rounding = 1e-9 * largest(rest);
    if (confounders.columns() > 0) take_residuals(confounders, rest);

    for (const Layering::Layer& layer : layering.layers()) {
      Eigen::VectorXd& part =
          parts.emplace_back(&layer == &layering.layers().back() ? rest : take_means(layer, rest));
      for (const auto& units : layer.classes) part(units).array() -= observed_mean(part, units).mean;
      if (largest(part) <= rounding) part *= 0;
    }
    values.resize(rest.size());
    LayeredValues<double, 1>(layering, std::array{&std::as_const(parts)})
        .draw(layering.identity(), values.data());
    values += 0 * parts.back();
  }

  /// In size, passing over gaps.
  static double largest(const Eigen::VectorXd& numbers) {
    return numbers.size() == 0 ? 0 : numbers.array().isNaN().select(0.0, numbers.array().abs()).maxCoeff();
  }

 private:
  /// Returns each unit's mean, which it takes off `rest`.
  static Eigen::VectorXd take_means(const Layering::Layer& layer, Eigen::VectorXd& rest) {
    std::vector<RunningMean> running(layer.units);
    for (Index sample = 0; sample < rest.size(); ++sample)
      running[layer.unit_of_sample[sample]].add(rest[sample]);
    Eigen::VectorXd means(layer.units);
    for (Index unit = 0; unit < layer.units; ++unit) means[unit] = running[unit].mean();
    rest -= means(layer.unit_of_sample);
    return means;
  }

  static void take_residuals(const Confounders& confounders, Eigen::VectorXd& rest) {
    Eigen::VectorXd products = Eigen::VectorXd::Zero(confounders.columns());
    for (Index sample = 0; sample < rest.size(); ++sample)
      for (const auto [column, value] : confounders.terms(sample))
        products[column] += std::isnan(rest[sample]) ? 0 : value * rest[sample];
    const Eigen::VectorXd coefficients = confounders.solver(rest).lazyProduct(products);
    for (Index sample = 0; sample < rest.size(); ++sample)
      for (const auto [column, value] : confounders.terms(sample))
        rest[sample] -= value * coefficients[column];
  }
};

/// Variables that share a design.
struct DesignGroup {
  Design design;
  std::vector<Index> variables{};
};

/// The metadata columns of which more than half the variance lies between the size classes of the subjects.
inline std::set<std::string> columns_tied_to_size(const Variables& variables) {
  if (!variables.design.subjects) return {};
  const Eigen::VectorXd& subjects = variables.design.subjects->values;
  require_length(*variables.design.subjects, variables.length());
  std::map<double, Index> sizes;
  for (const double subject : observed(subjects)) ++sizes[subject];
  std::map<Index, std::vector<Index>> classes;
  for (Index sample = 0; sample < subjects.size(); ++sample)
    classes[subject_size_class(std::isnan(subjects[sample]) ? 1 : sizes.at(subjects[sample]))].push_back(
        sample);

  std::map<std::string, double> excess;
  for (Index variable = 0; variable < variables.size(); ++variable) {
    if (variables.source(variable) == Source::table) continue;
    Eigen::VectorXd values = variables.values(variable);
    values.array() -= observed_mean(values, first_indices(values.size())).mean;
    double& sum = excess[variables.column(variable)];
    sum -= values.array().isNaN().select(0.0, values).squaredNorm() / 2;
    for (const auto& [size, samples] : classes)
      if (const auto [mean, count] = observed_mean(values, samples); count > 0)
        sum += mean * mean * static_cast<double>(count);
  }
  std::set<std::string> tied;
  for (const auto& [column, sum] : excess)
    if (sum > 0) tied.insert(column);
  return tied;
}

/// The table's features describe the network, and are shuffled freely.
inline std::vector<DesignGroup> group_by_design(const Variables& variables) {
  const std::set<std::string> tied = columns_tied_to_size(variables);
  std::vector<DesignGroup> groups{{}};
  std::map<std::string, Index> by_description{{Design().description(), 0}};
  std::map<std::string, Index> by_column;
  for (Index variable = 0; variable < variables.size(); ++variable) {
    const std::string& column = variables.column(variable);
    const bool is_feature = variables.source(variable) == Source::table;
    if (!is_feature && !by_column.contains(column)) {
      Design own = variables.design.without(column);
      if (tied.contains(column)) own.matches_subjects_by_size = false;
      const auto [group, is_new] = by_description.try_emplace(own.description(), std::ssize(groups));
      if (is_new) groups.push_back({std::move(own)});
      by_column[column] = group->second;
    }
    groups[is_feature ? 0 : by_column.at(column)].variables.push_back(variable);
  }
  std::erase_if(groups, [](const DesignGroup& group) { return group.variables.empty(); });
  return groups;
}

}  // namespace tmap::inline v0::detail
