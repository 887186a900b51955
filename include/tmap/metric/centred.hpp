#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include <tmap/data/transforms.hpp>
#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/metric/kernel/terms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Squared distances between rows that each have their own mean taken off. A sparse table stays sparse: what
/// the means add is subtracted afterwards.
template <class Finish>
auto centred_squares(const Table& table, Finish finish) {
  const auto features = static_cast<double>(table.feature_count());
  return SumKernel(table, Squares{}, [=, totals = depths(table)](const PairSums& sums) {
    const double gap = totals[sums.first] - totals[sums.second];
    return finish(std::max(0.0, sums.differences - share(gap * gap, features)));
  });
}

/// Scales each row so that its values, less `centres`, have length 1. A dense row is also moved by its
/// centre, which keeps the digits that a large mean would take.
inline Table unit_rows(const Table& table, const std::vector<double>& centres, std::string_view refusal) {
  std::vector<double> lengths;
  Names flat;
  for (Index i = 0; i < table.sample_count(); ++i) {
    const auto zeros = static_cast<double>(table.feature_count() - table.cells(i).size());
    double squares = zeros * centres[i] * centres[i];
    for (const double value : table.cells(i).values) squares += (value - centres[i]) * (value - centres[i]);
    lengths.push_back(std::sqrt(squares));
    require(std::isfinite(squares), "a sample's sum of squares", squares, "finite");
    if (lengths[i] <= 1e-14 * std::abs(centres[i]) * static_cast<double>(table.feature_count()))
      flat.push_back(table.samples()[i]);
  }
  if (!flat.empty()) throw InvalidArgument(message(refusal, "; leave out ", quote_some(flat)));
  const bool moves = table.is_dense();
  return map_cells(table, [&](Index i, Index /*feature*/, double value) {
    return (value - (moves ? centres[i] : 0)) / lengths[i];
  });
}

}  // namespace detail

/// 1 - the cosine of the angle between two samples. Empty samples are refused, by name.
struct Cosine {
  static constexpr std::string_view name = "cosine";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    const Table units = detail::unit_rows(table, std::vector<double>(table.sample_count()),
                                          "the cosine is undefined for empty samples");
    return SumKernel(units, detail::Squares{}, [](const PairSums& sums) { return sums.differences / 2; });
  }
};

/// 1 - Pearson's correlation between two samples. Samples whose values are all equal are refused, by name.
struct Correlation {
  static constexpr std::string_view name = "correlation";

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] static auto prepare(const Table& table) {
    std::vector<double> means = depths(table);
    for (double& mean : means) mean /= static_cast<double>(std::max<Index>(1, table.feature_count()));
    const Table units =
        detail::unit_rows(table, means, "a correlation is undefined for samples whose values are all equal");
    return detail::centred_squares(units, [](double squares) { return squares / 2; });
  }
};

/// The Euclidean distance between centred log-ratios. Negative values are refused, by name.
struct Aitchison {
  static constexpr std::string_view name = "aitchison";
  /// Added to every value. Left out, it is the table's smallest positive value: 1 in most tables of counts.
  std::optional<double> pseudocount{};

  double operator()(const Values auto& a, const Values auto& b) const {
    return detail::measure_rows(*this, a, b);
  }

  [[nodiscard]] auto prepare(const Table& table) const {
    return detail::centred_squares(detail::logarithms(table, pseudocount),
                                   [](double squares) { return std::sqrt(squares); });
  }
};

}  // namespace tmap::inline v0
