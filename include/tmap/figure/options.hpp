#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <tmap/data/variables.hpp>

namespace tmap::inline v0 {

/// Where a network's nodes are drawn: by `force_layout`, or on the first two axes of the lens.
enum class Placement { layout, lens };

/// Each kind of figure takes the fields that apply to it.
struct FigureOptions {
  /// In millimetres. Text is 7 points at any width; 85 and 170 fill one and two columns of a journal.
  double width = 170;
  std::string title{};

  Placement placement = Placement::layout;
  /// Panels in a row, or 0 for as many as suit the width.
  Index columns = 0;
  /// For layouts.
  std::uint64_t seed = 0;

  /// How many variables to show or label, or 0 for as many as suit the figure.
  Index top = 0;
  /// Shows only variables of this source.
  std::optional<Source> source{};
  /// The variables to rank, to label, or to show the partners of. With none, the leading ones.
  Names focus{};
  /// Without it, a co-enrichment figure has only the pairs among those in focus.
  bool shows_partners = true;

  /// What to call variables. Here, in `groups` and in `focus`, a text column stands for all its levels.
  std::map<std::string, std::string> labels{};
  /// Variables of one group share a colour. The others are grouped by their source.
  std::map<std::string, std::string> groups{};
};

namespace detail::drawing {

inline bool stands_for(std::string_view name, std::string_view variable) {
  return variable.starts_with(name) && (variable.size() == name.size() || variable[name.size()] == '=');
}

inline bool is_in_focus(const std::string& variable, const FigureOptions& options) {
  return std::ranges::any_of(options.focus,
                             [&](const std::string& name) { return stands_for(name, variable); });
}

inline bool is_shown(Source source, const FigureOptions& options) {
  return options.source.value_or(source) == source;
}

inline Index top_or(Index usual, const FigureOptions& options) {
  require(options.top >= 0, "top", options.top, "0 or more");
  return options.top > 0 ? options.top : usual;
}

}  // namespace detail::drawing
}  // namespace tmap::inline v0
