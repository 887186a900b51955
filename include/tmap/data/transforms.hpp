#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/table.hpp>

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

namespace detail {

/// Throws if a value is negative. `user` is what cannot work with one.
inline void require_non_negative(const Table& table, std::string_view user) {
  for (Index i = 0; i < table.sample_count(); ++i) {
    table.for_each_cell(i, [&](Index feature, double value) {
      if (value >= 0) return;
      throw InvalidArgument(message(user, " needs values of 0 or more, but sample ",
                                    quote(table.samples()[i]), " has ", value, " for feature ",
                                    quote(table.features()[feature])));
    });
  }
}

/// Throws unless every sample is a composition: nothing negative, and something positive.
inline void require_abundances(const Table& table, std::string_view user) {
  require_non_negative(table, user);
  if (const auto empty = empty_samples(table); !empty.empty()) {
    throw InvalidArgument(message(user, " is undefined for empty samples; leave out ",
                                  quote_some(pick(table.samples(), empty))));
  }
}

}  // namespace detail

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

/// Divides each sample by its sum. Negative values and empty samples are refused, by name.
inline Table relative_abundance(const Table& table) {
  detail::require_abundances(table, "relative abundance");
  const std::vector<double> sums = depths(table);
  Table::Builder cells;
  for (Index i = 0; i < table.sample_count(); ++i) {
    detail::require(std::isfinite(sums[i]), "a sample's sum", sums[i], "finite");
    table.for_each_cell(i, [&](Index feature, double value) { cells.add(feature, value / sums[i]); });
    cells.end_sample();
  }
  return {std::move(cells), table.samples(), table.features()};
}

}  // namespace tmap::inline v0
