#pragma once

#include <ostream>
#include <string>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/core/error.hpp>
#include <tmap/data/variables.hpp>
#include <tmap/io/graphml_writer.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

/// For Cytoscape, Gephi and networkx. Nodes have `size`, `cell`, `members`, `lens AXIS` for each axis, and
/// each of `values` under its name where it is not missing. Edges have `shared`.
inline void write_graphml(std::ostream& out, const Network& network, const NodeVariables& values) {
  detail::require(values.length() == node_count(network), "the length of the values", values.length(),
                  "the number of nodes");
  using Type = detail::GraphmlWriter::Type;
  detail::GraphmlWriter graphml(out);
  graphml.declare("node", "size", Type::integer);
  graphml.declare("node", "cell", Type::integer);
  graphml.declare("node", "members", Type::text);
  for (const std::string& axis : origin(network).lens.axis_names())
    graphml.declare("node", "lens " + axis, Type::real);
  Eigen::MatrixXd by_node(values.length(), values.size());
  for (Index variable = 0; variable < values.size(); ++variable) {
    graphml.declare("node", values.name(variable), Type::real);
    by_node.col(variable) = values.values(variable);
  }
  graphml.declare("edge", "shared", Type::integer);

  for (Index node = 0; node < node_count(network); ++node) {
    std::string members;
    for (const Index sample : network[node].members)
      members.append(members.empty() ? "" : ", ").append(origin(network).samples[sample]);
    graphml.start_node(node);
    graphml.add(std::ssize(network[node].members));
    graphml.add(network[node].cell);
    graphml.add(members);
    for (const double coordinate : network[node].position) graphml.add(coordinate);
    for (const double value : by_node.row(node)) graphml.add(value);
  }
  for (const auto& edge : boost::make_iterator_range(edges(network))) {
    graphml.start_edge(static_cast<Index>(source(edge, network)), static_cast<Index>(target(edge, network)));
    graphml.add(network[edge].shared);
  }
  graphml.finish();
}

inline void write_graphml(std::ostream& out, const Network& network) {
  write_graphml(out, network, NodeVariables(node_count(network)));
}

}  // namespace tmap::inline v0
