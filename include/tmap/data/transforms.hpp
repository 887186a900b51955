#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/random.hpp>
#include <tmap/data/select.hpp>
#include <tmap/data/table.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Throws if a value is negative. `user` is what cannot work with one.
inline void require_non_negative(const Table& table, std::string_view user) {
  for (Index i = 0; i < table.sample_count(); ++i) {
    table.for_each_cell(i, [&](Index feature, double value) {
      if (value >= 0) return;
      throw InvalidArgument(message(user, " needs values of 0 or more, but sample ",
                                    quote(table.samples()[i]), " has ", value, " for feature ",
                                    quote(table.features()[feature]),
                                    "; correct it, or use --normalize none and a metric such as euclidean"));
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

/// Replaces each stored cell by `map(sample, feature, value)`. Cells that are not stored stay 0.
template <class Map>
Table map_cells(const Table& table, Map map) {
  Table::Builder cells;
  cells.reserve(table.stored_cells());
  for (Index i = 0; i < table.sample_count(); ++i) {
    table.for_each_cell(i, [&](Index feature, double value) { cells.add(feature, map(i, feature, value)); });
    cells.end_sample();
  }
  return {std::move(cells), table.samples(), table.features()};
}

/// log(value + pseudocount), less a constant that keeps zeros zero.
inline Table logarithms(const Table& table, std::optional<double> pseudocount) {
  require_non_negative(table, "a log-ratio");
  double smallest = std::numeric_limits<double>::max();
  for (Index i = 0; i < table.sample_count(); ++i)
    for (const double value : table.cells(i).values)
      smallest = value > 0 ? std::min(smallest, value) : smallest;
  const double added = pseudocount.value_or(smallest);
  require(added > 0 && std::isfinite(added), "the pseudocount", added, "above 0");
  return map_cells(
      table, [&](Index /*sample*/, Index /*feature*/, double value) { return std::log1p(value / added); });
}

struct FeatureMoments {
  Eigen::ArrayXd means;
  Eigen::ArrayXd deviations;  ///< With n - 1 below the line; exactly 0 for a constant.
};

inline FeatureMoments feature_moments(const Table& table) {
  const auto count = static_cast<double>(table.sample_count());
  Eigen::ArrayXd means = Eigen::ArrayXd::Zero(table.feature_count());
  Eigen::ArrayXd squares = means;
  Eigen::ArrayXd zeros = means + count;
  for (Index i = 0; i < table.sample_count(); ++i)
    table.for_each_cell(i, [&](Index j, double value) { means[j] += value; });
  means /= std::max(1.0, count);
  for (Index i = 0; i < table.sample_count(); ++i) {
    table.for_each_cell(i, [&](Index j, double value) {
      squares[j] += (value - means[j]) * (value - means[j]);
      zeros[j] -= 1;
    });
  }
  const Eigen::ArrayXd deviations = ((squares + zeros * means.square()) / std::max(1.0, count - 1)).sqrt();
  const double rounding = count * std::numeric_limits<double>::epsilon();
  return {means, (deviations > rounding * means.abs()).select(deviations, 0.0)};
}

}  // namespace detail

/// Divides each sample by its sum. Negative values and empty samples are refused, by name.
inline Table relative_abundance(const Table& table) {
  detail::require_abundances(table, "relative abundance");
  const std::vector<double> sums = depths(table);
  for (const double sum : sums) detail::require(std::isfinite(sum), "a sample's sum", sum, "finite");
  return detail::map_cells(
      table, [&](Index sample, Index /*feature*/, double value) { return value / sums[sample]; });
}

/// The roots of the relative abundances.
inline Table hellinger(const Table& table) {
  return detail::map_cells(relative_abundance(table), [](Index /*sample*/, Index /*feature*/, double value) {
    return std::sqrt(value);
  });
}

/// 1 for any value but 0.
inline Table presence(const Table& table) {
  return detail::map_cells(
      table, [](Index /*sample*/, Index /*feature*/, double value) { return value != 0 ? 1.0 : 0.0; });
}

/// log(value + pseudocount), less its mean over the sample. Left out, the pseudocount is the table's smallest
/// positive value. The result is dense; the `Aitchison` metric gives its distances and stays sparse.
inline Table centred_log_ratio(const Table& table, std::optional<double> pseudocount = {}) {
  RowMatrix values = detail::logarithms(table, pseudocount).to_dense();
  for (Index i = 0; values.cols() > 0 && i < values.rows(); ++i)
    values.row(i).array() -= values.row(i).mean();
  return Table(values, table.samples(), table.features());
}

/// Gives each feature mean 0 and standard deviation 1; a constant becomes 0. The result is dense.
inline Table standardize(const Table& table) {
  const auto [means, deviations] = detail::feature_moments(table);
  const Eigen::ArrayXd scales = (deviations > 0).select(1 / deviations, 0.0);
  RowMatrix values = table.to_dense();
  for (Index i = 0; i < values.rows(); ++i)
    values.row(i) = (values.row(i).array() - means.transpose()) * scales.transpose();
  return Table(values, table.samples(), table.features());
}

/// Draws `reads` from each sample, without replacement. Samples with fewer are left out. Values must be
/// counts.
inline Table rarefy(const Table& table, Index reads, std::uint64_t seed = 0,
                    const Execution& execution = {}) {
  detail::require(reads >= 1, "the number of reads", reads, "at least 1");
  detail::require_non_negative(table, "rarefaction");
  const Table deep = filter_by_depth(table, static_cast<double>(reads));
  const std::vector<double> totals = depths(deep);
  Index current = -1;
  Index wanted = 0;
  Index unseen = 0;
  Random random(seed);
  return detail::map_cells(deep, [&](Index sample, Index feature, double value) {
    if (value != std::floor(value) || totals[sample] > 0x1p32) {
      throw InvalidArgument(
          detail::message("rarefaction needs whole counts, at most 2^32 a sample, but sample ",
                          detail::quote(deep.samples()[sample]), " has ", value, " for feature ",
                          detail::quote(deep.features()[feature])));
    }
    if (std::exchange(current, sample) != sample) {
      execution.stop_if_cancelled();
      random = Random(seed, static_cast<std::uint64_t>(sample));
      wanted = reads;
      unseen = static_cast<Index>(totals[sample]);
    }
    const Index before = wanted;
    for (auto left = static_cast<Index>(value); left > 0; --left)
      wanted -= random.below(unseen--) < wanted ? 1 : 0;
    return static_cast<double>(before - wanted);
  });
}

}  // namespace tmap::inline v0
