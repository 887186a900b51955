#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/core/random.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/filter/embedding/affinity_graph.hpp>
#include <tmap/filter/embedding/positions.hpp>
#include <tmap/filter/embedding/umap_curve.hpp>

namespace tmap::inline v0::detail {

/// Where the partners are that pull on a pack of samples in one epoch. A link is due in a share of the epochs
/// that equals its weight.
struct DuePartners {
  /// Turn by turn, a row for each lane.
  Positions positions;
  std::array<float, layout_lanes> counts{};
  std::vector<std::int32_t> due;

  explicit DuePartners(Index most_links)
      : positions(Positions::Zero(most_links * layout_lanes, 3)), due(most_links) {}

  void gather(std::span<const Links> pack, Index epoch, const Positions& layout) {
    const auto begun = static_cast<double>(epoch);
    counts.fill(0);
    for (Index lane = 0; const Links& links : pack) {
      Index count = 0;
      for (Index j = 0; j < std::ssize(links.partners); ++j) {
        const double weight = links.weights[j];
        due[count] = links.partners[j];
        count += static_cast<Index>((begun + 1) * weight) - static_cast<Index>(begun * weight);
      }
      for (Index turn = 0; turn < count; ++turn)
        positions.row(turn * layout_lanes + lane) = layout.row(due[turn]);
      counts[lane++] = static_cast<float>(count);
    }
  }
};

/// One epoch of UMAP's stochastic descent, for a sample in each lane.
///
/// A sample moves only itself, and sees the others where the last epoch left them. So no order among samples
/// matters, and they can move side by side and on any thread with the same result.
struct UmapEpoch {
  static constexpr int pushes_per_pull = 5;

  UmapCurve curve;
  float learning_rate;
  /// Both layouts go on past the last sample with the first again, so that a pack can start at any sample.
  const Positions* before;
  Positions* after;
  Index first;
  const DuePartners* partners;
  Random* random;

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    using Real = Floats<Bytes>;
    const Index samples = before->rows() - layout_lanes;
    const Real one = Real::all(1);
    const Real tiny = Real::all(1e-12F);
    auto here = Vectors<Bytes>::load(*before, first);
    Real left = Real::load(partners->counts.data());
    const auto turns = static_cast<Index>(std::ranges::max(partners->counts));
    for (Index turn = 0; turn < turns; ++turn) {
      const Real rate = min(left, one) * Real::all(learning_rate);
      left = max(left - one, Real::zero());

      // The pull counts twice, since the link's other end does not move this one.
      const Vectors<Bytes> toward = Vectors<Bytes>::load(partners->positions, turn * layout_lanes) - here;
      const Real square = toward.squared_length() + tiny;
      const Real unlikeness = curve.unlikeness(square);
      const Real pull = Real::all(2 * curve.b) * unlikeness / (square * (one + unlikeness));
      here += (toward * pull).clipped(4) * (rate + rate);

      Vectors<Bytes> pushes;
      for (int draw = 0; draw < pushes_per_pull; ++draw) {
        const Index other = first + 1 + random->below(samples - 1);
        const Vectors<Bytes> away =
            here - Vectors<Bytes>::load(*before, other < samples ? other : other - samples);
        const Real gap = away.squared_length() + tiny;
        const Real push = Real::all(2 * curve.b) / ((gap + Real::all(1e-3F)) * (one + curve.unlikeness(gap)));
        pushes += (away * push).clipped(4);
      }
      here += pushes * rate;
    }
    here.store(*after, first);
  }
};

/// Pulls linked samples together and pushes random ones apart, by steps that shrink to nothing. The weights
/// of `graph` are at most 1.
inline Positions umap_descend(const Positions& start, const AffinityGraph& graph, UmapCurve curve,
                              Index epochs, Random& random, const Execution& execution) {
  // The paper starts at 1, but linked samples that move at the same time overshoot at that, and groups tear.
  constexpr double first_learning_rate = 0.15;
  constexpr Index samples_per_task = Index{16} * layout_lanes;
  const Index samples = start.rows();
  Index most_links = 0;
  for (const Links& links : graph) most_links = std::max(most_links, std::ssize(links.partners));

  Positions before(samples + layout_lanes, 3);
  Positions after(samples + layout_lanes, 3);
  before.topRows(samples) = start;
  for (Index epoch = 0; epoch < epochs; ++epoch) {
    const double done = static_cast<double>(epoch) / static_cast<double>(epochs);
    execution.report("descent", done);
    for (Index i = samples; i < before.rows(); ++i) before.row(i) = before.row(i - samples);
    const auto learning_rate = static_cast<float>(first_learning_rate * (1 - done));
    const std::uint64_t seed = random.bits();
    parallel_for(execution, "", block_count(samples, samples_per_task), [&](Index task) {
      Random draws(seed, task);
      DuePartners partners(most_links);
      const Index end = std::min(samples, (task + 1) * samples_per_task);
      for (Index first = task * samples_per_task; first < end; first += layout_lanes) {
        partners.gather(std::span(graph).subspan(first, std::min<Index>(layout_lanes, end - first)), epoch,
                        before);
        simd::run(UmapEpoch{curve, learning_rate, &before, &after, first, &partners, &draws});
      }
    });
    before.swap(after);
  }
  return before.topRows(samples);
}

}  // namespace tmap::inline v0::detail
