#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tmap/cluster/merges.hpp>
#include <tmap/core/disjoint_sets.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

namespace detail {

/// The clusters of a single-linkage tree that last longest as the density rises ("excess of mass").
class StableClusters {
 public:
  StableClusters(const std::vector<Merge>& merges, Index min_size)
      : samples_(std::ssize(merges) + 1), nodes_(samples_), min_size_(min_size) {
    DisjointSets sets(samples_);
    std::vector<Index> top = first_indices(samples_);  // Each set's node.
    for (const Merge& merge : merges) {
      const std::array children{top[sets.find(merge.first)], top[sets.find(merge.second)]};
      sets.join(merge.first, merge.second);
      top[sets.find(merge.first)] = std::ssize(nodes_);
      // Twins would have an infinite density, and infinity less infinity is no number.
      nodes_.push_back({children, nodes_[children[0]].size + nodes_[children[1]].size,
                        1 / std::max(merge.height, 1e-150)});
    }
    condense();
  }

  /// All noise if the samples never split into two clusters.
  [[nodiscard]] Labels labels() const {
    // From the leaves up, a cluster is chosen unless its descendants are together more stable.
    std::vector<double> below(clusters_.size());
    std::vector<bool> is_chosen(clusters_.size());
    for (Index i = std::ssize(clusters_) - 1; i > 0; --i) {
      is_chosen[i] = clusters_[i].stability >= below[i];
      below[clusters_[i].parent] += std::max(clusters_[i].stability, below[i]);
    }
    Labels of_cluster(clusters_.size(), noise);
    for (Index i = 1; i < std::ssize(clusters_); ++i) {
      of_cluster[i] = of_cluster[clusters_[i].parent];
      if (of_cluster[i] == noise && is_chosen[i]) of_cluster[i] = i;
    }
    Labels labels(samples_);
    for (Index i = 0; i < samples_; ++i) labels[i] = of_cluster[nodes_[i].cluster];
    return renumbered(std::move(labels));
  }

 private:
  struct Node {
    std::array<Index, 2> children{};
    Index size = 1;
    double density = 0;  // At which it splits.
    Index cluster = 0;   // The last that it belongs to.
  };

  struct Candidate {
    Index parent;
    double birth;
    double stability = 0;
  };

  /// From the root down: a split into two large parts starts two clusters, and a small part just falls out.
  void condense() {
    clusters_.push_back({0, 0});
    for (Index i = std::ssize(nodes_) - 1; i >= samples_; --i) {
      const Node& node = nodes_[i];
      const bool forks = std::min(nodes_[node.children[0]].size, nodes_[node.children[1]].size) >= min_size_;
      for (const Index index : node.children) {
        Node& child = nodes_[index];
        Candidate& cluster = clusters_[node.cluster];
        const bool leaves = node.size >= min_size_ && (forks || child.size < min_size_);
        if (leaves) cluster.stability += (node.density - cluster.birth) * static_cast<double>(child.size);
        child.cluster = forks ? std::ssize(clusters_) : node.cluster;
        if (forks) clusters_.push_back({node.cluster, node.density});
      }
    }
  }

  Index samples_;
  std::vector<Node> nodes_;  // The samples, then the merges.
  Index min_size_;
  std::vector<Candidate> clusters_;
};

}  // namespace detail

/// DBSCAN with no eps to choose: keeps the clusters that last longest over all values of it (Campello,
/// Moulavi and Sander 2013). It keeps all distances within a cell, 8 bytes a pair.
struct Hdbscan {
  /// Smaller groups are noise, or part of a larger cluster.
  Index min_cluster_size = 5;
  /// A sample's density is set by the distance within which it has this many samples, itself included.
  /// Raising it loses more samples as noise. Left out, it is `min_cluster_size`.
  std::optional<Index> min_samples{};
  /// Makes a cell that does not split into two clusters one cluster, as most cells of a Mapper are. Otherwise
  /// it is all noise, as in scikit-learn.
  bool keep_unsplit = true;

  template <Space S>
  Labels operator()(const S& space, Ids cell, const Execution& execution = {}) const {
    return cluster(AnySpace::view(space), cell, execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"clusterer", "hdbscan"},
            {"min_cluster_size", min_cluster_size},
            {"min_samples", min_samples.value_or(min_cluster_size)}};
  }

 private:
  [[nodiscard]] Labels cluster(const AnySpace& space, Ids cell, const Execution& execution) const {
    const Index core_size = min_samples.value_or(min_cluster_size);
    detail::require(min_cluster_size >= 2, "min_cluster_size", min_cluster_size, "at least 2");
    detail::require(core_size >= 1, "min_samples", core_size, "at least 1");
    const Index size = std::ssize(cell);
    Labels labels(size, noise);
    if (size < std::max(min_cluster_size, core_size)) return labels;

    if (size >= 2 * min_cluster_size) {
      const RowMatrix distances = all_distances(space, cell, execution);
      Eigen::VectorXd core_distances(size);
      parallel_for(execution, "", size, [&](Index i) {
        std::vector<double> nearest(core_size);
        std::ranges::partial_sort_copy(std::span(distances.row(i).data(), size), nearest);
        core_distances[i] = nearest.back();
      });
      labels = detail::StableClusters(detail::spanning_tree(distances, core_distances, execution),
                                      min_cluster_size)
                   .labels();
    }
    if (keep_unsplit && std::ranges::count(labels, noise) == size) labels.assign(size, 0);
    return labels;
  }
};

}  // namespace tmap::inline v0
