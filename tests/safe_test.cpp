#include <boost/graph/adjacency_matrix.hpp>
#include <boost/graph/grid_graph.hpp>

#include "support.hpp"

namespace {

using PlainGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;

const tmap::Network& small_network() {
  static const tmap::Network network = [] {
    const Eigen::MatrixXd points = random_normals(160, 2, 11);
    return tmap::Mapper{tmap::GivenLens{points}, tmap::GridCover{12},
                        tmap::Dbscan{0.4}}(euclidean_space(points));
  }();
  return network;
}

/// One variable of each kind that has a path of its own, or that could upset the arithmetic.
Eigen::MatrixXd awkward_variables(Index length) {
  const std::vector<double (*)(tmap::Random&)> kinds{
      [](tmap::Random& r) { return r.normal(); },
      [](tmap::Random& r) { return static_cast<double>(r.below(2)); },
      [](tmap::Random& r) { return static_cast<double>(r.below(5) - 2); },
      [](tmap::Random& r) { return r.below(80) == 0 ? 1.0 : 0.0; },
      [](tmap::Random& r) { return r.below(30) == 0 ? static_cast<double>(1 + r.below(4)) : 0.0; },
      [](tmap::Random& r) { return r.below(30) == 0 ? 0.0 : 1.0; },
      [](tmap::Random& r) { return r.below(12) == 0 ? std::exp(r.normal()) : 0.0; },
      [](tmap::Random& r) { return r.below(50) == 0 ? 1e7 : static_cast<double>(r.below(9)); },
      [](tmap::Random& r) { return r.below(20) == 0 ? 1e8 * r.normal() : r.normal(); }};
  tmap::Random random(5);
  Eigen::MatrixXd values(length, 3 * std::ssize(kinds));
  for (Index j = 0; j < values.cols(); ++j) {
    const double missing_share = std::array{0.0, 0.1, 0.7}.at(j / kinds.size());
    for (double& value : values.col(j))
      value = random.uniform() < missing_share ? tmap::missing : kinds[j % kinds.size()](random);
  }
  return values;
}

/// The method as it is defined, a permutation at a time. `weights` takes values to scores.
void check_against_definition(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& values,
                              const tmap::Enrichment& found, Index permutations) {
  for (Index j = 0; j < values.cols(); ++j) {
    const Eigen::VectorXd own = values.col(j);
    const Eigen::VectorXd filled = own.array().isNaN().select(0.0, own);
    const Eigen::VectorXd start = before_shuffling(own);
    const Eigen::ArrayXd observed = weights * filled;
    // True ties must count. Scores that differ only in their fifth digit may.
    const Eigen::ArrayXd tie = 1e-12 * (1 + observed.abs());
    const Eigen::ArrayXd near_tie = 4 * tie + 1e-4 * weights.rowwise().sum().array();
    Eigen::ArrayXXd fewest = Eigen::ArrayXXd::Ones(weights.rows(), 2);
    Eigen::ArrayXXd most = fewest;
    for (Index i = 0; i < permutations; ++i) {
      Indices order = tmap::detail::first_indices(own.size());
      tmap::Random(0, i).shuffle(order);
      Eigen::VectorXd shuffled = filled;
      for (Index sample = 0; sample < own.size(); ++sample) {
        if (std::isnan(own[sample])) continue;
        Index donor = order[sample];
        while (std::isnan(own[donor])) donor = order[donor];
        shuffled[sample] = start[donor];
      }
      const Eigen::ArrayXd excess = (weights * shuffled).array() - observed;
      fewest.col(0) += (excess >= -tie).cast<double>();
      fewest.col(1) += (excess <= tie).cast<double>();
      most.col(0) += (excess >= -near_tie).cast<double>();
      most.col(1) += (excess <= near_tie).cast<double>();
    }
    Eigen::ArrayXXd counts(weights.rows(), 2);
    counts << found.enriched.p.col(j), found.declined.p.col(j);
    counts = (counts * static_cast<double>(permutations + 1)).round();
    INFO("variable ", j);
    CHECK((counts >= fewest).all());
    CHECK((counts <= most).all());
  }
}

Eigen::MatrixXd incidence(const IndexLists& lists, Index count) {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(std::ssize(lists), count);
  for (Index i = 0; i < matrix.rows(); ++i) matrix(i, lists[i]).setOnes();
  return matrix;
}

PlainGraph path_graph(Index length) {
  PlainGraph graph(length);
  for (Index i = 1; i < length; ++i) add_edge(i - 1, i, graph);
  return graph;
}

}  // namespace

