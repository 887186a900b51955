#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/node_means.hpp>
#include <tmap/enrich/null.hpp>
#include <tmap/enrich/permutation/association_test.hpp>
#include <tmap/enrich/permutation/permutation_test.hpp>
#include <tmap/network/neighbourhoods.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

/// Spatial analysis of functional enrichment. A node's score is the sum of the node means in its
/// neighbourhood, and its p-value is the share of permutations that score as high, or as low. Ties count.
///
/// A variable's result depends on its values, the network and these options alone: not on threads, the
/// instruction set, or other variables. Calls change nothing, so several threads may share a scorer.
template <Null N = FollowDesign>
struct Safe {
  /// The smallest p-value is 1 / (permutations + 1). Too few, and no small region can survive the correction.
  Index permutations = 5000;
  /// A node is enriched, or declined, when its adjusted p-value is at most this.
  double alpha = 0.05;
  Correction correction = Correction::benjamini_hochberg;
  /// Neighbourhoods reach this percentile of the hop distances between connected nodes. Raising it smooths.
  Percentile radius{0.5};
  /// Neighbourhoods reach exactly this far, whatever `radius` says.
  std::optional<Index> hops{};
  /// Makes a node count in proportion to its samples. Otherwise every node counts alike.
  bool weight_by_size = false;
  std::uint64_t seed = 0;
  N null{};
  /// Also gives each variable one p-value as a whole, from the same permutations. It needs samples to be
  /// shuffled.
  bool tests_association = true;

  /// Scores values of samples on a Mapper network.
  Enrichment operator()(const Network& network, const Variables& variables,
                        const Execution& execution = {}) const {
    detail::require_same_samples(network, variables);
    if constexpr (requires { null.moves_nodes; })
      if (null.moves_nodes)
        return score_nodes(network, shuffled_node_values(network, variables, execution), execution);
    Neighbourhoods nearby = start(network, execution);
    detail::PermutationTest test(
        detail::sample_model(network, std::move(nearby.nodes), weight_by_size, execution),
        tests_association ? &origin(network).lens : nullptr, variables.size(), permutations, seed, execution);
    detail::AssociationTest associations(variables, alpha);
    const auto run = [&](const detail::Layering& layering, Ids chosen, const std::string& description) {
      test.run(layering, variables, chosen, [&](Ids done, std::span<const detail::AssociationLog> logs) {
        associations.add(done, logs, description, execution);
      });
    };
    execution.report("permutations", 0);
    if constexpr (std::derived_from<N, FollowDesign>) {
      for (const auto& [design, chosen] : detail::group_by_design(variables))
        run({variables.length(), design}, chosen, design.description());
    } else {
      run(plain_layering(variables.length()), detail::first_indices(variables.size()),
          std::same_as<N, ShuffleSamples> ? Design().description() : "custom");
    }
    Enrichment enrichment = finish(std::move(test).finish(), nearby.radius, execution);
    if (!tests_association) return enrichment;
    enrichment.associations = associations.of_variables();
    enrichment.columns = associations.of_columns();
    return enrichment;
  }

  /// Scores values of vertices on any Boost.Graph graph. With no samples to shuffle, the null moves vertices.
  template <Graph G>
  Enrichment operator()(const G& graph, const NodeVariables& variables,
                        const Execution& execution = {}) const {
    const auto vertex_count =
        static_cast<Index>(std::distance(vertices(graph).first, vertices(graph).second));
    if (variables.length() != vertex_count) {
      throw InvalidArgument(
          detail::message("the variables have ", detail::counted(variables.length(), "value"),
                          " each, but the graph has ", detail::counted(vertex_count, "node")));
    }
    return score_nodes(graph, variables, execution);
  }

 private:
  [[nodiscard]] detail::Layering plain_layering(Index units) const {
    if constexpr (std::derived_from<N, FollowDesign> || std::same_as<N, ShuffleSamples> ||
                  std::same_as<N, ShuffleNodes>) {
      return {units, Design()};
    } else {
      return {units, std::cref(null)};
    }
  }

  /// Node means in which a missing sample counts as the variable's mean. A node with no observed sample is
  /// missing, and stays in place.
  static NodeVariables shuffled_node_values(const Network& network, const Variables& variables,
                                            const Execution& execution) {
    NodeVariables of_nodes(node_count(network));
    for (Index variable = 0; variable < variables.size(); ++variable) {
      execution.stop_if_cancelled();
      const Eigen::VectorXd values = variables.values(variable);
      const double overall = detail::observed_mean(values, detail::first_indices(values.size())).mean;
      Eigen::VectorXd means(node_count(network));
      for (Index node = 0; node < means.size(); ++node) {
        const Ids samples = network[node].members;
        const auto [mean, count] = detail::observed_mean(values, samples);
        means[node] =
            std::lerp(overall, mean, static_cast<double>(count) / static_cast<double>(samples.size()));
      }
      of_nodes.add(variables.name(variable), means);
    }
    return of_nodes;
  }

  template <Graph G>
  [[nodiscard]] std::vector<double> node_weights(const G& graph) const {
    std::vector<double> weights;
    for (const auto& vertex : boost::make_iterator_range(vertices(graph))) {
      weights.push_back(1);
      if constexpr (std::same_as<G, Network>) {
        if (weight_by_size) weights.back() = static_cast<double>(graph[vertex].members.size());
      } else if (weight_by_size) {
        throw InvalidArgument(
            "weight_by_size needs a tmap::Network: the vertices of this graph have no size");
      }
    }
    return weights;
  }

  template <Graph G>
  [[nodiscard]] Enrichment score_nodes(const G& graph, const NodeVariables& variables,
                                       const Execution& execution) const {
    std::vector<double> weights = node_weights(graph);
    const Index count = std::ssize(weights);
    Neighbourhoods nearby = start(graph, execution);
    detail::PermutationTest test(
        {count, detail::each_alone(count), std::move(weights), std::move(nearby.nodes), execution}, nullptr,
        variables.size(), permutations, seed, execution);
    execution.report("permutations", 0);
    test.run(plain_layering(count), variables, detail::first_indices(variables.size()));
    return finish(std::move(test).finish(), nearby.radius, execution);
  }

  template <Graph G>
  [[nodiscard]] Neighbourhoods start(const G& graph, const Execution& execution) const {
    detail::require(permutations >= 1 && permutations <= 1'000'000'000, "permutations", permutations,
                    "from 1 to 1e9");
    detail::require(alpha > 0 && alpha < 1, "alpha", alpha, "between 0 and 1");
    execution.report("neighbourhoods", 0);
    return hops ? neighbourhoods(graph, *hops, execution) : neighbourhoods(graph, radius, execution);
  }

  [[nodiscard]] Enrichment finish(detail::PValues p, Index reach, const Execution& execution) const {
    execution.report("scores", 0);
    const double smallest_p = 1 / static_cast<double>(permutations + 1);
    return {significance(std::move(p.enriched), smallest_p, correction, execution),
            significance(std::move(p.declined), smallest_p, correction, execution),
            alpha,
            {{"permutations", permutations},
             {"alpha", alpha},
             {"correction", correction == Correction::none ? "none" : "benjamini_hochberg"},
             {"radius", reach},
             {"node_weights", weight_by_size ? "size" : "equal"}}};
  }
};

}  // namespace tmap::inline v0
