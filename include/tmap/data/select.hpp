#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/table.hpp>

/// Choosing and arranging the samples and features of a table.
namespace tmap::inline v0 {

/// The sum of each sample's values: its number of reads, in a table of counts.
inline std::vector<double> depths(const Table& table) {
  std::vector<double> sums(table.sample_count());
  for (Index i = 0; i < table.sample_count(); ++i)
    sums[i] = std::accumulate(table.cells(i).values.begin(), table.cells(i).values.end(), 0.0);
  return sums;
}

/// The samples in which every value is zero.
inline std::vector<Index> empty_samples(const Table& table) {
  std::vector<Index> empty;
  for (Index i = 0; i < table.sample_count(); ++i)
    if (std::ranges::all_of(table.cells(i).values, [](double value) { return value == 0; }))
      empty.push_back(i);
  return empty;
}

/// The given samples, in the given order.
inline Table select_samples(const Table& table, Ids samples) {
  Table::Builder cells;
  for (const Index sample : samples) {
    detail::require(sample >= 0 && sample < table.sample_count(), "a sample", sample, "a row of the table");
    table.for_each_cell(sample, [&](Index feature, double value) { cells.add(feature, value); });
    cells.end_sample();
  }
  return {std::move(cells), detail::pick(table.samples(), samples), table.features()};
}

/// Swaps samples and features.
inline Table transpose(const Table& table) {
  std::vector<std::vector<std::pair<Index, double>>> columns(table.feature_count());
  for (Index i = 0; i < table.sample_count(); ++i)
    table.for_each_cell(i, [&](Index feature, double value) { columns[feature].emplace_back(i, value); });
  Table::Builder cells;
  for (const auto& column : columns) {
    for (const auto& [sample, value] : column) cells.add(sample, value);
    cells.end_sample();
  }
  return {std::move(cells), table.features(), table.samples()};
}

/// The given features, in the given order.
inline Table select_features(const Table& table, Ids features) {
  return transpose(select_samples(transpose(table), features));
}

/// The samples with at least `reads` in all.
inline Table filter_by_depth(const Table& table, double reads) {
  const std::vector<double> sums = depths(table);
  std::vector<Index> samples = detail::first_indices(table.sample_count());
  std::erase_if(samples, [&](Index sample) { return sums[sample] < reads; });
  return select_samples(table, samples);
}

/// The features that are present in at least `share` of the samples.
inline Table filter_by_prevalence(const Table& table, double share) {
  detail::require(share >= 0 && share <= 1, "the prevalence", share, "from 0 to 1");
  std::vector<double> holders(table.feature_count());
  for (Index i = 0; i < table.sample_count(); ++i)
    table.for_each_cell(i, [&](Index feature, double value) { holders[feature] += value != 0 ? 1 : 0; });
  std::vector<Index> features = detail::first_indices(table.feature_count());
  std::erase_if(features, [&](Index feature) {
    return holders[feature] / static_cast<double>(table.sample_count()) < share;
  });
  return select_features(table, features);
}

}  // namespace tmap::inline v0
