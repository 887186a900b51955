#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/data/transforms.hpp>
#include <tmap/metric/feature_tree.hpp>
#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/metric/kernel/terms.hpp>
#include <tmap/metric/metric.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Every UniFrac is made of two sums over branches, each weighted by length: of |p - q| and of p + q, where p
/// and q are what two samples have below the branch.
struct UnifracFormula {
  enum class Kind { unweighted, weighted, normalized };

  Kind kind;
  /// Each branch is also weighted by (p + q)^(alpha - 1).
  double alpha = 1;

  [[nodiscard]] double amount(double share) const {
    return kind == Kind::unweighted && share > 0 ? 1 : share;
  }

  [[nodiscard]] double weight(double amounts) const {
    if (alpha == 1) return 1;
    return alpha == 0.5 ? 1 / std::sqrt(amounts) : std::pow(amounts, alpha - 1);
  }

  double operator()(const PairSums& sums) const {
    if (kind == Kind::weighted) return sums.differences;
    return share(sums.differences,
                 kind == Kind::unweighted ? sums.differences + sums.shared() : sums.sizes());
  }
};

/// Where it fits, each sample becomes a sparse row over the branches above its tips, and vector instructions
/// do the rest. In a tree like a comb those rows would be as long as the tree; there, and for other values of
/// alpha, each pair walks only the forks between its own tips.
class UnifracKernel {
 public:
  UnifracKernel(const Tree& whole_tree, const Table& table, UnifracFormula formula) : formula_(formula) {
    require_non_negative(table, "UniFrac");
    const FeatureTree tree(whole_tree, table);
    const std::vector<double> totals = depths(table);
    Index cells = 0;
    for (Index i = 0; i < table.sample_count(); ++i) {
      std::vector<Load>& tips = tips_.emplace_back();
      table.for_each_cell(i, [&](Index feature, double value) {
        if (value > 0) tips.push_back({tree.node_of(feature), value / totals[i]});
      });
      std::ranges::sort(tips, {}, &Load::node);
      cells += std::ssize(tips);
    }
    constexpr Index most_branches_per_tip = 32;
    if (formula.alpha == 1) spread(tree, most_branches_per_tip * cells);
    if (!by_branch_) ancestry_.emplace(tree);
  }

  void fill(Ids rows, Ids columns, Tile& tile) const {
    if (by_branch_) return by_branch_->fill(rows, columns, tile);
    std::vector<Fork> open;
    for (Index r = 0; r < std::ssize(rows); ++r) {
      for (Index c = 0; c < std::ssize(columns); ++c) {
        const auto [first, second] = std::minmax(rows[r], columns[c]);
        if (ancestry_) tile(r, c) = first == second ? 0 : formula_(walk(*ancestry_, first, second, open));
      }
    }
  }

 private:
  /// A sample's share of reads at a tip.
  struct Load {
    Index node;
    double share;
  };

  /// A node, and what each of two samples has below it so far.
  struct Fork {
    Index node;
    double p;
    double q;
  };

  /// Gives up if there are more than `most` cells.
  void spread(const FeatureTree& tree, Index most) {
    Table::Builder branches;
    std::vector<double> below(tree.size());
    std::vector<bool> is_reached(tree.size());
    std::vector<Index> reached;
    for (const std::vector<Load>& tips : tips_) {
      for (const Load& tip : tips) {
        below[tip.node] = tip.share;
        for (Index node = tip.node; node != absent && !is_reached[node]; node = tree.parent(node)) {
          is_reached[node] = true;
          reached.push_back(node);
        }
      }
      most -= std::ssize(reached);
      if (most < 0) return;
      std::ranges::sort(reached);
      for (const Index node : reached) {
        if (tree.parent(node) != absent) below[tree.parent(node)] += below[node];
        branches.add(node, tree.length(node) * formula_.amount(std::exchange(below[node], 0)));
        is_reached[node] = false;
      }
      reached.clear();
      branches.end_sample();
    }
    by_branch_.emplace(Table(std::move(branches), {}, checked_names({}, tree.size(), "branch")),
                       AbundanceGaps{}, formula_);
    tips_ = {};
  }

