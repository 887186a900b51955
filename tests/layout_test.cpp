#include <numbers>
#include <set>

#include <Eigen/Geometry>
#include <boost/graph/adjacency_list.hpp>

#include "support.hpp"

namespace {

/// Of lists, so that its vertices are no numbers.
using ListGraph = boost::adjacency_list<boost::listS, boost::listS, boost::directedS>;
using PlainGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;

PlainGraph ring_graph(Index count) {
  PlainGraph ring(count);
  for (Index node = 0; node < count; ++node) add_edge(node, (node + 1) % count, ring);
  return ring;
}

PlainGraph random_graph(Index nodes, Index edges, std::uint64_t seed) {
  tmap::Random random(seed);
  PlainGraph graph(nodes);
  for (Index edge = 0; edge < edges; ++edge) {
    const Index first = random.below(nodes);
    add_edge(first, random.below(nodes), graph);
  }
  return graph;
}

/// A node of one sample at each row of `places` on the lens, joined to those within `reach`.
tmap::Network network_at(const Eigen::MatrixXd& places, double reach) {
  tmap::Network network(places.rows());
  for (Index a = 0; a < places.rows(); ++a) {
    network[a] = {{a}, a, places.row(a)};
    for (Index b = 0; b < a; ++b)
      if ((places.row(a) - places.row(b)).norm() <= reach) add_edge(a, b, network);
  }
  return network;
}

Eigen::MatrixXd lattice(Index width, Index height) {
  Eigen::MatrixXd places(width * height, 2);
  for (Index row = 0; row < height; ++row)
    for (Index column = 0; column < width; ++column)
      places.row(row * width + column) << static_cast<double>(column), static_cast<double>(row);
  return places;
}

tmap::Network simulated_network() {
  return tmap::Mapper{}(tmap::relative_abundance(tmap::simulate({.samples = 500, .features = 40}).table));
}

/// Between the rims of the two nearest discs.
double least_clearance(const tmap::NodePositions& positions, const Eigen::VectorXd& radii) {
  REQUIRE(positions.allFinite());
  double least = 1e9;
  for (Index a = 0; a < positions.rows(); ++a)
    for (Index b = 0; b < a; ++b)
      least = std::min(least, (positions.row(a) - positions.row(b)).norm() - radii[a] - radii[b]);
  return least;
}

double cosine_about_means(const Eigen::VectorXd& a, const Eigen::VectorXd& b) {
  return (a.array() - a.mean()).matrix().normalized().dot((b.array() - b.mean()).matrix().normalized());
}

void check_is_open_loop(const tmap::NodePositions& positions) {
  const Eigen::MatrixX2d spokes = positions.rowwise() - positions.colwise().mean();
  CHECK(spokes.rowwise().norm().minCoeff() > 0.75 * spokes.rowwise().norm().maxCoeff());
  double angle = 0;
  for (Index node = 0; node < spokes.rows(); ++node) {
    const Eigen::RowVector2d from = spokes.row(node);
    const Eigen::RowVector2d to = spokes.row((node + 1) % spokes.rows());
    angle += std::abs(std::atan2(from.x() * to.y() - from.y() * to.x(), from.dot(to)));
  }
  CHECK(angle == doctest::Approx(2 * std::numbers::pi).epsilon(0.01));
}

}  // namespace

TEST_CASE("a ring is laid out wide open, once round") {
  for (const Index count : {5, 40, 700})
    for (const std::uint64_t seed : {0, 1, 2})
      check_is_open_loop(tmap::force_layout(ring_graph(count), {.seed = seed}));
}

TEST_CASE("a loop opens although its lens has one axis, on which both sides lie together") {
  constexpr Index count = 80;
  tmap::Network network(count);
  for (Index node = 0; node < count; ++node) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(node) / count;
    network[node] = {{node}, node, Eigen::VectorXd::Constant(1, std::cos(angle))};
    add_edge(node, (node + 1) % count, network);
  }
  const tmap::NodePositions positions = tmap::force_layout(network);
  check_is_open_loop(positions);
  CHECK(cosine_about_means(positions.col(0), tmap::lens_positions(network).col(0)) > 0.99);
}

TEST_CASE("three flares are straight, and point away from each other") {
  constexpr Index length = 100;
  PlainGraph tripod;
  for (Index node = 1; node <= 3 * length; ++node) add_edge(node % length == 1 ? 0 : node - 1, node, tripod);
  const tmap::NodePositions positions = tmap::force_layout(tripod);
  const auto from_hub = [&](Index node) {
    return (positions.row(node) - positions.row(0)).normalized().eval();
  };
  for (const Index arm : {1, 2, 3}) {
    CHECK(from_hub(arm * length).dot(from_hub(arm * length - length / 2)) > 0.99);
    CHECK(from_hub(arm * length).dot(from_hub((arm % 3 + 1) * length)) < -0.3);
  }
}

