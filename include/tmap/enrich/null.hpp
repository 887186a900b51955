#pragma once

#include <span>

#include <tmap/core/random.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// What chance would look like. `null(order, random)` rearranges `order`, which arrives as 0, 1, 2, ...;
/// sample i then takes the value of sample `order[i]`. It draws from `random` alone, and is called from
/// several threads at once.
///
/// One rearrangement serves all variables. Missing values stay in place: a sample whose donor has none takes
/// the value of the donor's donor, and so on. That keeps a uniform shuffle uniform, and keeps a shuffle
/// within groups within them.
///
/// Optional: a member `moves_nodes` that is true makes it rearrange node means, not samples.
template <class N>
concept Null = requires(const N& null, std::span<Index> order, Random& random) { null(order, random); };

/// Values are shuffled among all samples, whatever the design, and node means are taken again.
struct ShuffleSamples {
  void operator()(std::span<Index> order, Random& random) const { random.shuffle(order); }
};

/// The default: each metadata variable is shuffled as `Variables::design` says, and each of the table's
/// features among all samples.
struct FollowDesign : ShuffleSamples {};

/// The paper's null: node means are shuffled among nodes. Neighbouring nodes share samples, which this
/// ignores, so on a Mapper network it finds enriched nodes in pure noise. Use it to reproduce published
/// results.
struct ShuffleNodes {
  static constexpr bool moves_nodes = true;

  void operator()(std::span<Index> order, Random& random) const { random.shuffle(order); }
};

}  // namespace tmap::inline v0
