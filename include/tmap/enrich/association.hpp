#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/stats/false_discovery.hpp>

namespace tmap::inline v0 {

/// What an association looks like: a gradient across the lens, or highs and lows in particular regions.
enum class Pattern { none, trend, local };

constexpr std::string_view name(Pattern pattern) {
  if (pattern == Pattern::none) return "none";
  return pattern == Pattern::trend ? "trend" : "local";
}

/// Whether a variable, or a whole text column, is tied to the network at all.
struct Association {
  double p = missing;
  double q = missing;  ///< p, adjusted over the variables of the same source, or over the columns.
  /// An estimate of the share of its variance that the trend and the regions explain, from 0 to 1.
  double effect = missing;
  Pattern pattern = Pattern::none;  ///< `none` unless p is at most alpha.
  std::string null{};               ///< What it was tested against, as `Design::description` gives it.
};

/// A metadata column as a whole: a measure, or all the levels of a text column.
struct ColumnAssociation : Association {
  std::string name{};
  Index variables = 0;
  Index observed_samples = 0;
};

namespace detail {

/// Sets each one's q.
inline void adjust(const std::vector<Association*>& family) {
  Eigen::VectorXd p(family.size());
  for (Index i = 0; i < p.size(); ++i) p[i] = family[i]->p;
  const Eigen::VectorXd q = benjamini_hochberg(p);
  for (Index i = 0; i < p.size(); ++i) family[i]->q = q[i];
}

}  // namespace detail
}  // namespace tmap::inline v0
