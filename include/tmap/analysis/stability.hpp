#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include <tmap/analysis/among.hpp>
#include <tmap/analysis/node_sets.hpp>
#include <tmap/core/random.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>
#include <tmap/network/queries.hpp>

namespace tmap::inline v0 {

struct StabilityOptions {
  /// Each costs a network and its scores.
  Index repeats = 20;
  /// The share of the samples that each repeat clusters.
  double subsample = 0.9;
  /// Each repeat multiplies resolution and overlap by factors within this of 1, and eps or a ball's radius by
  /// one within half of it. A policy takes part if it has `nearby(jitter, random)`.
  double jitter = 0.2;
  std::uint64_t seed = 0;
};

struct VariableStability {
  /// The share of the repeats in which it is enriched somewhere.
  double significant = 0;
  /// The members of its enriched nodes in the network itself.
  std::vector<Index> samples{};
  /// For each of those, the share of the repeats that drew it in which it is again in an enriched node.
  std::vector<double> inside{};
  /// The mean Jaccard similarity of those samples to a repeat's, among the samples drawn. `missing` if there
  /// are none.
  double similarity = missing;
};

namespace detail {

/// The policy among `candidates` that built the network; `otherwise` if none did.
template <class Policy>
Policy the_one_used(const std::vector<Policy>& candidates, const Policy& otherwise,
                    const Parameters& recorded) {
  const auto found = std::ranges::find_if(candidates, [&](const Policy& candidate) {
    return std::ranges::includes(recorded, parameters_of(candidate));
  });
  return found == candidates.end() ? otherwise : *found;
}

template <class Policy>
Policy nearby(const Policy& policy, double jitter, Random& random) {
  if constexpr (requires { policy.nearby(jitter, random); }) {
    return policy.nearby(jitter, random);
  } else {
    return policy;
  }
}

/// The counts behind the stability of each variable.
class StabilityTally {
 public:
  StabilityTally(const Network& network, const Enrichment& enrichment)
      : draws_(sample_count(network)), found_(enrichment.enriched.q.cols()), compared_(found_.size()) {
    for (Index variable = 0; VariableStability& entry : found_) {
      entry.samples = samples_of_nodes(network, enriched_nodes(enrichment, variable++));
      entry.inside.resize(entry.samples.size());
      entry.similarity = 0;
    }
  }

  void add(const Network& network, const Enrichment& enrichment, const std::vector<char>& is_drawn,
           const Execution& execution) {
    ++repeats_;
    for (Index sample = 0; sample < std::ssize(draws_); ++sample) draws_[sample] += is_drawn[sample];
    parallel_for(execution, "", std::ssize(found_), [&](Index variable) {
      VariableStability& entry = found_[variable];
      const std::vector<Index> now = samples_of_nodes(network, enriched_nodes(enrichment, variable));
      entry.significant += now.empty() ? 0 : 1;
      double drawn = 0;
      double both = 0;
      for (Index k = 0; k < std::ssize(entry.samples); ++k) {
        const double is_inside = std::ranges::binary_search(now, entry.samples[k]) ? 1 : 0;
        entry.inside[k] += is_inside;
        both += is_inside;
        drawn += is_drawn[entry.samples[k]];
      }
      if (drawn == 0) return;
      entry.similarity += both / (drawn + static_cast<double>(now.size()) - both);
      ++compared_[variable];
    });
  }

  std::vector<VariableStability> finish() && {
    const auto share = [](double part, double whole) { return whole > 0 ? part / whole : missing; };
    for (Index variable = 0; VariableStability& entry : found_) {
      entry.significant /= repeats_;
      entry.similarity = share(entry.similarity, compared_[variable++]);
      for (Index k = 0; k < std::ssize(entry.samples); ++k)
        entry.inside[k] = share(entry.inside[k], draws_[entry.samples[k]]);
    }
    return std::move(found_);
  }

 private:
  double repeats_ = 0;
  std::vector<double> draws_;
  std::vector<VariableStability> found_;
  std::vector<double> compared_;
};

}  // namespace detail

/// How well each variable's findings on `network` hold up when it is built again with nearby parameters and
/// from subsamples. `mapper` and `for_clusters` are those that built it. The lens stays as it is, and samples
/// that are not drawn join no node.
template <Filter F, Cover C, Clusterer K, class... Metrics, EnrichmentScorer S>
std::vector<VariableStability> stability(const Mapper<F, C, K, Metrics...>& mapper, const S& scorer,
                                         const AnySpace& for_clusters, const Network& network,
                                         const Variables& variables, const StabilityOptions& options = {},
                                         const Execution& execution = {}) {
  detail::require(options.repeats >= 1, "repeats", options.repeats, "at least 1");
  detail::require(options.subsample > 0 && options.subsample <= 1, "subsample", options.subsample,
                  "above 0 and at most 1");
  detail::require(options.jitter >= 0 && options.jitter < 1, "jitter", options.jitter, "from 0 to below 1");
  Execution silent = execution;
  silent.progress = nullptr;
  const NetworkOrigin& from = origin(network);
  const C cover =
      detail::the_one_used(detail::cover_candidates(mapper.cover, from.lens), mapper.cover, from.parameters);
  const auto& prepared = prepare_clusterer(mapper.clusterer, for_clusters, silent);
  const auto clusterer = detail::the_one_used(detail::clusterer_fallbacks(prepared, for_clusters.size()),
                                              prepared, from.parameters);

  detail::StabilityTally tally(network, apply_scorer(scorer, network, variables, silent));
  for (Index repeat = 0; repeat < options.repeats; ++repeat) {
    execution.report("stability", static_cast<double>(repeat) / static_cast<double>(options.repeats));
    Random random(~options.seed, repeat);  // Apart from the streams that permutations draw from.
    std::vector<Index> order = detail::first_indices(sample_count(network));
    random.shuffle(order);
    std::vector<char> is_drawn(order.size());
    for (const Index sample :
         std::span(order).first(std::lround(options.subsample * static_cast<double>(order.size()))))
      is_drawn[sample] = 1;

    Cells cells = apply_cover(detail::nearby(cover, options.jitter, random), from.lens);
    for (auto& cell : cells) std::erase_if(cell, [&](Index sample) { return is_drawn[sample] == 0; });
    detail::Clustering found =
        detail::cluster_cells(cells, detail::nearby(clusterer, options.jitter, random), for_clusters, silent);
    if (mapper.nerve.keep_noise) std::ranges::move(found.lost, std::back_inserter(found.clusters));
    const Network again = nerve(std::move(found.clusters), from, mapper.nerve, silent);
    tally.add(again, apply_scorer(scorer, again, variables, silent), is_drawn, silent);
  }
  return std::move(tally).finish();
}

}  // namespace tmap::inline v0
