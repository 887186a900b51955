#pragma once

#include <string>
#include <string_view>

#include <tmap/data/variables.hpp>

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

}  // namespace tmap::inline v0
