#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Units, such as samples, that lie in just the same nodes are of one kind, and no score can tell them apart.
/// Kind 0 is those in no node; the others are numbered as the nodes meet them.
struct UnitKinds {
  std::vector<std::int32_t> of_unit;
  IndexLists nodes{{}};  ///< Of each kind, rising.
  std::vector<Index> sizes;

  UnitKinds(const IndexLists& members, Index unit_count) : of_unit(unit_count) {
    // Each node splits every set of units that it cuts.
    struct Set {
      Index splitter = absent;
      std::int32_t inside = 0;
    };
    std::vector<Set> sets(1);
    for (Index node = 0; node < std::ssize(members); ++node) {
      for (const Index unit : members[node]) {
        if (sets[of_unit[unit]].splitter != node) {
          sets[of_unit[unit]] = {node, static_cast<std::int32_t>(sets.size())};
          sets.emplace_back();
        }
        of_unit[unit] = sets[of_unit[unit]].inside;
      }
    }

    std::vector<std::int32_t> kind_of_set(sets.size());
    for (Index node = 0; node < std::ssize(members); ++node) {
      for (const Index unit : members[node]) {
        std::int32_t& kind = kind_of_set[of_unit[unit]];
        if (kind == 0) {
          kind = static_cast<std::int32_t>(nodes.size());
          nodes.emplace_back();
        }
        if (nodes[kind].empty() || nodes[kind].back() != node) nodes[kind].push_back(node);
      }
    }
    sizes.resize(nodes.size());
    for (std::int32_t& kind : of_unit) {
      kind = kind_of_set[kind];
      ++sizes[kind];
    }
  }

  [[nodiscard]] Index count() const { return std::ssize(nodes); }
};

}  // namespace tmap::inline v0::detail
