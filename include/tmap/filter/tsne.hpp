#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/filter/embedding/affinities.hpp>
#include <tmap/filter/embedding/affinity_graph.hpp>
#include <tmap/filter/embedding/phase.hpp>
#include <tmap/filter/embedding/starting_positions.hpp>
#include <tmap/filter/embedding/tsne_gradient.hpp>
#include <tmap/space/k_nearest.hpp>

namespace tmap::inline v0 {
namespace detail {

/// Each sample shares a weight of 1 among its nearest, by a Gaussian as wide as `perplexity` asks.
inline AffinityGraph tsne_graph(const AnySpace& space, double perplexity, const Execution& execution) {
  perplexity = std::max(1.0, std::min(perplexity, static_cast<double>(space.size() - 1) / 3));
  const NearestNeighbours nearest = k_nearest(space, static_cast<Index>(3 * perplexity), execution);
  RowMatrix gaps = nearest.distances.array().square();
  gaps.colwise() -= gaps.col(0).eval();
  RowMatrix weights = affinities(std::move(gaps), Breadth::perplexity, perplexity, execution);
  for (auto row : weights.rowwise()) row /= row.sum();
  return affinity_graph(nearest, weights, [](double a, double b) { return (a + b) / 2; }, execution);
}

/// Gradient descent with momentum, in which each coordinate gains speed while it keeps its direction. The
/// learning rate is the number of samples over the exaggeration (Belkina and others, 2019).
inline void tsne_descend(Positions& layout, TsneGradient& gradient, float exaggeration, Index iterations,
                         const Execution& execution) {
  constexpr float momentum = 0.8F;
  constexpr float longest_step = 5;
  Positions velocity = Positions::Zero(layout.rows(), 3);
  Positions gains = Positions::Ones(layout.rows(), 3);
  for (Index iteration = 0; iteration < iterations; ++iteration) {
    execution.report("descent", static_cast<double>(iteration) / static_cast<double>(iterations));
    const Positions slope = gradient(layout, exaggeration, execution);
    for (Index i = 0; i < layout.size(); ++i) {
      const std::array choices{std::max(gains(i) * 0.8F, 0.01F), gains(i) + 0.2F};
      gains(i) = choices[slope(i) * velocity(i) < 0 ? 1 : 0];  // A branch here would be a coin toss.
    }
    velocity = (momentum * velocity - gains * slope / exaggeration).min(longest_step).max(-longest_step);
    layout += velocity;
    centre(layout);
  }
}

}  // namespace detail

/// t-distributed stochastic neighbour embedding (van der Maaten and Hinton, 2008). It keeps each sample
/// beside its nearest; the sizes of groups, and the gaps between them, mean little.
struct Tsne {
  /// 1, 2 or 3.
  Index components = 2;
  /// About how many neighbours each sample keeps close. It is lowered to a third of the other samples.
  double perplexity = 30;
  /// In the first third of them attraction is exaggerated, which lets groups gather.
  Index iterations = 750;
  std::uint64_t seed = 0;

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    return embed(AnySpace::view(space), execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"filter", "tsne"},
            {"components", components},
            {"perplexity", perplexity},
            {"iterations", iterations},
            {"filter_seed", std::to_string(seed)}};
  }

 private:
  [[nodiscard]] Lens embed(const AnySpace& space, const Execution& execution) const {
    detail::require_embeddable(space.size(), components);
    detail::require(perplexity >= 1 && std::isfinite(perplexity), "perplexity", perplexity,
                    "finite and at least 1");
    detail::require(iterations >= 1, "iterations", iterations, "at least 1");
    if (space.size() == 1) return detail::lens_of(detail::Positions::Zero(1, 3), components, "tSNE");

    const auto phase = [&](double from, double to) { return detail::phase(execution, "t-SNE", from, to); };
    Random random(seed);
    detail::Positions layout = 3e-4F * detail::starting_positions(space, components, random, phase(0, 0.02));
    detail::TsneGradient gradient(detail::tsne_graph(space, perplexity, phase(0.02, 0.2)), components);
    detail::tsne_descend(layout, gradient, 12, iterations / 3, phase(0.2, 0.45));
    detail::jitter(layout, components, 1e-5, random);  // Exaggeration can press a tight group into one point.
    detail::tsne_descend(layout, gradient, 1, iterations - iterations / 3, phase(0.45, 1));
    execution.report("t-SNE", 1);
    return detail::lens_of(layout, components, "tSNE");
  }
};

}  // namespace tmap::inline v0
