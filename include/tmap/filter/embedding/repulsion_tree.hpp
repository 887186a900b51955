#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/simd.hpp>
#include <tmap/filter/embedding/positions.hpp>

namespace tmap::inline v0::detail {

/// t-SNE's repulsion between all pairs, by Barnes and Hut's rule that a distant group acts as one body.
///
/// The groups are those of a k-d tree. A leaf has a sample for each lane, and they walk the tree together.
class RepulsionTree {
 public:
  explicit RepulsionTree(Index count)
      : order_(first_indices(count)),
        positions_(Positions::Zero(block_count(count, layout_lanes) * layout_lanes, 3)),
        leaves_(block_count(count, layout_lanes)) {}

  [[nodiscard]] Index leaves() const { return std::ssize(leaves_); }
  [[nodiscard]] Ids members(Index leaf) const {
    const Group& group = groups_[leaves_[leaf]];
    return Ids(order_).subspan(group.first, group.count);
  }

  /// Groups the samples anew. Stale groups cost time but not accuracy, so this need not be done often.
  void regroup(const Positions& layout) {
    groups_.assign(2 * leaves() - 1, {});
    groups_[0].count = layout.rows();
    for (Index g = 0; g < std::ssize(groups_); ++g) {
      const Index first = groups_[g].first;
      const Index count = groups_[g].count;
      const std::span members = std::span(order_).subspan(first, count);
      if (count <= layout_lanes) {
        std::ranges::sort(members);  // Libraries differ in the order that `nth_element` leaves.
        leaves_[first / layout_lanes] = g;
        continue;
      }
      measure(groups_[g], layout);
      Index axis = 0;
      (groups_[g].high - groups_[g].low).maxCoeff(&axis);
      const Index half = block_count(count, layout_lanes) / 2 * layout_lanes;
      std::ranges::nth_element(members, members.begin() + half, {},
                               [&](Index sample) { return std::pair(layout(sample, axis), sample); });
      groups_[g + 1] = {.first = first, .count = half};
      groups_[after(g + 1)] = {.first = first + half, .count = count - half};
    }
  }

  /// Takes in where the samples are now.
  void follow(const Positions& layout) {
    for (Index i = 0; i < layout.rows(); ++i) positions_.row(i) = layout.row(order_[i]);
    for (Index g = std::ssize(groups_) - 1; g >= 0; --g) {
      Group& group = groups_[g];
      if (group.count <= layout_lanes) {
        measure(group, layout);
        continue;
      }
      const Group& left = groups_[g + 1];
      const Group& right = groups_[after(g + 1)];
      group.low = left.low.min(right.low);
      group.high = left.high.max(right.high);
      group.centre = (left.centre * left.mass() + right.centre * right.mass()) / group.mass();
    }
  }

  /// With q = 1 / (1 + squared distance), sets the row of `forces` for each member of `leaf` to the sum of
  /// q^2 times its offset from every other sample. Returns the sum of all those q.
  double repel(Index leaf, Positions& forces) const {
    Positions pushes(layout_lanes, 3);
    std::array<float, layout_lanes> totals{};
    const Group& group = groups_[leaves_[leaf]];
    const std::vector<Body> bodies = bodies_seen_from(group);
    simd::run(Push{&positions_, group.first, bodies, &pushes, totals.data()});
    double total = 0;
    for (Index lane = 0; const Index sample : members(leaf)) {
      forces.row(sample) = pushes.row(lane);
      total += totals[lane++] - 1;  // Each met itself.
    }
    return total;
  }

 private:
  /// A run of `order_`. Each group is followed by its first half's groups, and then by its second half's.
  struct Group {
    Index first = 0;
    Index count = 0;
    Eigen::Array3f low = Eigen::Array3f::Zero();
    Eigen::Array3f high = Eigen::Array3f::Zero();
    Eigen::Array3f centre = Eigen::Array3f::Zero();

    [[nodiscard]] float mass() const { return static_cast<float>(count); }
  };

  struct Body {
    Eigen::Array3f centre;
    float mass;
  };

  struct Push {
    const Positions* positions;
    Index first;
    std::span<const Body> bodies;
    Positions* pushes;
    float* totals;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      const auto here = Vectors<Bytes>::load(*positions, first);
      Vectors<Bytes> push;
      Floats<Bytes> total;
      for (const Body& body : bodies) {
        const Vectors<Bytes> offset = here - Vectors<Bytes>::all(body.centre);
        const auto one = Floats<Bytes>::all(1);
        const Floats<Bytes> nearness = one / (one + offset.squared_length());
        const Floats<Bytes> weight = nearness * Floats<Bytes>::all(body.mass);
        total += weight;
        push += offset * (weight * nearness);
      }
      push.store(*pushes, 0);
      total.store(totals);
    }
  };

  /// The next group that is not a part of group `g`.
  [[nodiscard]] Index after(Index g) const { return g + 2 * block_count(groups_[g].count, layout_lanes) - 1; }

  void measure(Group& group, const Positions& layout) const {
    for (Index axis = 0; axis < 3; ++axis) {
      float low = layout(order_[group.first], axis);
      float high = low;
      float sum = 0;
      for (const Index sample : std::span(order_).subspan(group.first, group.count)) {
        low = std::min(low, layout(sample, axis));
        high = std::max(high, layout(sample, axis));
        sum += layout(sample, axis);
      }
      group.low[axis] = low;
      group.high[axis] = high;
      group.centre[axis] = sum / group.mass();
    }
  }

  /// All the samples: in groups that are narrow for their distance from `leaf`, and otherwise one by one.
  [[nodiscard]] std::vector<Body> bodies_seen_from(const Group& leaf) const {
    constexpr float widest_angle =
        0.7F;  // A group's diagonal over its distance; for a square, a side of half.
    std::vector<Body> bodies;
    bodies.reserve(512);
    for (Index g = 0; g < std::ssize(groups_);) {
      const Group& group = groups_[g];
      const Eigen::Array3f gap = group.centre - group.centre.max(leaf.low).min(leaf.high);
      if ((group.high - group.low).square().sum() < widest_angle * widest_angle * gap.square().sum()) {
        bodies.push_back({group.centre, group.mass()});
        g = after(g);
        continue;
      }
      if (group.count <= layout_lanes)
        for (Index i = group.first; i < group.first + group.count; ++i)
          bodies.push_back({positions_.row(i), 1});
      ++g;
    }
    return bodies;
  }

  std::vector<Index> order_;
  Positions positions_;  // In that order, filled up to whole leaves.
  std::vector<Group> groups_;
  std::vector<Index> leaves_;
};

}  // namespace tmap::inline v0::detail
