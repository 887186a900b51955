#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/data/taxonomy.hpp>
#include <tmap/figure/options.hpp>

/// What variables are called in figures and in the report.
namespace tmap::inline v0::detail::drawing {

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

}  // namespace tmap::inline v0::detail::drawing
