#pragma once

#include <algorithm>
#include <bit>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/data/table.hpp>
#include <tmap/data/tree.hpp>

namespace tmap::inline v0::detail {

/// The part of a tree that joins a table's features, with each unbranched path made one branch. Nodes come
/// after their descendants, and each stands for the branch above it. The root's own branch is left out.
class FeatureTree {
 public:
  FeatureTree(const Tree& tree, const Table& table) : node_of_feature_(table.feature_count(), absent) {
    const std::vector<Index> tips = find_tips(tree, table);
    std::vector<Index> used_children(tree.size());
    for (const Index tip : tips)
      if (tip != absent) used_children[tip] = 2;  // A tip is kept, as a fork is.

    std::vector<Index> kept(tree.size(),
                            absent);  // For a node on a used path, the nearest kept node at or below it.
    for (Index node = 0; node < tree.size(); ++node) {
      if (used_children[node] >= 2) {
        kept[node] = size();
        parents_.push_back(absent);
        lengths_.push_back(0);
      }
      if (kept[node] == absent || tree.is_root(node)) continue;
      if (tree.length(node) < 0) {
        throw InvalidArgument(message("UniFrac needs branch lengths of 0 or more, but the tree has one of ",
                                      tree.length(node), "; set negative lengths to 0"));
      }
      lengths_[kept[node]] += tree.length(node);
      ++used_children[tree.parent(node)];
      kept[tree.parent(node)] = kept[node];
    }
    for (Index node = 0; node + 1 < tree.size(); ++node)
      if (kept[node] != absent && used_children[tree.parent(node)] >= 2)
        parents_[kept[node]] = kept[tree.parent(node)];
    for (Index feature = 0; feature < table.feature_count(); ++feature)
      if (tips[feature] != absent) node_of_feature_[feature] = kept[tips[feature]];
    if (size() > 0 && std::ranges::max(lengths_) == 0)
      throw InvalidArgument("UniFrac needs a tree with branch lengths");
  }

  [[nodiscard]] Index size() const { return std::ssize(parents_); }
  /// `absent` for the last node.
  [[nodiscard]] Index parent(Index node) const { return parents_[node]; }
  [[nodiscard]] double length(Index node) const { return lengths_[node]; }
  /// `absent` for a feature that no sample has.
  [[nodiscard]] Index node_of(Index feature) const { return node_of_feature_[feature]; }

 private:
  /// The tip of each feature that some sample has.
  static std::vector<Index> find_tips(const Tree& tree, const Table& table) {
    constexpr Index repeated = -2;
    std::unordered_map<std::string_view, Index> named;
    for (const Index tip : tree.tips())
      if (const auto [entry, is_new] = named.emplace(tree.name(tip), tip); !is_new) entry->second = repeated;
    std::vector<bool> occurs(table.feature_count());
    for (Index i = 0; i < table.sample_count(); ++i)
      table.for_each_cell(
          i, [&](Index feature, double value) { occurs[feature] = occurs[feature] || value != 0; });

    std::vector<Index> tips(table.feature_count(), absent);
    Names lacking;
    for (Index feature = 0; feature < table.feature_count(); ++feature) {
      if (!occurs[feature]) continue;
      const std::string& name = table.features()[feature];
      if (const auto found = named.find(name); found != named.end()) tips[feature] = found->second;
      if (tips[feature] == absent) lacking.push_back(name);
      if (tips[feature] == repeated)
        throw InvalidArgument("the tree has more than one tip called " + quote(name));
    }
    if (lacking.empty()) return tips;
    throw InvalidArgument("the tree has no tip for " + quote_some(lacking) +
                          "; use the tree that was built for this table");
  }

  std::vector<Index> parents_;
  std::vector<double> lengths_;
  std::vector<Index> node_of_feature_;
};

/// The lowest common ancestor of two nodes in constant time, and each node's distance from the root.
class Ancestry {
 public:
  explicit Ancestry(const FeatureTree& tree) : depths_(tree.size()), highest_(1) {
    for (Index node = tree.size() - 1; node >= 0; --node)
      depths_[node] = tree.length(node) + (tree.parent(node) == absent ? 0 : depths_[tree.parent(node)]);
    for (Index node = 0; node < tree.size(); ++node)
      highest_[0].push_back(static_cast<int>(tree.parent(node)));
    for (Index span = 1; 2 * span <= tree.size(); span *= 2) {
      std::vector<int> wider(tree.size() - 2 * span + 1);
      for (Index i = 0; i < std::ssize(wider); ++i)
        wider[i] = std::max(highest_.back()[i], highest_.back()[i + span]);
      highest_.push_back(std::move(wider));
    }
  }

  [[nodiscard]] double depth(Index node) const { return depths_[node]; }

  /// For first < second. It is the highest parent of the nodes from the first up to the second.
  [[nodiscard]] Index common_ancestor(Index first, Index second) const {
    const auto level = std::bit_width(static_cast<std::size_t>(second - first)) - 1;
    return std::max(highest_[level][first], highest_[level][second - (Index{1} << level)]);
  }

 private:
  std::vector<double> depths_;
  std::vector<std::vector<int>>
      highest_;  // At level k, the highest parent among 2^k nodes from each node on.
};

}  // namespace tmap::inline v0::detail
