#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/data/select.hpp>
#include <tmap/io/table_file.hpp>
#include <tmap/io/text.hpp>

/// MetaPhlAn lists "k__A", "k__A|p__B" and so on down, each the sum of those below it. Taken together they
/// would count every read once for each rank.
namespace tmap::inline v0::detail {

/// A feature that holds all those whose names go on from its own after a bar, or just their sum after a
/// semicolon; or `absent`. With semicolons, lineages that merely stop early are common.
inline Index find_stacked_feature(const Table& table) {
  Names parent_names;
  bool has_bars = false;
  for (const std::string& name : table.features()) {
    const std::size_t mark = name.find_last_of("|;");
    parent_names.push_back(mark == std::string::npos ? "" : name.substr(0, mark));
    has_bars = has_bars || (mark != std::string::npos && name[mark] == '|');
  }
  const std::vector<Index> parents = find_each(parent_names, table.features());
  if (std::ranges::count(parents, absent) == std::ssize(parents)) return absent;
  std::vector<double> totals(table.feature_count());
  std::vector<double> below(totals.size());
  for (Index i = 0; i < table.sample_count(); ++i) {
    table.for_each_cell(i, [&](Index feature, double value) {
      totals[feature] += value;
      if (parents[feature] != absent) below[parents[feature]] += value;
    });
  }
  Index found = absent;
  Index vote = 0;
  for (Index feature = table.feature_count() - 1; feature >= 0; --feature) {
    if (below[feature] == 0) continue;
    const bool is_sum = has_bars || std::abs(totals[feature] - below[feature]) <= 1e-4 * below[feature];
    vote += totals[feature] < 0.99 * below[feature] ? -20 : (2 * static_cast<Index>(is_sum)) - 1;
    found = feature;
  }
  return vote > 0 ? found : absent;
}

/// The rank that the prefix of a name's last part gives.
inline std::optional<Rank> last_rank(std::string_view name) {
  return marked_rank(from_first_letter(name.substr(name.find_last_of("|;") + 1)));
}

/// If ranks are stacked, keeps the features of one.
inline void take_one_rank(TableFile& file, std::optional<Rank> wanted) {
  const Index stacked = find_stacked_feature(file.table);
  if (stacked == absent) return;
  const Names names = file.table.features();
  if (!last_rank(names[stacked])) {
    throw InvalidArgument(message(quote(names[stacked]),
                                  " is the sum of the features whose names go on from it, "
                                  "so each read would count several times; keep the features of one level"));
  }
  std::optional<Rank> lowest;
  for (const std::string& name : names) lowest = std::max(lowest, last_rank(name));
  const Rank rank = wanted.value_or(lowest.value_or(Rank::species));

  std::vector<Index> kept = first_indices(std::ssize(names));
  std::erase_if(kept, [&](Index feature) { return last_rank(names[feature]) != rank; });
  if (kept.empty())
    throw InvalidArgument(message("no feature is of the rank ", name(rank), "; choose a higher one"));
  file.table = select_features(file.table, kept);
  file.format = "MetaPhlAn";
  file.left_out.push_back(
      {"stacked ranks", message("all but ", name(rank)),
       counted(std::ssize(names) - std::ssize(kept), "feature") + " of other ranks or none; --rank chooses"});
}

}  // namespace tmap::inline v0::detail
