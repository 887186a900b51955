#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/data/select.hpp>
#include <tmap/io/table_file.hpp>

/// MetaPhlAn lists "k__A", "k__A|p__B" and so on down, each the sum of those below it. Taken together they
/// would count every read once for each rank.
namespace tmap::inline v0::detail {

/// A feature that holds all of another, whose name goes on from its own after a bar; or `absent`.
inline Index find_stacked_feature(const Table& table) {
  Names parent_names;
  for (const std::string& name : table.features()) {
    const std::size_t bar = name.rfind('|');
    parent_names.push_back(bar == std::string::npos ? "" : name.substr(0, bar));
  }
  if (std::ranges::all_of(parent_names, &std::string::empty)) return absent;
  std::vector<double> totals(table.feature_count());
  for (Index i = 0; i < table.sample_count(); ++i)
    table.for_each_cell(i, [&](Index feature, double value) { totals[feature] += value; });

  const std::vector<Index> parents = find_each(parent_names, table.features());
  Index found = absent;
  Index vote = 0;  // A lineage that merely stops early is as often below its child as above.
  for (Index feature = 0; feature < table.feature_count(); ++feature) {
    if (parents[feature] == absent) continue;
    vote += totals[parents[feature]] >= 0.99 * totals[feature] ? 1 : -20;
    if (found == absent) found = parents[feature];
  }
  return vote > 0 ? found : absent;
}

/// The rank that the prefix of a name's last part gives.
inline std::optional<Rank> last_rank(std::string_view name) {
  return marked_rank(name.substr(name.rfind('|') + 1));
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