TEST_CASE("SAFE counts what its definition counts") {
  const tmap::Network& network = small_network();
  const Index nodes = tmap::node_count(network);
  const Eigen::MatrixXd sums = incidence(tmap::members(network), 160);
  const Eigen::MatrixXd means = sums.array().colwise() / sums.rowwise().sum().array();
  constexpr Index permutations = 151;

  for (const Index hops : {0, 1, 3}) {
    const Eigen::MatrixXd near = incidence(tmap::neighbourhoods(network, hops).nodes, nodes);
    const Eigen::MatrixXd values = awkward_variables(160);
    tmap::Safe safe{.permutations = permutations, .hops = hops};
    check_against_definition(near.lazyProduct(means), values, safe(network, tmap::Variables(values)),
                             permutations);
    const Eigen::MatrixXd by_node = awkward_variables(nodes);
    check_against_definition(near, by_node, safe(network, tmap::NodeVariables(by_node)), permutations);
    safe.weight_by_size = true;
    check_against_definition(near.lazyProduct(sums), values, safe(network, tmap::Variables(values)),
                             permutations);
  }
}

TEST_CASE("with so many samples that they are pooled, SAFE still counts what its definition counts") {
  constexpr Index samples = 12'100;
  const Eigen::MatrixXd points = random_normals(samples, 2, 11);
  const tmap::Network network =
      tmap::Mapper{tmap::GivenLens{points}, tmap::GridCover{5}, tmap::OneCluster{}}(euclidean_space(points));
  const Eigen::MatrixXd sums = incidence(tmap::members(network), samples);
  const Eigen::MatrixXd near = incidence(tmap::neighbourhoods(network, 1).nodes, sums.rows());
  const Eigen::MatrixXd values = awkward_variables(samples);
  const tmap::Safe safe{.permutations = 19, .hops = 1};
  const tmap::Enrichment found = safe(network, tmap::Variables(values));
  check_against_definition(
      near.lazyProduct(Eigen::MatrixXd(sums.array().colwise() / sums.rowwise().sum().array())), values, found,
      19);
  with_each_instruction_set(
      [&] { CHECK(safe(network, tmap::Variables(values), {.threads = 3}).declined.p == found.declined.p); });
}

TEST_CASE("shuffling nodes scores the node means") {
  const tmap::Variables variables(awkward_variables(160).leftCols(8));
  const auto found = tmap::Safe{.permutations = 99, .null = tmap::ShuffleNodes{}}(small_network(), variables);
  CHECK(found.enriched.p ==
        tmap::Safe{99}(small_network(), tmap::node_means(small_network(), variables)).enriched.p);
}

TEST_CASE("units, offsets and rounding change no p-value") {
  const Eigen::VectorXd whole = awkward_variables(160).col(2);
  Eigen::MatrixXd values(160, 6);
  values << whole, whole * 0.1, whole.array() * 0.1 + 1e9, whole * 1e-200, whole * 8e307, -whole;
  const tmap::Enrichment found = tmap::Safe{400}(small_network(), tmap::Variables(values));
  for (Index j = 1; j < 5; ++j)
    CHECK(largest_gap(found.enriched.p.col(j), found.enriched.p.col(0)) < 1.5 / 401);
  CHECK(found.declined.p.col(5) == found.enriched.p.col(0));
}

