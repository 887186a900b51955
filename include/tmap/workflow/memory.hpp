#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/workflow/choices.hpp>
#include <tmap/workflow/machine_memory.hpp>
#include <tmap/workflow/study.hpp>

/// Whether a run will fit in memory.
namespace tmap::inline v0::detail {

/// Bytes, by factors that were measured on runs of up to a million samples.
struct MemoryEstimate {
  double data = 0;
  double network;
  double scoring = 0;  ///< On one thread.
  double per_thread = 0;

  MemoryEstimate(const Study& study, const RunSettings& settings, Job job)
      : network(80 * memberships(study, settings)) {
    const auto samples = static_cast<double>(study.samples.size());
    const double cells = study.tables ? static_cast<double>(study.tables->normalized.stored_cells()) : 0;
    const double columns = study.metadata ? static_cast<double>(study.metadata->columns.size()) : 0;
    data = 30e6 + samples * (400 + 32 * columns) +
           12 * (cells + (study.tables ? static_cast<double>(study.tables->counts.stored_cells()) : 0)) +
           (study.distances ? 8 * samples * samples : 0);
    if (job == Job::network) return;

    const double features = study.tables && settings.scored != Scored::metadata
                                ? static_cast<double>(study.tables->counts.feature_count())
                                : 0;
    const double nodes = study.network ? static_cast<double>(num_vertices(*study.network))
                                       : std::min(samples, 15 * std::sqrt(samples));
    const auto kept = static_cast<double>(settings.most_kept_features(static_cast<Index>(nodes)));
    const double factors = settings.scored == Scored::table ? 0 : columns;
    per_thread = 20e6 + 300 * samples;
    scoring = (features > 0 ? 20 * cells + 1000 * features : 0) + 50 * samples * factors + per_thread +
              48 * nodes * (factors + std::min(kept, features));
  }

  [[nodiscard]] double total() const { return data + network + scoring; }

 private:
  /// How often a sample is put in a cell, over all samples.
  static double memberships(const Study& study, const RunSettings& settings) {
    const auto samples = static_cast<double>(study.samples.size());
    if (study.network || settings.cover.name == "ball") return 6 * samples;
    const std::vector<double>& overlaps = settings.cover.grid.overlap.values();
    const Index axes = study.lens ? study.lens->cols() : axis_count(settings.filter);
    double cells = 1;
    for (Index axis = 0; axis < axes && !overlaps.empty(); ++axis)
      cells *= 1 + 2 * overlaps[std::min(axis, std::ssize(overlaps) - 1)];
    return std::min(samples * cells, most_memberships);
  }
};

inline std::string in_gigabytes(double bytes) {
  return message(std::ceil(bytes / 0x1p30 * 100) / 100, " GB");
}

/// `execution`, with no more threads, or budget for distances, than there is room for. Throws if it cannot
/// fit.
inline Execution within_memory(Execution execution, const Study& study, const RunSettings& settings,
                               Job job) {
  const MemoryEstimate estimate(study, settings, job);
  const auto limit = static_cast<double>(settings.memory_limit.value_or(machine_memory()));
  if (estimate.total() > limit) {
    throw InvalidArgument(message(
        "this run needs about ", in_gigabytes(estimate.total()), " of memory, but ",
        settings.memory_limit ? "--memory allows " : "there is only ", in_gigabytes(limit),
        ". The data takes ", in_gigabytes(estimate.data), " (try --rank or --min-prevalence), the network ",
        in_gigabytes(estimate.network), " (try fewer --components or less --overlap), and scoring ",
        in_gigabytes(estimate.scoring), " (try --score metadata or a lower --keep-scores)"));
  }
  if (estimate.total() + (thread_count(execution) - 1) * estimate.per_thread > limit)
    execution.threads = 1 + static_cast<int>((limit - estimate.total()) / estimate.per_thread);
  const double spare = std::max(0.0, 0.8 * limit - estimate.data - estimate.network);
  if (spare < static_cast<double>(execution.memory_budget))
    execution.memory_budget = static_cast<Index>(spare);
  return execution;
}

}  // namespace tmap::inline v0::detail
