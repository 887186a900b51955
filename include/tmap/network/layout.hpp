#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/network/layout/packing.hpp>
#include <tmap/network/layout/separation.hpp>
#include <tmap/network/layout/springs.hpp>
#include <tmap/network/neighbourhoods.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

/// A row of x and y for each node, with y running up. The unit is the radius of the largest node.
using NodePositions = Eigen::MatrixX2d;

struct LayoutOptions {
  /// More let the springs settle further.
  Index iterations = 40;
  /// The width over the height of the frame that the components are packed into.
  double aspect_ratio = 4.0 / 3;
  std::uint64_t seed = 0;
};

/// The radius at which to draw each node: 1 for the largest, and less with fewer samples.
inline Eigen::VectorXd node_radii(const Network& network) {
  Eigen::ArrayXd sizes(node_count(network));
  for (Index node = 0; node < sizes.size(); ++node)
    sizes[node] = static_cast<double>(network[node].members.size());
  if (sizes.size() == 0) return sizes;
  return 0.55 + 0.45 * (sizes / std::max(1.0, sizes.maxCoeff())).sqrt();
}

/// Each node's place on the first two axes of the lens. An axis that the lens lacks is 0.
inline NodePositions lens_positions(const Network& network) {
  NodePositions positions = NodePositions::Zero(node_count(network), 2);
  for (Index node = 0; node < positions.rows(); ++node) {
    const Index axes = std::min<Index>(2, network[node].position.size());
    positions.row(node).head(axes) = network[node].position.head(axes);
  }
  return positions;
}

namespace detail {

/// Eigen 3.4 and Eigen 5 keep `all` in different namespaces.
inline constexpr std::array both_axes{0, 1};

/// The nodes of each component in breadth-first order, and the components by falling size.
inline IndexLists search_components(const IndexLists& neighbours) {
  IndexLists components;
  std::vector<bool> is_seen(neighbours.size());
  for (Index start = 0; start < std::ssize(neighbours); ++start) {
    if (is_seen[start]) continue;
    is_seen[start] = true;
    std::vector<Index>& nodes = components.emplace_back(1, start);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const Index next : neighbours[nodes[i]]) {
        if (!is_seen[next]) nodes.push_back(next);
        is_seen[next] = true;
      }
    }
  }
  std::ranges::sort(components, {}, [](Ids nodes) { return std::pair(-std::ssize(nodes), nodes[0]); });
  return components;
}

/// Sums in the order of the rows, which Eigen's reductions leave to the instruction set.
inline Eigen::Matrix2d moments(const NodePositions& first, const NodePositions& second) {
  Eigen::Matrix2d sums = Eigen::Matrix2d::Zero();
  for (Index node = 0; node < first.rows(); ++node) sums += first.row(node).transpose() * second.row(node);
  return sums;
}

inline NodePositions around_origin(NodePositions positions) {
  Eigen::RowVector2d sum = Eigen::RowVector2d::Zero();
  for (const auto position : positions.rowwise()) sum += position;
  return positions.rowwise() -= sum / static_cast<double>(positions.rows());
}

/// Turned as far as `direction` is from the x axis.
inline NodePositions turned(NodePositions positions, Eigen::Vector2d direction) {
  if (direction.squaredNorm() == 0) return positions;
  direction.normalize();
  for (auto p : positions.rowwise())
    p = Eigen::RowVector2d(direction.x() * p.x() - direction.y() * p.y(),
                           direction.y() * p.x() + direction.x() * p.y());
  return positions;
}

/// Turns or mirrors `positions` to lie as nearly as they can like `model`, which is centred.
inline NodePositions turned_like(NodePositions positions, const NodePositions& model) {
  Eigen::Matrix2d m = moments(positions, model);
  if (m(0, 0) * m(1, 1) < m(0, 1) * m(1, 0)) {
    positions.col(1) *= -1;
    m.row(1) *= -1;
  }
  return turned(std::move(positions), {m(0, 0) + m(1, 1), m(0, 1) - m(1, 0)});
}

/// Turns a long component to lie along the frame, if it can then be drawn a good deal larger.
inline NodePositions laid_along(const NodePositions& positions, double aspect_ratio) {
  if (positions.rows() == 2 || positions.rows() == 3)  // These look tidy only if level.
    return turned(positions, {positions(1, 0) - positions(0, 0), positions(0, 1) - positions(1, 1)});
  const auto frame_height = [&](const NodePositions& drawn) {
    const Eigen::RowVector2d size = drawn.colwise().maxCoeff() - drawn.colwise().minCoeff();
    return std::max(size.x() / aspect_ratio, size.y()) + size.y() / 2;
  };
  NodePositions best = positions;
  double least = 0.85 * frame_height(positions);
  for (int rise = -8; rise < 8; ++rise) {
    NodePositions trial = turned(positions, {8 - std::abs(rise), rise});
    if (frame_height(trial) >= least) continue;
    least = frame_height(trial);
    best = std::move(trial);
  }
  return best;
}

