#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <tmap/data/metadata.hpp>
#include <tmap/workflow/sample_sieve.hpp>

namespace tmap::inline v0::detail {

/// Keeps the samples that have, in each column of `wanted`, one of its levels. Spellings that `encode` would
/// join count as one level.
inline void keep_where(SampleSieve& sieve, const Metadata& metadata,
                       const std::map<std::string, Names>& wanted) {
  for (const auto& [name, levels] : wanted) {
    const Names& cells = metadata.column(name).cells;
    Names keys;
    for (const std::string& cell : cells) keys.push_back(level_key(cell));
    Names wanted_keys;
    for (const std::string& level : levels) {
      if (std::ranges::count(keys, wanted_keys.emplace_back(level_key(level))) > 0) continue;
      throw InvalidArgument(message("no sample has ", quote(level), " in the column ", quote(name),
                                    ", which has ", quote_some(distinct(cells), 8)));
    }
    const std::vector<Index> rows = find_each(sieve.samples(), metadata.samples);
    sieve.drop_if(
        [&](Index i) { return rows[i] == absent || std::ranges::count(wanted_keys, keys[rows[i]]) == 0; },
        "not chosen by " + name);
  }
}

}  // namespace tmap::inline v0::detail