TEST_CASE("a sheet keeps the orientation of its lens, however that is mirrored") {
  for (const double flip : {1.0, -1.0}) {
    Eigen::MatrixXd places = lattice(30, 22);
    places.col(1) *= flip;
    const tmap::NodePositions positions = tmap::force_layout(network_at(places, 1.5));
    for (const Index axis : {0, 1}) CHECK(cosine_about_means(positions.col(axis), places.col(axis)) > 0.99);
  }
}

TEST_CASE("distances on the page follow hops in a Mapper network") {
  const tmap::Network network = simulated_network();
  const tmap::NodePositions positions = tmap::force_layout(network);
  const Indices nodes = std::ranges::max(tmap::components(network), {}, &Indices::size);
  REQUIRE(nodes.size() > 100);
  std::vector<double> hops;
  std::vector<double> lengths;
  for (const Index a : nodes) {
    const Indices from_a = tmap::hop_distances(network, a);
    for (const Index b : nodes) {
      hops.push_back(static_cast<double>(from_a[b]));
      lengths.push_back((positions.row(a) - positions.row(b)).norm());
    }
  }
  CHECK(cosine_about_means(column(hops), column(lengths)) > 0.93);
  CHECK(least_clearance(positions, tmap::node_radii(network)) > 0);
}

TEST_CASE("no two discs overlap in any graph, and no two components' boxes") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    tmap::Random random(seed);
    const Index count = 1 + random.below(300);
    const PlainGraph graph = random_graph(count, random.below(seed % 3 == 0 ? 40 * count : count), seed);
    const tmap::NodePositions positions =
        tmap::force_layout(graph, {.iterations = random.below(50), .seed = seed});
    CHECK(least_clearance(positions, Eigen::VectorXd::Ones(count)) > 0);

    Indices labels(count);
    std::vector<boost::default_color_type> visits(count);
    std::vector<Eigen::AlignedBox2d> boxes(
        boost::connected_components(graph, labels.data(), boost::color_map(visits.data())));
    for (Index node = 0; node < count; ++node) boxes[labels[node]].extend(positions.row(node).transpose());
    for (std::size_t a = 0; a < boxes.size(); ++a)
      CHECK(std::ranges::count_if(boxes, [&](const auto& box) { return box.intersects(boxes[a]); }) == 1);
  }
}

TEST_CASE("nodes that all lie at one place on the lens are spread out") {
  const tmap::Network clique = network_at(Eigen::MatrixXd::Constant(120, 2, 0.1), 1);
  const tmap::NodePositions positions = tmap::force_layout(clique);
  CHECK(least_clearance(positions, tmap::node_radii(clique)) > 0);
  CHECK((positions.colwise().maxCoeff() - positions.colwise().minCoeff()).maxCoeff() < 50);
}

TEST_CASE("lone nodes stand in rows and columns, in a frame of the shape asked for") {
  for (const auto& [ratio, columns] : {std::pair(1.0, 12), std::pair(4.0, 24)}) {
    const tmap::NodePositions positions = tmap::force_layout(PlainGraph(144), {.aspect_ratio = ratio});
    CHECK(std::set(positions.col(0).begin(), positions.col(0).end()).size() == columns);
    CHECK(std::set(positions.col(1).begin(), positions.col(1).end()).size() == 144 / columns);
  }
}

TEST_CASE("a layout depends on its seed, but not on threads or the instruction set") {
  const tmap::Network network = simulated_network();
  const PlainGraph scattered = random_graph(3000, 1900, 4);
  const tmap::NodePositions first = tmap::force_layout(network, {}, {.threads = 1});
  const tmap::NodePositions second = tmap::force_layout(scattered, {}, {.threads = 1});
  with_each_instruction_set([&] {
    for (const int threads : {1, 2, 5}) {
      CHECK(tmap::force_layout(network, {}, {.threads = threads}) == first);
      CHECK(tmap::force_layout(scattered, {}, {.threads = threads}) == second);
    }
  });
  CHECK(tmap::force_layout(network, {.seed = 1}) != first);
}

TEST_CASE("any graph is laid out, whatever its containers, directions, loops and repeats") {
  ListGraph graph;
  std::vector<ListGraph::vertex_descriptor> vertices(9);
  for (auto& vertex : vertices) vertex = add_vertex(graph);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    add_edge(vertices[i], vertices[i], graph);
    add_edge(vertices[i], vertices[(i + 1) % 9], graph);
    add_edge(vertices[(i + 1) % 9], vertices[i], graph);
  }
  CHECK(tmap::force_layout(graph) == tmap::force_layout(ring_graph(9)));
  CHECK(tmap::force_layout(tmap::Network()).rows() == 0);
}

TEST_CASE("a layout refuses bad options, and can be cancelled") {
  const PlainGraph ring = ring_graph(9);
  check_mentions(complaint([&] { return tmap::force_layout(ring, {.iterations = -1}); }),
                 {"iterations is -1"});
  check_mentions(complaint([&] { return tmap::force_layout(ring, {.aspect_ratio = 0}); }),
                 {"aspect_ratio is 0"});
  const std::atomic<bool> cancel = true;
  CHECK_THROWS_AS(tmap::force_layout(ring, {}, {.cancel = &cancel}), tmap::Cancelled);
}