TEST_CASE("ties that rounding would break still count: p = 2/70 over both ends") {
  PlainGraph two_cliques(8);
  for (Index a = 0; a < 8; ++a)
    for (Index b = a - a % 4; b < a; ++b) add_edge(a, b, two_cliques);
  const tmap::NodeVariables values(column({0, 0.1, 0.2, 0.3, 10, 10.1, 10.2, 10.3}));
  const tmap::Enrichment found = tmap::Safe{200'000}(two_cliques, values);
  CHECK(std::abs(found.enriched.p(7, 0) + found.declined.p(7, 0) - 1 - 1.0 / 70) < 0.001);
  CHECK(std::abs(found.enriched.p(7, 0) + found.declined.p(0, 0) - 2.0 / 70) < 0.002);
}

TEST_CASE("a constant has p = 1 and score 0 everywhere, in both directions") {
  Eigen::MatrixXd values = Eigen::RowVectorXd{{0, 1, 0.1, 0.1, tmap::missing}}.replicate(160, 1);
  values.col(3).head(70).setConstant(tmap::missing);
  const tmap::Variables variables(values);
  for (const auto& found :
       {tmap::Safe{99}(small_network(), variables),
        tmap::Safe{.permutations = 99, .null = tmap::ShuffleNodes{}}(small_network(), variables)}) {
    for (const tmap::Significance* half : {&found.enriched, &found.declined}) {
      CHECK(half->p.isOnes(0));
      CHECK(half->score.isZero(0));
    }
  }
}

TEST_CASE("a variable's result depends on nothing but its values, the network and the seed") {
  const Eigen::MatrixXd values = awkward_variables(160);
  const tmap::Safe safe{203};
  const Eigen::MatrixXd expected = safe(small_network(), tmap::Variables(values), {.threads = 1}).enriched.p;
  with_each_instruction_set([&] {
    for (const int threads : {2, 5})
      CHECK(safe(small_network(), tmap::Variables(values), {.threads = threads}).enriched.p == expected);
  });
  CHECK(safe(small_network(), tmap::Variables(values.rowwise().reverse())).enriched.p ==
        expected.rowwise().reverse());
  for (Index j = 0; j < values.cols(); ++j)
    CHECK(safe(small_network(), tmap::Variables(values.col(j))).enriched.p == expected.col(j));
  CHECK(tmap::Safe{.permutations = 203, .seed = 1}(small_network(), tmap::Variables(values)).enriched.p !=
        expected);
}

TEST_CASE("with as many nodes as samples, the type says whose values they are") {
  const tmap::Network network = tmap::nerve({{{3}}, {{0}}, {{1}}, {{2}}}, {{}, column({0, 1, 2, 3}), {}});
  const Eigen::MatrixXd values = column({9, 0, 0, 0});
  CHECK(tmap::Safe{}(network, tmap::Variables(values)).enriched.p(1, 0) < 0.3);
  CHECK(tmap::Safe{}(network, tmap::NodeVariables(values)).enriched.p(0, 0) < 0.3);
  check_mentions(complaint([&] { return tmap::Safe{}(network, tmap::Variables(Names{"1", "0", "2", "3"})); }),
                 {"'1'", "'0'"});
}

TEST_CASE("the radius is a percentile of the hop distances between connected nodes") {
  PlainGraph graph = path_graph(60);
  for (Index loner = 0; loner < 500; ++loner) add_vertex(graph);
  std::vector<double> hops;
  for (int a = 0; a < 60; ++a)
    for (int b = 0; b < a; ++b) hops.push_back(a - b);
  for (const double rank : {0.0, 0.5, 3.3, 3.4, 20.0, 100.0}) {
    const auto [radius, nodes] = tmap::neighbourhoods(graph, tmap::Percentile{rank});
    CHECK(radius == static_cast<Index>(tmap::Percentile{rank}.of(hops)));
    CHECK(nodes[0] == tmap::detail::first_indices(radius + 1));
    CHECK(nodes[100] == Indices{100});
  }
  CHECK(tmap::neighbourhoods(PlainGraph(3), tmap::Percentile{50}).radius == 0);
}

TEST_CASE("any kind of Boost graph can be scored") {
  const tmap::NodeVariables ramp(Eigen::VectorXd::LinSpaced(30, 0, 1));
  const tmap::Safe safe{300};
  const tmap::Enrichment expected = safe(path_graph(30), ramp);
  CHECK(expected.is_significant(28, 0));
  CHECK(tmap::summarize(ramp, expected).at(0).enriched_nodes > 0);

  boost::adjacency_list<boost::listS, boost::listS, boost::directedS> listed;
  auto* previous = add_vertex(listed);
  boost::adjacency_matrix<boost::undirectedS> matrix(30);
  for (Index i = 1; i < 30; ++i) {
    auto* next = add_vertex(listed);
    add_edge(next, std::exchange(previous, next), listed);
    add_edge(i - 1, i, matrix);
  }
  CHECK(safe(listed, ramp).enriched.p == expected.enriched.p);
  CHECK(safe(matrix, ramp).enriched.p == expected.enriched.p);
  CHECK(safe(boost::grid_graph<2>({30, 1}), ramp).enriched.p == expected.enriched.p);
}

TEST_CASE("a null of one's own keeps its groups, around missing values too") {
  const auto within_halves = [](std::span<Index> order, tmap::Random& random) {
    random.shuffle(order.first(80));
    random.shuffle(order.last(80));
  };
  Eigen::VectorXd half = Eigen::VectorXd::Zero(160);
  half.head(80).setOnes();
  half(Eigen::seq(0, 159, 3)).setConstant(tmap::missing);
  CHECK(tmap::Safe{.permutations = 50, .null = within_halves}(small_network(), tmap::Variables(half))
            .enriched.p.isOnes(0));

  const auto repeating = [](std::span<Index> order, tmap::Random&) { order[0] = 1; };
  check_mentions(complaint<tmap::PolicyError>(
                     [&] { return tmap::Safe{.null = repeating}(small_network(), tmap::Variables(half)); }),
                 {"Null"});
  check_mentions(complaint([&] { return tmap::Safe{0}(small_network(), tmap::Variables(half)); }),
                 {"permutations is 0"});
}

TEST_CASE("the summary ranks C, A, B and keeps each name with its own values") {
  const tmap::Network network = tmap::nerve({{{0, 1}}, {{1, 2}}, {{3}}}, {{}, column({0, 1, 2, 3}), {}});
  const tmap::Variables variables(Eigen::MatrixXd{{1, 1, 4}, {2, tmap::missing, 3}, {3, 1, 2}, {4, 1, 1}},
                                  {"A", "B", "C"});
  const Eigen::MatrixXd p{{0.1, 1, 0.01}, {1, 1, 0.001}, {0.001, 0.1, 0.1}};
  const auto half = tmap::significance(p, 0.001, tmap::Correction::none);
  const tmap::Summary summary = tmap::summarize(network, variables, {half, half});
  CHECK(Names{summary[0].name, summary[1].name, summary[2].name} == Names{"C", "A", "B"});
  CHECK(summary[0].total_score == doctest::Approx(2));
  CHECK(summary[0].enriched_score == doctest::Approx(5.0 / 3));
  CHECK(summary[0].score_ratio == doctest::Approx(5.0 / 6));
  CHECK(summary[0].enriched_nodes == 2);
  CHECK(summary[0].enriched_samples == 3);
  CHECK(summary[0].abundance_ratio == doctest::Approx(0.9));
  CHECK(summary[1].abundance_ratio == doctest::Approx(0.4));
  CHECK(summary[2].enriched_nodes == 0);
  CHECK(summary[2].observed_samples == 3);
  CHECK(tmap::node_means(network, variables).values(1) == column({1, 1, 1}));
}

TEST_CASE("planted effects are found, and noise is not") {
  const tmap::Cohort cohort = tmap::simulate();
  const tmap::Table taxa = tmap::relative_abundance(cohort.table);
  const tmap::Analysis analysis =
      tmap::analyze(tmap::Mapper{}, tmap::Safe{}, taxa, tmap::encode(cohort.metadata, taxa.samples()));
  CHECK(tmap::coverage(analysis.network) >= 0.8);
  for (const tmap::PlantedEffect& planted : cohort.truth) {
    INFO(planted.column);
    const auto is_found = [&](const tmap::SummaryRow& row) {
      return row.name.starts_with(planted.column) && row.enriched_nodes > 0;
    };
    CHECK(std::ranges::any_of(analysis.enriched, is_found) == (planted.effect != "none"));
  }
}
