#include <functional>

#include "support.hpp"

namespace {

/// With the data as its own lens.
tmap::Network map_points(const Eigen::MatrixXd& points, const tmap::GridCover& cover,
                         tmap::Dbscan dbscan = {100, 1}, bool keep_noise = false) {
  tmap::Mapper mapper{tmap::GivenLens{points}, cover, dbscan};
  mapper.nerve.keep_noise = keep_noise;
  return mapper(euclidean_space(points));
}

using AnyFilter = std::function<tmap::Lens(const tmap::AnySpace&)>;
using AnyCover = std::function<tmap::Cells(const tmap::Lens&)>;
using AnyClusterer = std::function<tmap::Labels(const tmap::AnySpace&, tmap::Ids)>;

}  // namespace

TEST_CASE("five points in two intervals give exactly two nodes") {
  CHECK(num_vertices(map_points(column({0, 0.5, 1, 1.5, 2}), {.resolution = 2})) == 2);
}

TEST_CASE("cells need not be adjacent to be joined") {
  const tmap::Network network = map_points(column({0, 0.5, 1}), {3, 0.75});
  CHECK(tmap::members(network) == IndexLists{{0, 1}, {1}, {1, 2}});
  CHECK(tmap::adjacency(network) == IndexLists{{1, 2}, {0, 2}, {0, 1}});
  CHECK(network[0].position == column({0.25}));
}

TEST_CASE("opposite corners of a grid are two nodes") {
  for (const Indices& resolution : {Indices{11, 12}, Indices{12, 11}}) {
    const tmap::Network network = map_points(Eigen::MatrixXd{{0, 0}, {1, 1}}, {resolution, 0});
    CHECK(num_vertices(network) == 2);
    CHECK(num_edges(network) == 0);
  }
}

TEST_CASE("a sample lost as noise is named, and an option keeps it") {
  const Eigen::MatrixXd points = column({0, 0.1, 0.2, 9});
  const tmap::Network network = map_points(points, {1}, {0.15, 2});
  CHECK(tmap::members(network) == IndexLists{{0, 1, 2}});
  CHECK(tmap::coverage(network) == 0.75);
  CHECK(tmap::samples_left_out(network) == Indices{3});
  CHECK(tmap::members(map_points(points, {1}, {0.15, 2}, true)) == IndexLists{{0, 1, 2}, {3}});
}

TEST_CASE("a network may have no node, and can still be scored") {
  const tmap::Network network = map_points(column({0, 5, 10}), {1}, {1, 2});
  CHECK(num_vertices(network) == 0);
  const tmap::Variables variables(column({1, 2, 3}));
  CHECK(tmap::summarize(network, variables, tmap::Safe{}(network, variables)).at(0).enriched_nodes == 0);
}

TEST_CASE("edges count the samples that two nodes share") {
  const tmap::Network network = map_points(random_normals(150, 2, 1), {5, 0.6}, {0.4, 2});
  std::size_t expected_edges = 0;
  for (Index a = 0; a < tmap::node_count(network); ++a) {
    for (Index b = 0; b < a; ++b) {
      Indices both;
      std::ranges::set_intersection(network[a].members, network[b].members, std::back_inserter(both));
      const auto [found, exists] = edge(a, b, network);
      CHECK((exists ? network[found].shared : 0) == std::ssize(both));
      expected_edges += both.empty() ? 0 : 1;
    }
  }
  CHECK(num_edges(network) == expected_edges);
}

TEST_CASE("dense, sparse and given distances make the same network") {
  const tmap::RowMatrix values = random_abundances(200, 12, 0.3, 1);
  const tmap::Table table(values);
  const tmap::Mapper<> paper;
  const IndexLists expected = tmap::members(paper(table));
  REQUIRE(expected.size() > 20);
  CHECK(tmap::members(paper(values)) == expected);
  CHECK(tmap::members(paper(tmap::SparseMatrix(values.sparseView()))) == expected);

  const tmap::DistanceMatrix bray_curtis(all_distances(tmap::TableSpace(table, tmap::BrayCurtis{})));
  CHECK(tmap::members(paper(bray_curtis, euclidean_space(values))) == expected);
  const tmap::Mapper one_metric{tmap::Pcoa{}, tmap::GridCover{}, tmap::Dbscan{}, tmap::BrayCurtis{}};
  CHECK(tmap::members(one_metric(table)) == tmap::members(paper(bray_curtis)));
}

TEST_CASE("the automatic resolution is the finest that covers 80% of the samples") {
  const Eigen::MatrixXd points = random_normals(400, 2, 1);
  const tmap::Dbscan demanding{100, 12};
  const tmap::Network network = map_points(points, {}, demanding);
  Index expected = 24;  // 1.2 sqrt(400)
  while (tmap::coverage(map_points(points, {expected}, demanding)) < 0.8) expected = expected * 4 / 5;
  CHECK(expected < 24);
  CHECK(std::get<Index>(tmap::origin(network).parameters.at("resolution")) == expected);

  const tmap::Network hopeless = map_points(points, {}, {1e-9, 3});
  CHECK(std::get<Index>(tmap::origin(hopeless).parameters.at("resolution")) == 24);
}

TEST_CASE("a clusterer is prepared whether or not it takes an execution context") {
  struct Halves {
    Index middle = 0;

    static Halves prepare(const tmap::AnySpace& space) { return {space.size() / 2}; }
    tmap::Labels operator()(const tmap::AnySpace& /*space*/, tmap::Ids cell) const {
      tmap::Labels labels;
      for (const Index sample : cell) labels.push_back(sample < middle ? 0 : 1);
      return labels;
    }
  };
  CHECK(tmap::prepare_clusterer(Halves{}, euclidean_space(column({0, 1, 2, 3}))).middle == 2);
}

