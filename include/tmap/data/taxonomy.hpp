#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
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

constexpr std::string_view name(Rank rank) { return rank_names.at(static_cast<std::size_t>(rank)); }

/// The lineages of some features, with semicolons or bars between their ranks.
struct Taxonomy {
  Names features;
  Names lineages;

  /// The lineage of each of `wanted`. Throws if one has none.
  [[nodiscard]] Names of(const Names& wanted) const {
    const std::vector<Index> rows = detail::find_each(wanted, features);
    if (const auto lacking = std::ranges::find(rows, detail::absent); lacking != rows.end()) {
      throw InvalidArgument(detail::message("there is no lineage for feature ",
                                            detail::quote(wanted[lacking - rows.begin()]),
                                            "; use the taxonomy that was made for this table"));
    }
    return detail::pick(lineages, rows);
  }
};

namespace detail {

/// The rank that is called `word`, in any case.
inline std::optional<Rank> find_rank(std::string_view word) {
  const std::string folded = word.size() <= 10 ? fold(word) : "";
  const Index place =
      std::ranges::find(rank_names, folded == "domain" ? rank_names[0] : std::string_view(folded)) -
      rank_names.begin();
  return place == std::ssize(rank_names) ? std::nullopt : std::optional(static_cast<Rank>(place));
}

/// The rank that a prefix such as "g__" gives.
inline std::optional<Rank> marked_rank(std::string_view name) {
  if (name.find("__") != 1) return {};
  const std::size_t place = std::string_view("kpcofgs").find(name[0] == 'd' ? 'k' : name[0]);
  return place == std::string_view::npos ? std::nullopt : std::optional(static_cast<Rank>(place));
}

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
    const auto rank = marked_rank(name);
    const std::size_t marked = rank ? static_cast<std::size_t>(*rank) : std::string_view::npos;
    if (marked != std::string_view::npos && marked + 1 == names.size()) {  // A kingdom below a domain.
      names.back().append(";").append(name);
      continue;
    }
    if (marked != std::string_view::npos && marked > names.size()) names.resize(marked);
    names.emplace_back(name);
  }
  return names;
}

/// The name at the lowest rank that has one, with the genus before a species; or nothing.
inline std::string lowest_name(std::string_view lineage) {
  Names ranks = split_lineage(lineage);
  std::erase_if(ranks, [](const std::string& rank) { return rank.empty() || rank.ends_with("__"); });
  if (ranks.size() > 1 && ranks.back().starts_with("s__"))
    return ranks[ranks.size() - 2] + ' ' + ranks.back();
  return ranks.empty() ? "" : ranks.back();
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
    throw InvalidArgument(detail::message("no lineage goes down to the ", name(rank), "; the first is ",
                                          detail::quote(lineages[0]),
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
