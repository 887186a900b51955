#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/analysis/strata.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/node_means.hpp>

/// What the nodes in one panel of a network figure are coloured by.
namespace tmap::inline v0 {

/// A number for each node, or `missing`.
struct NodeAmounts {
  std::string title;
  Eigen::VectorXd values;
  std::string caption = "Mean";
};

/// A SAFE score for each node, and the nodes where it is significant.
struct NodeScores {
  std::string title;
  Eigen::VectorXd values;
  std::vector<Index> significant{};
  Direction direction = Direction::enriched;
};

/// The name of each node's class, which is empty for none.
struct NodeClasses {
  std::string title;
  Names values;
  std::string none = "None";
};

using Colouring = std::variant<NodeAmounts, NodeScores, NodeClasses>;

inline NodeAmounts by_size(const Network& network) {
  NodeAmounts sizes{"", Eigen::VectorXd(node_count(network)), "Samples"};
  for (Index node = 0; node < node_count(network); ++node)
    sizes.values[node] = static_cast<double>(network[node].members.size());
  return sizes;
}

inline NodeAmounts by_mean(const Network& network, const Variables& variables, const std::string& name) {
  detail::require_same_samples(network, variables);
  return {name, node_means(network, variables.values(variables.index_of(name)))};
}

inline NodeScores by_score(const Variables& variables, const Enrichment& enrichment, const std::string& name,
                           Direction direction = Direction::enriched) {
  const Eigen::MatrixXd& all = enrichment[direction].score;
  detail::require(all.cols() == variables.size(), "the number of variables in the enrichment", all.cols(),
                  "that of the variables");
  const Index variable = variables.index_of(name);
  NodeScores scores{name, all.col(variable), {}, direction};
  for (Index node = 0; node < all.rows(); ++node)
    if (enrichment.is_significant(node, variable, direction)) scores.significant.push_back(node);
  return scores;
}

inline NodeClasses by_stratum(const Variables& variables, const Strata& strata,
                              std::string title = "Strata") {
  NodeClasses classes{std::move(title), {}, "Nothing enriched"};
  for (const Index variable : strata.of_node)
    classes.values.push_back(variable == unassigned ? "" : variables.name(variable));
  return classes;
}

/// The level of a text column that most of each node's samples have. Ties go to the earlier level.
inline NodeClasses by_level(const Network& network, const Variables& variables, const std::string& column) {
  NodeClasses classes{column, Names(num_vertices(network)), "Missing or rare"};
  std::vector<double> shares(classes.values.size());
  for (const Index variable : Among(Names{column}).in(variables)) {
    const std::string& name = variables.name(variable);
    detail::require(name != column, detail::quote(column), "a number or a single level", "a text column");
    const Eigen::VectorXd means = by_mean(network, variables, name).values;
    for (Index node = 0; node < means.size(); ++node) {
      if (std::isnan(means[node]) || means[node] <= shares[node]) continue;
      shares[node] = means[node];
      classes.values[node] = name.substr(column.size() + 1);
    }
  }
  return classes;
}

}  // namespace tmap::inline v0
