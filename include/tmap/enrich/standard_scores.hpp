#pragma once

#include <cmath>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/enrich/enrichment.hpp>
#include <tmap/enrich/node_means.hpp>
#include <tmap/network/neighbourhoods.hpp>

namespace tmap::inline v0::detail {

/// Neighbourhood scores, less their exact mean under sample shuffling and over their exact standard
/// deviation. Unlike p-values they have no ceiling.
class StandardScores {
 public:
  /// A variable about its mean, with its gaps still NaN.
  struct Centred {
    Eigen::VectorXd values;
    double count;
    double variance;

    explicit Centred(Eigen::VectorXd raw) : values(std::move(raw)) {
      const ObservedMean observed = observed_mean(values, first_indices(values.size()));
      values.array() -= observed.mean;
      count = static_cast<double>(observed.count);
      variance = values.array().isNaN().select(0.0, values.array().square()).sum() / (count - 1);
    }
  };

  /// With the neighbourhoods that `enrichment` was scored on; the default ones, if it does not say.
  StandardScores(const Network& network, const Enrichment& enrichment) : weights_(node_count(network)) {
    const auto given = [&](const char* name) {
      return enrichment.parameters.contains(name) ? enrichment.parameters.at(name) : false;
    };
    const auto radius = given("radius");
    const bool weighs_by_size = given("node_weights") == Parameters::mapped_type("size");
    const IndexLists near = std::holds_alternative<Index>(radius)
                                ? neighbourhoods(network, std::get<Index>(radius)).nodes
                                : neighbourhoods(network, Percentile{0.5}).nodes;
    std::vector<double> sums(sample_count(network));
    for (Index node = 0; node < node_count(network); ++node) {
      for (const Index other : near[node]) {
        const std::vector<Index>& members = network[other].members;
        for (const Index sample : members) {
          if (sums[sample] == 0) weights_[node].emplace_back(sample, 0);
          sums[sample] += weighs_by_size ? 1 : 1 / static_cast<double>(members.size());
        }
      }
      for (auto& [sample, weight] : weights_[node]) weight = std::exchange(sums[sample], 0);
    }
  }

  /// 0 where no shuffle can change the score.
  [[nodiscard]] double at(Index node, const Centred& variable) const {
    double score = 0;
    double sum = 0;
    double squares = 0;
    for (const auto& [sample, weight] : weights_[node]) {
      if (std::isnan(variable.values[sample])) continue;
      score += weight * variable.values[sample];
      sum += weight;
      squares += weight * weight;
    }
    const double spread = squares - sum * sum / variable.count;
    return spread > 1e-12 * squares && variable.variance > 0 ? score / std::sqrt(spread * variable.variance)
                                                             : 0;
  }

 private:
  std::vector<std::vector<std::pair<Index, double>>>
      weights_;  // For each node, what each sample adds to its score.
};

}  // namespace tmap::inline v0::detail
