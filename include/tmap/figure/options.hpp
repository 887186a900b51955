#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <tmap/data/taxonomy.hpp>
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

/// The entry for a variable or else for its column; null if there is neither.
inline const std::pair<const std::string, std::string>* entry_for(
    const std::string& variable, const std::map<std::string, std::string>& entries) {
  for (std::size_t end = variable.size(); end > 0 && end != std::string::npos;
       end = variable.rfind('=', end - 1))
    if (const auto found = entries.find(variable.substr(0, end)); found != entries.end()) return &*found;
  return nullptr;
}

/// "Prevotella copri" for "...;g__Prevotella;s__copri".
inline std::string taxon_label(std::string_view lineage) {
  std::string label = lowest_name(lineage);
  if (marked_rank(label)) label.erase(0, 3);
  const std::size_t gap = label.find(" s__");
  if (gap == std::string::npos) return label;
  const std::string genus = label.substr(0, gap);
  const std::string species = label.substr(gap + 4);
  return species.starts_with(genus) ? species : genus + ' ' + species;
}

/// A feature that has no label yet is called after its taxon, with enough of its id to find it by.
inline void add_taxon_labels(FigureOptions& options, const Taxonomy& taxonomy) {
  for (std::size_t i = 0; const std::string& feature : taxonomy.features) {
    const std::string& lineage = taxonomy.lineages[i++];
    if (feature.find(lowest_name(lineage)) != std::string::npos) continue;
    const bool is_hash =
        feature.size() >= 32 && feature.find_first_not_of("0123456789abcdefACGTN") == std::string::npos;
    options.labels.try_emplace(
        feature, taxon_label(lineage) + " [" + (is_hash ? feature.substr(0, 6) : feature) + ']');
  }
}

/// A name that is a whole lineage is cut down to its taxon.
inline std::string label_of(const std::string& variable, const FigureOptions& options) {
  const auto* entry = entry_for(variable, options.labels);
  if (entry != nullptr) return entry->second + variable.substr(entry->first.size());
  if (!marked_rank(variable) || variable.find_first_of(";|") == std::string::npos) return variable;
  return (variable.ends_with("__") || variable.ends_with(';') ? "unclassified " : "") + taxon_label(variable);
}

}  // namespace detail::drawing
}  // namespace tmap::inline v0
