#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/filter/embedding/affinity_graph.hpp>
#include <tmap/filter/embedding/positions.hpp>
#include <tmap/filter/embedding/repulsion_tree.hpp>

namespace tmap::inline v0::detail {

/// The gradient of t-SNE's divergence, times a quarter of the number of samples.
class TsneGradient {
 public:
  /// The weights of `graph` average 1 for each sample's links together.
  TsneGradient(AffinityGraph graph, Index components)
      : graph_(std::move(graph)), components_(components), tree_(std::ssize(graph_)) {
    for (Links& links : graph_) {
      links.weights.resize(block_count(std::ssize(links.weights), layout_lanes) * layout_lanes);
      most_links_ = std::max(most_links_, std::ssize(links.weights));
    }
  }

  /// Attraction is multiplied by `exaggeration`.
  Positions operator()(const Positions& layout, float exaggeration, const Execution& execution) {
    constexpr Index calls_per_grouping = 8;
    constexpr Index leaves_per_task = 8;
    if (calls_++ % calls_per_grouping == 0) tree_.regroup(layout);
    tree_.follow(layout);

    Positions attraction(layout.rows(), 3);
    Positions repulsion(layout.rows(), 3);
    std::vector<double> totals(tree_.leaves());
    parallel_for(execution, "", block_count(tree_.leaves(), leaves_per_task), [&](Index task) {
      Positions partners = Positions::Zero(most_links_, 3);
      for (Index leaf = task * leaves_per_task; leaf < std::min((task + 1) * leaves_per_task, tree_.leaves());
           ++leaf) {
        totals[leaf] = tree_.repel(leaf, repulsion);
        for (const Index sample : tree_.members(leaf))
          attraction.row(sample) = attract(sample, layout, partners);
      }
    });
    const double mean_total =
        std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(layout.rows());
    return exaggeration * attraction - repulsion / static_cast<float>(std::max(mean_total, 1e-6));
  }

 private:
  /// A lane is a link. The sums end in the first rows of `partners`.
  struct Pull {
    Eigen::Array3f position;
    std::span<const float> weights;
    Positions* partners;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      const auto here = Vectors<Bytes>::all(position);
      Vectors<Bytes> pull;
      for (Index first = 0; first < std::ssize(weights); first += layout_lanes) {
        const Vectors<Bytes> offset = here - Vectors<Bytes>::load(*partners, first);
        pull += offset *
                (Floats<Bytes>::load(&weights[first]) / (Floats<Bytes>::all(1) + offset.squared_length()));
      }
      pull.store(*partners, 0);
    }
  };

  /// `partners` is room to work in.
  Eigen::Array3f attract(Index sample, const Positions& layout, Positions& partners) const {
    const Links& links = graph_[sample];
    for (Index axis = 0; axis < components_; ++axis) {
      const float* from = layout.col(axis).data();
      float* to = partners.col(axis).data();
#pragma GCC unroll 4
      for (const std::int32_t partner : links.partners) *to++ = from[partner];
    }
    simd::run(Pull{layout.row(sample), links.weights, &partners});
    Eigen::Array3f sum = Eigen::Array3f::Zero();
    for (Index lane = 0; lane < layout_lanes; ++lane) sum += partners.row(lane);
    return sum;
  }

  AffinityGraph graph_;  // Weights are filled up with zeros to whole packs.
  Index components_;
  Index most_links_ = 0;
  RepulsionTree tree_;
  Index calls_ = 0;
};

}  // namespace tmap::inline v0::detail
