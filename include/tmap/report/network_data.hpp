#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/formats/json.hpp>
#include <tmap/network/layout.hpp>
#include <tmap/report/extent.hpp>
#include <tmap/report/packed.hpp>

/// The network and its samples, as the page's data. page/data.d.ts describes each field.
namespace tmap::inline v0::detail {

/// The first two columns, or the only one.
inline Json points_data(const Eigen::MatrixXd& points) {
  Json axes = Json::array();
  for (Index axis = 0; axis < std::min<Index>(2, points.cols()); ++axis)
    axes.push_back(packed(points.col(axis)));
  return axes;
}

inline Json points_data(const Eigen::MatrixXd& points, const std::vector<Index>& rows) {
  return points_data(points(rows, Eigen::seqN(0, points.cols())));
}

inline Json axes_data(const Lens& lens) {
  const Names names = lens.axis_names();
  Json axes = Json::array();
  for (Index axis = 0; axis < lens.cols(); ++axis)
    axes.push_back(
        {{"name", names[axis]},
         {"explained", axis < lens.explained_variance.size() ? lens.explained_variance[axis] : missing}});
  return axes;
}

/// A node too small to hide its samples is put on a coarse grid.
inline NodePositions discreet_lens_positions(const Network& network, Index smallest_group) {
  NodePositions positions = lens_positions(network);
  if (positions.rows() == 0) return positions;
  const Lens& lens = origin(network).lens;
  for (Index axis = 0; axis < std::min<Index>(2, lens.cols()); ++axis) {
    // A power of two does not give away where the outermost samples are.
    const double range = lens.col(axis).maxCoeff() - lens.col(axis).minCoeff();
    const double step = range > 0 ? std::ldexp(1.0, std::ilogb(range) - 4) : 1;
    for (Index node = 0; node < positions.rows(); ++node)
      if (std::ssize(network[node].members) < smallest_group)
        positions(node, axis) = std::round(positions(node, axis) / step) * step;
  }
  return positions;
}

inline Json nodes_data(const Network& network, const ReportExtent& extent, const ReportOptions& options,
                       const Execution& execution) {
  const NodePositions on_lens = discreet_lens_positions(network, extent.smallest_group);
  const Eigen::VectorXd radii = node_radii(network);
  Json nodes{{"id", packed_each(extent.nodes)},
             {"size", packed_each(extent.nodes, [&](Index node) { return network[node].members.size(); })},
             {"radius", packed(radii(extent.nodes))},
             {"lens", points_data(on_lens, extent.nodes)}};
  if (std::ssize(extent.nodes) == node_count(network))
    nodes["layout"] = points_data(force_layout(network, {.seed = options.seed}, execution));
  return nodes;
}

inline Json edges_data(const Network& network, const ReportExtent& extent, Index most) {
  struct Link {
    Index source, target, shared;
  };
  const std::vector<Index> places = places_among(extent.nodes, node_count(network));
  std::vector<Link> links;
  for (const auto& edge : boost::make_iterator_range(edges(network))) {
    const Link link{places[source(edge, network)], places[target(edge, network)], network[edge].shared};
    if (link.source != absent && link.target != absent) links.push_back(link);
  }
  const std::vector<Index> kept = heaviest(std::ssize(links), most, [&](Index i) { return links[i].shared; });
  return {{"source", packed_each(kept, [&](Index i) { return links[i].source; })},
          {"target", packed_each(kept, [&](Index i) { return links[i].target; })}};
}

inline Json samples_data(const Network& network, const ReportExtent& extent) {
  std::vector<Index> members;
  for (const Index node : extent.nodes)
    members.insert(members.end(), network[node].members.begin(), network[node].members.end());
  return {{"ids", origin(network).samples},
          {"lens", points_data(origin(network).lens)},
          {"members", packed_each(members)}};
}

}  // namespace tmap::inline v0::detail