/// Draws one connected graph. `start` need have no scale, and may be all zeros.
inline NodePositions settle(const IndexLists& neighbours, const Eigen::VectorXd& radii, NodePositions start,
                            Index iterations, Random random, const Execution& execution) {
  const Springs springs(neighbours, radii, random);
  const auto relax = [&](NodePositions& positions, Index times) {
    double energy = 0;
    for (Index time = 0; time < times; ++time) {
      execution.stop_if_cancelled();
      energy = springs.relax(positions);
    }
    return energy;
  };
  const auto shaken = [&](NodePositions positions) {
    for (auto position : positions.rowwise()) position += 0.3 * random_offset(random);
    return positions;
  };

  const NodePositions sketch = around_origin(springs.sketch());
  start = around_origin(start.rowwise() - start.row(0));
  const double spread = moments(start, start).trace();
  start = spread > 0 ? start * std::sqrt(moments(sketch, sketch).trace() / spread) : sketch;

  // A lens can fold a network over itself, and springs cannot undo that. The sketch is then the better start.
  const Index trial = iterations / 5;
  NodePositions positions = shaken(start);
  const double energy = relax(positions, trial);
  if (NodePositions rival = shaken(sketch); spread > 0 && relax(rival, trial) < energy) positions = rival;
  relax(positions, iterations - trial);

  for (int round = 0; round < 8; ++round) jostle(positions, radii);
  separate(positions, radii, random);
  return turned_like(around_origin(positions), start);
}

/// Moves the components, each drawn around the origin, into one frame.
inline void pack_components(NodePositions& positions, const IndexLists& components,
                            const Eigen::VectorXd& radii, double aspect_ratio) {
  // Boxes come in whole steps, so that small components fall into rows and columns.
  const double step = 3 + std::sqrt(static_cast<double>(components[0].size())) / 20;
  Eigen::MatrixX2d sizes(components.size(), 2);
  for (Index i = 0; const Ids nodes : components) {
    const NodePositions part = laid_along(positions(nodes, both_axes), aspect_ratio);
    const Eigen::RowVector2d low = (part.colwise() - radii(nodes)).colwise().minCoeff();
    const Eigen::RowVector2d high = (part.colwise() + radii(nodes)).colwise().maxCoeff();
    positions(nodes, both_axes) = part.rowwise() - (low + high) / 2;
    sizes.row(i++) = ((high - low).array() / step + 0.33).ceil();
  }
  const Eigen::MatrixX2d centres = (pack_boxes(sizes, aspect_ratio) + sizes / 2) * step;
  for (Index i = 0; i < centres.rows(); ++i)
    for (const Index node : components[i])
      positions.row(node) += Eigen::RowVector2d(centres(i, 0), -centres(i, 1));
}

inline NodePositions force_layout(const IndexLists& neighbours, const Eigen::VectorXd& radii,
                                  const NodePositions& start, const LayoutOptions& options,
                                  const Execution& execution) {
  require(options.iterations >= 0, "iterations", options.iterations, "0 or more");
  require(options.aspect_ratio >= 0.01 && options.aspect_ratio <= 100, "aspect_ratio", options.aspect_ratio,
          "from 0.01 to 100");
  require(start.allFinite(), "a node's position", "not finite", "finite");
  NodePositions positions = NodePositions::Zero(std::ssize(neighbours), 2);
  if (neighbours.empty()) return positions;

  const IndexLists components = search_components(neighbours);
  std::vector<Index> places(neighbours.size());
  parallel_for(execution, "layout", std::ssize(components), [&](Index i) {
    const std::vector<Index>& nodes = components[i];
    if (nodes.size() == 1) return;
    for (Index place = 0; const Index node : nodes) places[node] = place++;
    IndexLists within;
    within.reserve(nodes.size());
    for (const Index node : nodes)
      for (Index& other : within.emplace_back(neighbours[node])) other = places[other];
    positions(nodes, both_axes) = settle(within, radii(nodes), start(nodes, both_axes), options.iterations,
                                         Random(options.seed, i), execution);
  });
  pack_components(positions, components, radii, options.aspect_ratio);
  return positions;
}

}  // namespace detail

/// Places the vertices of any graph, in the order of `vertices(graph)`, so that distances on the page follow
/// those along the edges. Discs of radius 1 do not overlap, and components are packed from the top left,
/// largest first. The cost is about linear in the vertices and edges.
template <Graph G>
NodePositions force_layout(const G& graph, const LayoutOptions& options = {},
                           const Execution& execution = {}) {
  const IndexLists neighbours = adjacency(graph);
  const Index count = std::ssize(neighbours);
  return detail::force_layout(neighbours, Eigen::VectorXd::Ones(count), NodePositions::Zero(count, 2),
                              options, execution);
}

/// The same for discs of `node_radii`. Each component starts from the lens, and is turned to match it
/// unless it is long and fits the frame much better another way.
inline NodePositions force_layout(const Network& network, const LayoutOptions& options = {},
                                  const Execution& execution = {}) {
  return detail::force_layout(adjacency(network), node_radii(network), lens_positions(network), options,
                              execution);
}

}  // namespace tmap::inline v0
