#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/random.hpp>
#include <tmap/data/metadata.hpp>
#include <tmap/data/table.hpp>

namespace tmap::inline v0 {

struct Simulation {
  Index samples = 1000;
  Index features = 300;
  std::uint64_t seed = 0;
};

/// What was planted in one metadata column.
struct PlantedEffect {
  std::string column;
  std::string effect;  ///< "trend", "local" or "none".
  std::string description;
};

struct Cohort {
  Table table;  ///< Counts.
  Metadata metadata;
  std::vector<PlantedEffect> truth;
};

namespace detail {

/// A sample's place on the two hidden gradients that shape its community, each from -1 to 1.
struct Habitat {
  double x;
  double y;

  [[nodiscard]] double nearness(Habitat centre, double width) const {
    return std::exp(-(std::pow(x - centre.x, 2) + std::pow(y - centre.y, 2)) / (2 * width * width));
  }
};

/// A zero-inflated log-normal abundance that rises towards a preferred habitat.
struct Taxon {
  double log_abundance;
  double prevalence;
  Habitat optimum;

  /// A few taxa are abundant and everywhere, and most are scarce and patchy. Optima follow the golden angle,
  /// so the abundant ones are spread evenly.
  static Taxon at_rank(Index rank, Random& random) {
    const auto place = static_cast<double>(rank);
    const double angle = 2.399963 * place;
    return {-1.8 * std::log(place + 8) + 0.25 * random.normal(),
            std::min(1.0, std::pow(25 / (place + 1), 1.2)),
            {1.2 * std::cos(angle), 0.9 * std::sin(angle)}};
  }

  double draw(Habitat habitat, Random& random) const {
    if (random.uniform() >= prevalence) return 0;
    return std::exp(log_abundance + 0.5 * random.normal()) * habitat.nearness(optimum, 1.0);
  }
};

struct HostFactor {
  PlantedEffect truth;
  std::string (*draw)(Habitat, Random&);
};

inline std::string measured(double value) { return message(std::round(value * 100) / 100); }
inline std::string answered(double chance, Random& random) {
  return random.uniform() < chance ? "yes" : "no";
}

inline std::vector<HostFactor> host_factors() {
  return {
      {{"age", "trend", "rises along the first gradient"},
       [](Habitat at, Random& random) { return measured(50 + 12 * at.x + 8 * random.normal()); }},
      {{"fibre_intake", "trend", "rises along the second gradient; a fifth is missing"},
       [](Habitat at, Random& random) {
         return random.uniform() < 0.2 ? "NA" : measured(25 + 6 * at.y + 4 * random.normal());
       }},
      {{"inflammation", "local", "high in one region"},
       [](Habitat at, Random& random) {
         return measured(5 + 4 * at.nearness({0.5, 0.5}, 0.3) + random.normal());
       }},
      {{"has_pet", "local", "common in two opposite regions, so that no trend shows it"},
       [](Habitat at, Random& random) {
         return answered(0.1 + 0.9 * (at.nearness({-0.6, 0.6}, 0.3) + at.nearness({0.6, -0.6}, 0.3)), random);
       }},
      {{"diet", "local", "the level vegan is common in one region"},
       [](Habitat at, Random& random) -> std::string {
         if (random.uniform() < 0.05 + 0.9 * at.nearness({-0.5, -0.5}, 0.35)) return "vegan";
         return random.uniform() < 0.7 ? "omnivore" : "vegetarian";
       }},
      {{"height", "none", "normal noise"},
       [](Habitat /*at*/, Random& random) { return measured(170 + 9 * random.normal()); }},
      {{"commute", "none", "skewed noise"},
       [](Habitat /*at*/, Random& random) { return measured(20 * std::exp(random.normal())); }},
      {{"left_handed", "none", "binary noise"},
       [](Habitat /*at*/, Random& random) { return answered(0.1, random); }},
  };
}

}  // namespace detail

/// A synthetic cohort in which the answers are known. Its people and taxa are made up.
inline Cohort simulate(const Simulation& options = {}, const Execution& execution = {}) {
  detail::require(options.samples >= 1 && options.samples <= 10'000'000, "samples", options.samples,
                  "from 1 to 1e7");
  detail::require(options.features >= 1 && options.features <= 1'000'000, "features", options.features,
                  "from 1 to 1e6");

  Random community(options.seed);
  std::vector<detail::Taxon> taxa;
  Names features;
  for (Index rank = 0; rank < options.features; ++rank) {
    taxa.push_back(detail::Taxon::at_rank(rank, community));
    features.push_back("taxon_" + std::to_string(rank + 1));
  }
  const std::vector<detail::HostFactor> factors = detail::host_factors();
  Metadata metadata;
  std::vector<PlantedEffect> truth;
  for (const detail::HostFactor& factor : factors) {
    metadata.columns.push_back({factor.truth.column, {}});
    truth.push_back(factor.truth);
  }

  Table::Builder counts;
  Eigen::ArrayXd abundances(options.features);
  for (Index sample = 0; sample < options.samples; ++sample) {
    if (sample % 256 == 0)
      execution.report("simulating", static_cast<double>(sample) / static_cast<double>(options.samples));
    Random random(options.seed, static_cast<std::uint64_t>(sample) + 1);
    const detail::Habitat habitat{2 * random.uniform() - 1, 2 * random.uniform() - 1};
    metadata.samples.push_back("sample_" + std::to_string(sample + 1));
    for (Index i = 0; i < std::ssize(factors); ++i)
      metadata.columns[i].cells.push_back(factors[i].draw(habitat, random));

    for (Index j = 0; j < options.features; ++j) abundances[j] = taxa[j].draw(habitat, random);
    const double depth = 20'000 * std::exp(0.3 * random.normal());
    abundances *= depth / abundances.sum();
    for (Index j = 0; j < options.features; ++j)
      if (abundances[j] > 0) counts.add(j, std::floor(abundances[j] + random.uniform()));
    counts.end_sample();
  }
  return {Table(std::move(counts), metadata.samples, std::move(features)), std::move(metadata),
          std::move(truth)};
}

}  // namespace tmap::inline v0
