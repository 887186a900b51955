#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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

/// The table's features describe the network, and are shuffled freely.
inline std::vector<DesignGroup> group_by_design(const Variables& variables) {
  std::vector<DesignGroup> groups{{}, {variables.design}};
  const bool is_free = variables.design.description() == Design().description();
  for (Index variable = 0; variable < variables.size(); ++variable) {
    auto group = groups.begin() + (is_free || variables.source(variable) == Source::table ? 0 : 1);
    if (group != groups.begin() && variables.design.uses(variables.column(variable))) {
      Design own = variables.design.without(variables.column(variable));
      group = std::ranges::find(groups, own.description(),
                                [](const DesignGroup& other) { return other.design.description(); });
      if (group == groups.end()) group = groups.insert(group, {std::move(own)});
    }
    group->variables.push_back(variable);
  }
  std::erase_if(groups, [](const DesignGroup& group) { return group.variables.empty(); });
  return groups;
}

}  // namespace tmap::inline v0::detail
