#pragma once

#include <algorithm>
#include <vector>

#include <tmap/analysis/strata.hpp>
#include <tmap/cluster/k_medoids.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/metric/abundance.hpp>
#include <tmap/space/table_space.hpp>

namespace tmap::inline v0 {

struct Enterotypes {
  std::vector<Index> of_sample;
  /// For each enterotype, the feature whose mean share is furthest above its mean over all samples.
  Names drivers;
};

/// The classic stratification (Arumugam et al. 2011): k-medoids on the Jensen-Shannon distance. It keeps all
/// distances, 8 bytes a pair. With fewer different samples than `count` there are fewer enterotypes.
inline Enterotypes enterotypes(const Table& abundances, Index count = 3, const Execution& execution = {}) {
  const Table shares = relative_abundance(abundances);
  Enterotypes found{KMedoids{count}(TableSpace(shares, JensenShannon{}),
                                    detail::first_indices(shares.sample_count()), execution),
                    {}};
  if (found.of_sample.empty()) return found;
  RowMatrix sums = RowMatrix::Zero(std::ranges::max(found.of_sample) + 1, shares.feature_count());
  for (Index sample = 0; sample < shares.sample_count(); ++sample)
    shares.for_each_cell(
        sample, [&](Index feature, double share) { sums(found.of_sample[sample], feature) += share; });
  // Shares add up to 1, so a sum over features counts samples.
  const Eigen::RowVectorXd overall = sums.colwise().sum() / sums.sum();
  for (const auto& row : sums.rowwise()) {
    Index driver = 0;
    (sums.rows() == 1 ? overall : Eigen::RowVectorXd(row / row.sum() - overall)).maxCoeff(&driver);
    found.drivers.push_back(shares.features()[driver]);
  }
  return found;
}

/// How a stratum's samples fall among the enterotypes.
struct StratumByEnterotype {
  Index variable = unassigned;
  std::vector<Index> samples;  ///< A count for each enterotype.
};

/// A row for each stratum, largest first, and a last one for the samples that are in none.
inline std::vector<StratumByEnterotype> compare(const Strata& strata, const Enterotypes& types) {
  detail::require(types.of_sample.size() == strata.of_sample.size(),
                  "the number of samples with an enterotype", types.of_sample.size(), "that of the strata");
  std::vector<StratumByEnterotype> rows;
  for (const StratumSize& size : stratum_sizes(strata)) rows.push_back({size.variable, {}});
  rows.emplace_back();
  for (StratumByEnterotype& row : rows) row.samples.resize(types.drivers.size());
  for (Index sample = 0; sample < std::ssize(types.of_sample); ++sample)
    ++std::ranges::find(rows, strata.of_sample[sample], &StratumByEnterotype::variable)
          ->samples.at(types.of_sample[sample]);
  return rows;
}

}  // namespace tmap::inline v0