namespace {

struct MismatchedTerms : tmap::detail::Squares {
  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return min(a, b);
  }
};

double first_gap(tmap::Row a, tmap::Row b) { return std::abs(a[0] - b[0]); }

}  // namespace

TEST_CASE("an overlap that does not go with its difference is refused") {
  const tmap::Table sparse(random_abundances(20, 200, 0.02, 1));
  const auto finish = [](const tmap::PairSums& sums) { return sums.differences; };
  check_mentions(
      complaint<tmap::PolicyError>([&] { return tmap::SumKernel(sparse, MismatchedTerms{}, finish); }),
      {"overlap(a, b) must be"});
}

TEST_CASE("a plain function makes a space, and a new lens is all zeros") {
  CHECK(tmap::distance(tmap::TableSpace(tmap::Table(column({1, 4})), first_gap), 0, 1) == 3);
  for (int reuse = 0; reuse < 2; ++reuse) {
    tmap::Lens lens(Index{9}, 2);
    CHECK(lens == Eigen::MatrixXd::Zero(9, 2));
    lens.setConstant(7);
  }
}

TEST_CASE("a prepared metric's distances are checked") {
  struct Constant {
    double distance;

    [[nodiscard]] Constant prepare(const tmap::Table& /*table*/) const { return *this; }
    void fill(tmap::Ids /*rows*/, tmap::Ids /*columns*/, tmap::Tile& tile) const {
      tile.setZero()(0, tile.cols() - 1) = distance;
    }
  };
  const tmap::Table table(column({0, 1, 2, 3}));
  for (const double wrong : {-1e-300, tmap::missing, std::numeric_limits<double>::infinity()}) {
    const tmap::TableSpace space(table, Constant{wrong});
    check_mentions(complaint<tmap::PolicyError>([&] { return tmap::distances(space, {3}, {0, 1, 2}); }),
                   {"the Metric gave", "'2' and '3'"});
  }
  CHECK(tmap::distance(tmap::TableSpace(table, Constant{1e308}), 0, 1) == 1e308);
}

TEST_CASE("what a policy returns is checked") {
  const tmap::AnySpace space = euclidean_space(column({0, 1, 2}));
  const tmap::Mapper<AnyFilter, AnyCover, AnyClusterer> sound{tmap::Pcoa{}, tmap::GridCover{1},
                                                              tmap::Dbscan{}};
  CHECK(num_vertices(sound(space)) == 1);
  const auto with = [&](auto member, auto result) {
    auto mapper = sound;
    mapper.*member = [=](const auto&... /*arguments*/) { return result; };
    return complaint<tmap::PolicyError>([&] { return mapper(space); });
  };
  using Broken = decltype(sound);
  check_mentions(with(&Broken::filter, column({1, 2})), {"Filter", "2 x 1", "3 samples"});
  check_mentions(with(&Broken::filter, column({1, tmap::missing, 2})), {"Filter", "'1'", "not finite"});
  check_mentions(with(&Broken::cover, IndexLists{{0, 3}}), {"Cover", "sample 3"});
  check_mentions(with(&Broken::cover, IndexLists{{1, 0, 1}}), {"Cover", "twice"});
  check_mentions(with(&Broken::clusterer, Indices{0}), {"Clusterer", "1 label", "3 samples"});
  check_mentions(with(&Broken::clusterer, Indices{0, -2, 0}), {"Clusterer", "-2"});

  const tmap::TableSpace negative(tmap::Table(column({0, 1})), [](auto a, auto b) { return a[0] - b[0]; });
  check_mentions(complaint<tmap::PolicyError>([&] { return tmap::distance(negative, 0, 1); }),
                 {"Metric", "-1"});

  const auto empty_scorer = [](const tmap::Network&, const tmap::Variables&) { return tmap::Enrichment{}; };
  check_mentions(complaint<tmap::PolicyError>([&] {
                   return tmap::analyze(sound, empty_scorer, space, tmap::Variables(column({1, 2, 3})));
                 }),
                 {"EnrichmentScorer", "0 x 0"});
}

TEST_CASE("an analysis can be cancelled in each of its stages") {
  const tmap::Table table = tmap::relative_abundance(tmap::simulate({200, 30}).table);
  for (const std::string_view stage : {"distances", "PCoA", "nearest neighbours", "clustering",
                                       "neighbourhoods", "permutations", "scores"}) {
    std::atomic<bool> cancel = false;
    const tmap::Execution execution{
        .progress = [&](std::string_view now, double) { cancel = cancel || now == stage; },
        .cancel = &cancel};
    CHECK_THROWS_AS(tmap::analyze(tmap::Mapper{}, tmap::Safe{20}, table, tmap::Variables(table), execution),
                    tmap::Cancelled);
  }
}

TEST_CASE("min_samples is lowered only if both it and the cover are automatic") {
  const tmap::AnySpace pairs = euclidean_space(column({0, 1, 10, 11, 20, 21}));
  const tmap::Network network = tmap::Mapper{}(pairs);
  CHECK(tmap::coverage(network) == 1);
  CHECK(std::get<Index>(tmap::origin(network).parameters.at("min_samples")) == 2);
  CHECK(num_vertices(tmap::Mapper{tmap::Pcoa{}, tmap::GridCover{2}}(pairs)) == 0);
  CHECK(num_vertices(tmap::Mapper{tmap::Pcoa{}, tmap::GridCover{}, tmap::Dbscan{.min_samples = 3}}(pairs)) ==
        0);
}
