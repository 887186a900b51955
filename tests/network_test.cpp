#include <numbers>

#include "support.hpp"

namespace {

/// Nodes 0 - 1 - 2 in a row, node 3 alone and node 4 a copy of node 0; sample 7 is in none.
tmap::Network hand_network(const tmap::NerveOptions& options = {}) {
  return tmap::nerve({{{0, 1, 2}}, {{1, 2, 3}}, {{3, 4}}, {{5, 6}}, {{2, 1, 0}}},
                     {{}, Eigen::VectorXd::Zero(8), {}}, options);
}

/// Circles of radius 1 around the given points on the first axis, with a little noise.
Eigen::MatrixXd circles(const std::vector<double>& centres) {
  Eigen::MatrixXd points = 0.01 * random_normals(300 * std::ssize(centres), 2, 1);
  for (Index i = 0; i < points.rows(); ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i % 300) / 300;
    points.row(i) += Eigen::RowVector2d(centres[i / 300] + std::cos(angle), std::sin(angle));
  }
  return points;
}

/// Components and loops. With one axis and little overlap the network has no triangles, so every cycle is a
/// loop.
template <class Cover, class Clusterer>
Indices shape_of(const Eigen::MatrixXd& points, const Cover& cover, const Clusterer& clusterer) {
  const tmap::Network network = tmap::Mapper{tmap::Columns{{"0"}}, cover, clusterer}(euclidean_space(points));
  const Index components = tmap::component_count(network);
  return {components, static_cast<Index>(num_edges(network)) - tmap::node_count(network) + components};
}

}  // namespace

TEST_CASE("a circle gives one loop, a figure eight two, and separate blobs separate components") {
  Eigen::MatrixXd blobs = 0.15 * (3 * random_normals(600, 2, 2)).array().sin();
  for (Index i = 0; i < blobs.rows(); ++i) blobs(i, 1) += 10 * static_cast<double>(i % 3);
  const auto check = [&](const auto& cover, const auto& clusterer) {
    CHECK(shape_of(circles({0}), cover, clusterer) == Indices{1, 1});
    CHECK(shape_of(circles({0, 2}), cover, clusterer) == Indices{1, 2});
    CHECK(shape_of(blobs, cover, clusterer) == Indices{3, 0});
  };
  check(tmap::GridCover{9, 0.25}, tmap::Dbscan{0.6, 1});
  check(tmap::BalancedCover{9, 0.25}, tmap::Linkage{.height = 0.6});
}

TEST_CASE("the nerve can drop weak edges and merge identical nodes") {
  CHECK(tmap::adjacency(hand_network()) == IndexLists{{1, 4}, {0, 2, 4}, {1}, {}, {0, 1}});
  CHECK(tmap::adjacency(hand_network({.min_shared = 3})) == IndexLists{{4}, {}, {}, {}, {0}});
  CHECK(tmap::adjacency(hand_network({.merge_identical = true})) == IndexLists{{1}, {0, 2}, {1}, {}});
}

TEST_CASE("queries answer about samples, nodes and paths") {
  const tmap::Network network = hand_network();
  CHECK(tmap::nodes_of_sample(network, tmap::find_sample(network, "3")) == Indices{1, 2});
  CHECK(tmap::nodes_of_sample(network, 7).empty());
  CHECK(tmap::samples_of_nodes(network, {2, 1}) == Indices{1, 2, 3, 4});
  CHECK(tmap::shared_samples(network, 0, 1) == Indices{1, 2});
  CHECK(tmap::samples_left_out(network) == Indices{7});
  CHECK(tmap::components(network) == IndexLists{{0, 1, 2, 4}, {3}});
  CHECK(tmap::hop_distances(network, 2) == Indices{2, 1, 0, tmap::unreachable, 2});
  CHECK(tmap::neighbourhoods(network, 1).nodes[2] == Indices{1, 2});
  check_mentions(complaint([&] { return tmap::hop_distances(network, 5); }), {"node is 5"});
  check_mentions(complaint([&] { return tmap::nodes_of_sample(network, 8); }), {"sample is 8"});
}

TEST_CASE("a subnetwork keeps its nodes whole, their edges, and the samples' numbers") {
  const tmap::Network part = tmap::subnetwork_of_samples(hand_network(), {3, 5});
  CHECK(tmap::members(part) == IndexLists{{1, 2, 3}, {3, 4}, {5, 6}});
  CHECK(tmap::adjacency(part) == IndexLists{{1}, {0}, {}});
  CHECK(part[edge(0, 1, part).first].shared == 1);
  CHECK(tmap::sample_count(part) == 8);
  CHECK(num_vertices(tmap::subnetwork_of_nodes(hand_network(), {})) == 0);
}
