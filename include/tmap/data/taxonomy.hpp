#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/data/table.hpp>

namespace tmap::inline v0 {

/// The first may as well be a domain.
enum class Rank { kingdom, phylum, class_, order, family, genus, species };  // NOLINT(*-identifier-naming)

inline constexpr std::array<std::string_view, 7> rank_names{"kingdom", "phylum", "class",  "order",
                                                            "family",  "genus",  "species"};

namespace detail {

/// The names in "k__Bacteria; p__Firmicutes(100); ...", one for each rank, without spaces around them
/// or mothur's confidences. A prefix such as "g__" puts a name at its rank, even if some above it are
/// skipped.
inline Names split_lineage(std::string_view lineage) {
  Names names;
  while (!lineage.empty()) {
    std::string_view name = lineage.substr(0, lineage.find_first_of(";|"));
    lineage.remove_prefix(std::min(lineage.size(), name.size() + 1));
    name = name.substr(0, name.find_last_not_of(' ') + 1);
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(' ')));
    const std::size_t open = name.substr(0, name.size() - 1).find_last_not_of("0123456789");
    if (name.ends_with(')') && open != std::string_view::npos && name[open] == '(')
      name = name.substr(0, open);
    if (names.empty() && fold(name) == "root") continue;
    const std::size_t marked =
        name.find("__") == 1 ? std::string_view("kpcofgs").find(name[0]) : std::string_view::npos;
    if (marked != std::string_view::npos && marked + 1 == names.size()) {  // A kingdom below a domain.
      names.back().append(";").append(name);
      continue;
    }
    if (marked != std::string_view::npos && marked > names.size()) names.resize(marked);
    names.emplace_back(name);
  }
  return names;
}

}  // namespace detail

/// Adds up the features whose lineages agree down to `rank`. Each sum is named by that whole lineage, so
/// unnamed genera of different families stay apart; a lineage that stops early is filled out with "__", as in
/// QIIME.
inline Table sum_to_rank(const Table& table, const Names& lineages, Rank rank) {
  detail::require(std::ssize(lineages) == table.feature_count(), "the number of lineages", lineages.size(),
                  "one for each feature");
  const auto depth = static_cast<std::size_t>(rank) + 1;
  std::unordered_map<std::string, Index> places;
  Names taxa;
  std::vector<Index> taxon_of;
  std::size_t deepest = 0;
  for (const std::string& lineage : lineages) {
    Names names = detail::split_lineage(lineage);
    deepest = std::max(deepest, names.size());
    names.resize(depth);
    std::string taxon;
    for (const std::string& name : names) taxon += (taxon.empty() ? "" : ";") + (name.empty() ? "__" : name);
    const auto [place, is_new] = places.try_emplace(taxon, std::ssize(taxa));
    if (is_new) taxa.push_back(taxon);
    taxon_of.push_back(place->second);
  }
  if (!lineages.empty() && deepest < depth) {
    throw InvalidArgument(detail::message("no lineage goes down to the ", rank_names.at(depth - 1),
                                          "; the first is ", detail::quote(lineages[0]),
                                          ", and ranks are separated by semicolons"));
  }

  Table::Builder cells;
  for (Index i = 0; i < table.sample_count(); ++i) {
    std::map<Index, double> sums;
    table.for_each_cell(i, [&](Index feature, double value) { sums[taxon_of[feature]] += value; });
    for (const auto& [taxon, sum] : sums) cells.add(taxon, sum);
    cells.end_sample();
  }
  return {std::move(cells), table.samples(), std::move(taxa)};
}

}  // namespace tmap::inline v0
