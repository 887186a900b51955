#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include <tmap/analysis/fidelity.hpp>
#include <tmap/analysis/shape.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>
#include <tmap/space/kept_space.hpp>

namespace tmap::inline v0 {

/// The settings of a grid cover and DBSCAN to try, in every combination.
struct Sweep {
  /// With none, from a half to one and a half times the automatic cover's first choice.
  std::vector<Index> resolutions{};
  std::vector<double> overlaps{0.5, 0.75, 0.9};
  std::vector<Radius> eps{Percentile{90}, Percentile{95}, Percentile{99}};
  std::vector<Index> min_samples{2, 3, 5};
  NerveOptions nerve{};
  /// As in `Dbscan`.
  Index exact_up_to = most_exact_samples;
};

struct Trial {
  Index resolution = 0;
  double overlap = 0;
  Radius eps = 0;  ///< With its distance known.
  Index min_samples = 0;
  NetworkShape shape{};
  /// `Fidelity::network`, estimated from 32 nodes.
  double fidelity = missing;

  /// Each factor keeps the others honest: a network may gain fidelity by dropping samples, or by falling
  /// apart.
  [[nodiscard]] double merit() const {
    return std::isnan(fidelity) ? 0 : shape.coverage * (1 - shape.sparseness) * fidelity;
  }
};

struct Tuning {
  std::vector<Trial> trials;
  /// The trial with the greatest merit, among those that cover 80% of the samples with ten nodes or more. If
  /// none does, among those that cover 80%; and failing that, the one that covers most.
  Index recommended = 0;
};

namespace detail {

inline std::vector<Trial> plan_trials(const Sweep& sweep, const Lens& lens, const AnySpace& space,
                                      const Execution& execution) {
  std::vector<Index> resolutions = sweep.resolutions;
  if (resolutions.empty()) {
    for (const Index quarters : {2, 3, 4, 5, 6})
      resolutions.push_back(std::max<Index>(1, automatic_resolutions(lens)[0] * quarters / 4));
    resolutions = distinct(std::move(resolutions));
  }
  const std::vector<double> nearest = typical_nearest_distances(space, sweep.exact_up_to, execution);
  std::vector<Trial> trials;
  for (const Index resolution : resolutions)
    for (const double overlap : sweep.overlaps)
      for (const Radius& eps : sweep.eps)
        for (const Index min_samples : sweep.min_samples)
          trials.push_back({resolution, overlap, eps.resolved(nearest), min_samples});
  require(!trials.empty(), "the number of settings to try", 0, "at least 1");
  return trials;
}

inline Index recommend(const std::vector<Trial>& trials) {
  const auto standing = [](const Trial& trial) {
    const double covered = std::min(trial.shape.coverage, enough_coverage);
    return std::tuple(covered, covered == enough_coverage && trial.shape.nodes >= 10, trial.merit(),
                      trial.shape.nodes);
  };
  return std::ranges::max_element(trials, {}, standing) - trials.begin();
}

}  // namespace detail

/// Builds and judges a network for each setting. It never sees metadata, so p-values on the network that it
/// recommends stay honest. `original` is what fidelity is measured against, usually the lens's space.
/// Distances are measured once, and kept if the memory budget allows.
inline Tuning tune(const Lens& lens, const AnySpace& original, const AnySpace& for_clusters,
                   const Sweep& sweep = {}, const Execution& execution = {}) {
  Execution halved = execution;
  halved.memory_budget /= 2;
  const AnySpace clustered = keep_distances(for_clusters, halved);
  const AnySpace judged = keep_distances(original, halved);
  std::vector<Trial> trials = detail::plan_trials(sweep, lens, clustered, execution);
  parallel_for(execution, "tuning", std::ssize(trials), [&](Index task) {
    Trial& trial = trials[task];
    Mapper mapper{GivenLens{lens}, GridCover{trial.resolution, trial.overlap},
                  Dbscan{trial.eps, trial.min_samples}};
    mapper.nerve = sweep.nerve;
    const Network network = mapper(clustered, execution.nested());
    trial.shape = shape(network);
    trial.fidelity = network_fidelity(network, judged, 32, execution.nested());
  });
  const Index best = detail::recommend(trials);
  return {std::move(trials), best};
}

}  // namespace tmap::inline v0