  /// Takes both samples' tips in tree order. `open` holds the forks above the last tip that have more to
  /// come.
  PairSums walk(const Ancestry& ancestry, Index first, Index second, std::vector<Fork>& open) const {
    PairSums sums{0, 0, 0, first, second};
    Fork current{absent, 0, 0};
    const auto climb = [&](Index node) {
      const double p = formula_.amount(current.p);
      const double q = formula_.amount(current.q);
      const double length = ancestry.depth(current.node) - (node == absent ? 0 : ancestry.depth(node));
      const double weight = length * formula_.weight(p + q);
      sums.differences += weight * std::abs(p - q);
      sums.first_size += weight * p;
      sums.second_size += weight * q;
      current.node = node;
    };
    const auto close_up_to = [&](Index node) {
      for (; !open.empty() && (node == absent || open.back().node <= node); open.pop_back()) {
        climb(open.back().node);
        current.p += open.back().p;
        current.q += open.back().q;
      }
      if (current.node != node) climb(node);
    };

    const std::vector<Load>& a = tips_[first];
    const std::vector<Load>& b = tips_[second];
    for (auto i = a.begin(), j = b.begin(); i != a.end() || j != b.end();) {
      const Index tip = j == b.end() || (i != a.end() && i->node < j->node) ? i->node : j->node;
      if (current.node != absent) {
        close_up_to(ancestry.common_ancestor(current.node, tip));
        open.push_back(current);
      }
      current = {tip, 0, 0};
      if (i != a.end() && i->node == tip) current.p = (i++)->share;
      if (j != b.end() && j->node == tip) current.q = (j++)->share;
    }
    close_up_to(absent);
    return sums;
  }

  UnifracFormula formula_;
  std::vector<std::vector<Load>> tips_;
  std::optional<SumKernel<AbundanceGaps, UnifracFormula>> by_branch_;
  std::optional<Ancestry> ancestry_;
};

}  // namespace detail

/// The share of two samples' branch length that only one of them has.
///
/// For all UniFrac metrics: features are matched to tips by name, and one that has no tip is refused by name.
/// The tree is used as it is rooted. An empty sample is at 0 from another, and at 1 from the rest if the
/// metric is a share.
struct UnweightedUnifrac {
  static constexpr std::string_view name = "unweighted_unifrac";
  Tree tree;

  [[nodiscard]] detail::UnifracKernel prepare(const Table& table) const {
    return {tree, table, {detail::UnifracFormula::Kind::unweighted}};
  }
};

/// The length along which reads would have to move to turn one sample into the other.
struct WeightedUnifrac {
  static constexpr std::string_view name = "weighted_unifrac";
  Tree tree;

  [[nodiscard]] detail::UnifracKernel prepare(const Table& table) const {
    return {tree, table, {detail::UnifracFormula::Kind::weighted}};
  }
};

/// Weighted UniFrac as a share of the most that it could be.
struct WeightedNormalizedUnifrac {
  static constexpr std::string_view name = "weighted_normalized_unifrac";
  Tree tree;

  [[nodiscard]] detail::UnifracKernel prepare(const Table& table) const {
    return {tree, table, {detail::UnifracFormula::Kind::normalized}};
  }
};

/// Weighted, normalised UniFrac with less say for abundant lineages (Chen et al. 2012).
struct GeneralizedUnifrac {
  static constexpr std::string_view name = "generalized_unifrac";
  Tree tree;
  /// At 1 it is `WeightedNormalizedUnifrac`. At 0 every branch counts alike.
  double alpha = 0.5;

  [[nodiscard]] detail::UnifracKernel prepare(const Table& table) const {
    detail::require(alpha >= 0 && alpha <= 1, "UniFrac's alpha", alpha, "from 0 to 1");
    return {tree, table, {detail::UnifracFormula::Kind::normalized, alpha}};
  }
};

}  // namespace tmap::inline v0
