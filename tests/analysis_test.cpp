// From scores to findings.

#include <numbers>
#include <set>

#include <boost/math/distributions/hypergeometric.hpp>

#include "support.hpp"

namespace {

/// A path of nodes with three samples each, of which neighbours share one.
tmap::Network path_network(Index nodes) {
  std::vector<tmap::Cluster> clusters;
  clusters.reserve(nodes);
  for (Index node = 0; node < nodes; ++node)
    clusters.push_back({{2 * node, 2 * node + 1, 2 * node + 2}, node});
  return tmap::nerve(clusters, {{}, Eigen::VectorXd::LinSpaced(2 * nodes + 1, 0, 1), {}});
}

/// Each variable has the smallest p-value on its nodes, and 1 elsewhere.
tmap::Enrichment enriched_on(const IndexLists& sets, Index nodes) {
  Eigen::MatrixXd p = Eigen::MatrixXd::Ones(nodes, std::ssize(sets));
  for (Index variable = 0; variable < p.cols(); ++variable)
    p.col(variable)(sets[variable]).setConstant(0.001);
  const tmap::Significance half = tmap::significance(p, 0.001, tmap::Correction::none);
  return {half, half};
}

Indices span_of(Index first, Index end) {
  Indices items(end - first);
  std::iota(items.begin(), items.end(), first);
  return items;
}

double plain_fisher(unsigned items, unsigned first, unsigned second, unsigned shared) {
  if (shared * items <= first * second) return 1;
  const boost::math::hypergeometric overlaps(first, second, items);
  double p = 0;
  for (auto k = range(overlaps).first; k <= range(overlaps).second; ++k)
    p += pdf(overlaps, k) <= pdf(overlaps, shared) * (1 + 1e-9) ? pdf(overlaps, k) : 0;
  return p;
}

using NamedPairs = std::map<std::pair<std::string, std::string>, double>;

NamedPairs weights_of(const tmap::CoenrichmentNetwork& graph) {
  NamedPairs weights;
  for (const auto& edge : boost::make_iterator_range(edges(graph)))
    weights[{graph[source(edge, graph)].name, graph[target(edge, graph)].name}] = graph[edge].weight;
  return weights;
}

NamedPairs plain_coenrichment(const IndexLists& sets, Index nodes, double percentile) {
  std::vector<std::pair<std::string, std::string>> names;
  std::vector<double> p;
  for (std::size_t a = 0; a < sets.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      Indices both;
      std::ranges::set_intersection(sets[a], sets[b], std::back_inserter(both));
      const auto count = [](const Indices& set) { return static_cast<unsigned>(set.size()); };
      p.push_back(plain_fisher(static_cast<unsigned>(nodes), count(sets[a]), count(sets[b]), count(both)));
      names.emplace_back(std::minmax({std::to_string(a), std::to_string(b)}));
    }
  }
  const Eigen::VectorXd q = tmap::benjamini_hochberg(column(p));
  const double most = std::min(0.05, tmap::Percentile{percentile}.of({q.begin(), q.end()}) * (1 + 1e-9));
  NamedPairs weights;
  for (Index i = 0; i < q.size(); ++i)
    if (q[i] <= most) weights[names[i]] = -std::log10(q[i]);
  return weights;
}

/// Points on a sheet, with variables planted in its corners.
struct PlantedSheet {
  Eigen::MatrixXd points =
      random_normals(900, 2, 1).unaryExpr([](double x) { return std::erf(x / std::numbers::sqrt2); });
  tmap::AnySpace space = euclidean_space(points);
  tmap::Mapper<tmap::GivenLens> mapper{{points}, {14}, {0.15}};  // An eps that keeps the sheet in one piece.
  tmap::Network network = mapper(space);
  tmap::Variables variables{points.rows()};

  [[nodiscard]] Eigen::VectorXd corner(double x, double y) const {
    return 3 * ((points.rowwise() - Eigen::RowVector2d(x, y)).rowwise().norm().array() < 0.5).cast<double>();
  }

  PlantedSheet() {
    const Eigen::MatrixXd noise = random_normals(900, 12, 2);
    variables.add("pets", corner(-0.7, -0.7) + corner(0.7, 0.7) + noise.col(0));
    variables.add("cat germ", corner(-0.7, -0.7) + noise.col(1), tmap::Source::table);
    variables.add("dog germ", corner(0.7, 0.7) + noise.col(2), tmap::Source::table);
    variables.add("other germ", corner(0.7, -0.7) + noise.col(3), tmap::Source::table);
    for (Index j = 4; j < noise.cols(); ++j) variables.add("noise=" + std::to_string(j), noise.col(j));
  }
};

}  // namespace

TEST_CASE("Fisher's test equals the sum over all tables") {
  const tmap::OverlapTest test(24);
  for (const unsigned items : {1U, 2U, 7U, 24U})
    for (unsigned first = 0; first <= items; ++first)
      for (unsigned second = 0; second <= items; ++second)
        for (unsigned shared = std::max(items, first + second) - items; shared <= std::min(first, second);
             ++shared)
          CHECK(test.log_p({items, first, second, shared}) ==
                doctest::Approx(std::log(plain_fisher(items, first, second, shared))).epsilon(1e-11));
}

TEST_CASE("Fisher's test stays finite and ordered where p underflows") {
  const tmap::OverlapTest test(5000);
  for (Index shared = 1700; shared < 2000; ++shared)
    CHECK(test.log_p({5000, 2000, 2000, shared + 1}) < test.log_p({5000, 2000, 2000, shared}));
  double log_ways = 0;  // Of choosing 2,000 of 5,000.
  for (int k = 1; k <= 2000; ++k) log_ways += std::log((3000.0 + k) / k);
  CHECK(test.log_p({5000, 2000, 2000, 2000}) == doctest::Approx(-log_ways).epsilon(1e-12));
  CHECK(std::exp(-log_ways) == 0);
}

TEST_CASE("co-enrichment equals a test of each pair, on any threads") {
  constexpr Index nodes = 130;
  tmap::Random random(1);
  IndexLists sets(70);
  for (Indices& set : sets) {
    const Index first = random.below(nodes);
    set = span_of(first, std::min(nodes, first + 5 * random.below(9)));
  }
  const tmap::Variables variables(Eigen::MatrixXd::Zero(3, 70));
  const tmap::Enrichment enrichment = enriched_on(sets, nodes);
  for (const double percentile : {0.0, 0.5, 3.0, 100.0}) {
    const NamedPairs expected = plain_coenrichment(sets, nodes, percentile);
    const NamedPairs found =
        weights_of(tmap::coenrichment(variables, enrichment, {.percentile = {percentile}}, {.threads = 1}));
    REQUIRE(found.size() == expected.size());
    CHECK_FALSE(found.empty());
    for (const auto& pair : expected)
      CHECK(found.at(pair.first) == doctest::Approx(pair.second).epsilon(1e-10));
    with_each_instruction_set([&] {
      CHECK(weights_of(tmap::coenrichment(variables, enrichment, {.percentile = {percentile}},
                                          {.threads = 5})) == found);
    });
  }

  NamedPairs all = weights_of(tmap::coenrichment(variables, enrichment, {.percentile = {100}}));
  const tmap::CoenrichmentNetwork few =
      tmap::coenrichment(variables, enrichment, {.percentile = {100}, .most_pairs = 5});
  CHECK(few[boost::graph_bundle].is_truncated);
  REQUIRE(num_edges(few) == 5);
  const double lightest = few[*std::next(edges(few).first, 4)].weight;
  CHECK(std::ranges::count_if(all, [&](const auto& pair) { return pair.second > lightest; }) < 5);
  const std::string centre = all.begin()->first.first;
  std::erase_if(all,
                [&](const auto& pair) { return pair.first.first != centre && pair.first.second != centre; });
  CHECK(weights_of(tmap::coenrichment(variables, enrichment,
                                      {.around = Names{centre}, .percentile = {100}})) == all);
}

TEST_CASE("standardised scores have mean 0 and variance 1 over all shuffles") {
  const tmap::Network network = path_network(3);
  const auto model = tmap::detail::sample_model(network, tmap::neighbourhoods(network, 1).nodes, false);
  std::vector<double> observed{0, 0.5, 1, 4, 9, 30};
  Eigen::Array3d moments = Eigen::Array3d::Zero();
  do {
    std::vector<double> values = observed;
    values.insert(values.begin() + 1, tmap::missing);
    const double z = tmap::detail::standard_scores(model, tmap::SparseValues(column(values)))[0];
    moments += Eigen::Array3d(1, z, z * z);
  } while (std::ranges::next_permutation(observed).found);
  CHECK(largest_gap(moments / 720, Eigen::Array3d(1, 0, 1)) < 1e-12);
}

TEST_CASE("a tie for a node goes to the stronger variable, whatever the order of columns") {
  const tmap::Network network = path_network(10);
  Eigen::MatrixXd values = Eigen::MatrixXd::Zero(21, 2);
  values.col(0).head(13).setOnes();
  values.col(1).head(5).setOnes();
  for (const bool is_swapped : {false, true}) {
    const tmap::Variables variables =
        tmap::Variables(values, {"broad", "sharp"}).select(is_swapped ? Indices{1, 0} : Indices{0, 1});
    IndexLists sets{span_of(0, 5), {0, 1}};
    if (is_swapped) std::swap(sets[0], sets[1]);
    const tmap::Strata strata = tmap::stratify(network, variables, enriched_on(sets, 10));
    const Index broad = variables.index_of("broad");
    const Index sharp = variables.index_of("sharp");
    CHECK(strata.of_node == Indices{sharp, sharp, broad, broad, broad, -1, -1, -1, -1, -1});
    CHECK(Indices{strata.of_sample[0], strata.of_sample[5], strata.of_sample[10], strata.of_sample[11]} ==
          Indices{sharp, broad, broad, -1});
    CHECK(tmap::stratum_sizes(strata)[0].variable == broad);
    CHECK(tmap::stratify(network, variables, enriched_on(sets, 10), Names{"broad"}).of_node[0] == broad);
  }
}

TEST_CASE_FIXTURE(PlantedSheet,
                  "planted regions, their markers and their pairs are found, and noise gives none") {
  const tmap::Enrichment enrichment = tmap::Safe{}(network, variables);
  const auto parts = tmap::enriched_subnetworks(network, variables, enrichment, Names{"pets"});
  REQUIRE(parts.size() == 2);
  for (const tmap::EnrichedSubnetwork& part : parts) {
    const double side = std::copysign(0.7, points(part.samples[0], 0));
    CHECK(corner(side, side)(part.samples).sum() > 0.9 * corner(side, side).sum());
    REQUIRE(part.markers.size() == 1);
    CHECK(variables.name(part.markers[0].variable) == (side < 0 ? "cat germ" : "dog germ"));
    CHECK(part.markers[0].specificity > 5);
  }
  const NamedPairs pairs = weights_of(tmap::coenrichment(variables, enrichment, {.percentile = {100}}));
  CHECK(pairs.size() == 2);
  CHECK((pairs.contains({"cat germ", "pets"}) && pairs.contains({"dog germ", "pets"})));
  CHECK(tmap::stratum_sizes(tmap::stratify(network, variables, enrichment, tmap::Source::table)).size() == 3);

  const Names noise{"noise"};
  CHECK(tmap::enriched_subnetworks(network, variables, enrichment, noise).empty());
  CHECK(tmap::stratum_sizes(tmap::stratify(network, variables, enrichment, noise)).empty());
  CHECK(num_vertices(tmap::coenrichment(variables, enrichment, {.among = noise})) == 0);
  CHECK(tmap::ordinate_scores(variables, enrichment, noise).positions.rows() == 0);
  CHECK(tmap::domains(variables, enrichment, noise).variables.empty());
  CHECK(Eigen::MatrixXd(tmap::ordinate_scores(variables, enrichment, Names{"pets", "noise"}).positions) ==
        Eigen::MatrixXd::Zero(1, 2));
  check_mentions(complaint([&] { return tmap::stratify(network, variables, enrichment, Names{"pet"}); }),
                 {"'pet'"});
}

TEST_CASE("all axes of the ordination keep the distances between score vectors, under the right names") {
  const tmap::Variables variables(Eigen::MatrixXd::Zero(3, 4), {"C", "none", "A", "B"});
  const tmap::Enrichment enrichment = enriched_on({span_of(0, 9), {}, span_of(5, 12), span_of(15, 20)}, 20);
  const tmap::ScoreOrdination found = tmap::ordinate_scores(variables, enrichment);
  REQUIRE(found.variables == Indices{2, 3, 0});
  CHECK(largest_gap(all_distances(euclidean_space(found.positions)).array().square(),
                    Eigen::Matrix3d{{0, 12, 8}, {12, 0, 14}, {8, 14, 0}}) < 1e-9);
}

TEST_CASE("domains group variables by their nodes") {
  const tmap::Variables variables(Eigen::MatrixXd::Zero(3, 4));
  const tmap::Enrichment enrichment = enriched_on({{3, 4, 5}, {0, 1, 2, 3}, {}, {1, 2, 3}}, 7);
  const tmap::Domains found = tmap::domains(variables, enrichment);
  CHECK(found.variables == IndexLists{{1, 3}, {0}});
  CHECK(found.of_node == Indices{0, 0, 0, 0, 1, 1, tmap::unassigned});
  CHECK(tmap::domains(variables, enrichment, {}, 0.9).variables.size() == 1);
}

TEST_CASE("enterotypes are named by their drivers, and tabled against strata") {
  const tmap::Table table(Eigen::MatrixXd{{9, 1, 10}, {1, 9, 10}, {8, 1, 10}, {1, 7, 10}, {7, 2, 10}}, {},
                          {"x", "y", "common"});
  const tmap::Enterotypes types = tmap::enterotypes(table, 2);
  CHECK(types.of_sample == Indices{0, 1, 0, 1, 0});
  CHECK(types.drivers == Names{"x", "y"});
  const auto rows = tmap::compare({{4, 4, 7}, {4, 4, 4, 7, tmap::unassigned}}, types);
  REQUIRE(rows.size() == 3);
  CHECK(IndexLists{rows[0].samples, rows[1].samples, rows[2].samples} == IndexLists{{2, 1}, {0, 1}, {1, 0}});
}

TEST_CASE("comparisons of rankings equal a count over all permutations") {
  const Names names{"a", "b", "c", "d", "e"};
  const Names second{"b", "only here", "a", "c", "e", "d"};
  const auto steps = tmap::compare_rankings(names, second);
  REQUIRE(steps.size() == 5);
  CHECK(std::isnan(steps[1].tau));
  CHECK(steps[2].tau == doctest::Approx(1.0 / 3));
  CHECK(steps[3].other_rank == 5);
  CHECK(steps[4].tau == doctest::Approx(0.6));

  double as_extreme = 0;
  double sharing = 0;
  Names order = names;
  do {
    as_extreme += std::abs(tmap::compare_rankings(names, order).back().tau) > 0.59 ? 1 : 0;
    Names third = names;
    do {
      sharing +=
          std::ranges::count_if(std::span(third).first(3),
                                [&](const auto& name) {
                                  return name < "d" && std::ranges::find(order, name) - order.begin() < 3;
                                }) >= 2
              ? 1
              : 0;
    } while (std::ranges::next_permutation(third).found);
  } while (std::ranges::next_permutation(order).found);
  CHECK(steps[4].p == doctest::Approx(as_extreme / 120));
  const tmap::SharedTop top = tmap::shared_top({names, second, {"c", "e", "a", "b", "d"}}, 3);
  CHECK(top.names == Names{"a", "c"});
  CHECK(top.p == doctest::Approx(sharing / (120 * 120)));
}

TEST_CASE("loops count holes, whatever the overlap") {
  Eigen::MatrixXd ring(400, 2);
  for (Index i = 0; i < 400; ++i)
    ring.row(i) << std::cos(std::numbers::pi * static_cast<double>(i) / 200),
        std::sin(std::numbers::pi * static_cast<double>(i) / 200);
  Eigen::MatrixXd rings(800, 2);
  rings << ring, ring.array() + 3;
  for (const double overlap : {0.2, 0.75, 1.2}) {
    const tmap::NetworkShape found = tmap::shape(tmap::Mapper{
        tmap::GivenLens{rings}, tmap::GridCover{25, overlap}, tmap::Dbscan{0.1}}(euclidean_space(rings)));
    CHECK(Indices{found.components, found.loops} == Indices{2, 2});
    CHECK(found.sparseness == doctest::Approx(0.5).epsilon(0.02));
  }
  const tmap::Lens lens = Eigen::VectorXd::Zero(4);
  CHECK(tmap::shape(tmap::nerve({{{0, 1}}, {{1, 2}}, {{0, 2}}}, {{}, lens, {}})).loops == 1);
  CHECK(tmap::shape(tmap::nerve({{{0, 1}}, {{0, 2}}, {{0, 3}}}, {{}, lens, {}})).loops == 0);
  CHECK(tmap::shape(tmap::nerve({{{0}}, {{1}}}, {{}, lens, {}})).sparseness == doctest::Approx(1.0 / 3));
}

TEST_CASE("fidelity is 1 where hops and the lens keep all distances, and missing where there are none") {
  const tmap::AnySpace line = euclidean_space(Eigen::VectorXd::LinSpaced(301, 0, 50));
  const tmap::Fidelity found = tmap::fidelity(path_network(150), line);
  CHECK(found.network == doctest::Approx(1));
  CHECK(found.lens == doctest::Approx(1));
  CHECK(found.lens_variation == doctest::Approx(std::sqrt(2.0) / 4));  // Of the distances 1, 1 and 2.
  CHECK(tmap::fidelity(path_network(150), euclidean_space(random_normals(301, 5, 1))).network < 0.01);
  CHECK(std::isnan(tmap::fidelity(path_network(1), euclidean_space(column({0, 1, 2}))).network));
}

TEST_CASE_FIXTURE(PlantedSheet,
                  "a sweep's trials are the networks of their settings, kept distances or not") {
  const tmap::Sweep sweep{{8, 60}, {0.75}, {tmap::Percentile{95}, 0.001}, {3}};
  const tmap::Tuning tuning = tmap::tune(points, space, space, sweep);
  const tmap::Tuning frugal = tmap::tune(points, space, space, sweep, {.threads = 1, .memory_budget = 0});
  REQUIRE(tuning.trials.size() == 4);
  CHECK(tuning.recommended == 0);
  for (Index i = 0; const tmap::Trial& trial : tuning.trials) {
    const tmap::Network built = tmap::Mapper{tmap::GivenLens{points}, tmap::GridCover{trial.resolution},
                                             tmap::Dbscan{sweep.eps[i % 2], 3}}(space);
    CHECK(trial.shape.edges == num_edges(built));
    CHECK(trial.shape.coverage == tmap::coverage(built));
    CHECK(trial.merit() == frugal.trials[i++].merit());
  }
}

TEST_CASE("the axis that a target follows is selected, though it explains less") {
  const Eigen::MatrixXd points = random_normals(400, 3, 1) * Eigen::Vector3d(3, 2, 1).asDiagonal();
  const tmap::AnySpace space = euclidean_space(points);
  const auto select = [&](const Eigen::MatrixXd& targets) {
    return tmap::select_axes(tmap::Pcoa{3}(space), space, tmap::GridCover{12}, tmap::OneCluster{},
                             tmap::Safe{999}, tmap::Variables(targets));
  };
  const auto axes = select(points.col(1) + random_normals(400, 1, 2));
  CHECK(axes[0].axis == 1);
  CHECK((axes[0].is_selected && !axes[1].is_selected));
  CHECK(axes[2].cumulative_share == 1);
  CHECK_FALSE(select(Eigen::VectorXd::Ones(400))[0].is_selected);
}

TEST_CASE_FIXTURE(PlantedSheet, "planted findings are stable, and noise is not") {
  const tmap::Safe safe{999};
  const auto found = tmap::stability(mapper, safe, space, network, variables, {.repeats = 10});
  CHECK(found[1].significant == 1);
  CHECK(found[1].similarity > 0.6);
  CHECK(found[1].similarity < 1);
  const Eigen::VectorXd planted = corner(-0.7, -0.7)(found[1].samples) / 3;
  CHECK(planted.dot(column(found[1].inside).col(0)) > 0.9 * planted.sum());
  double noise = 0;
  for (const tmap::VariableStability& entry : std::span(found).subspan(4)) noise += entry.significant / 8;
  CHECK(noise < 0.1);
  CHECK(tmap::stability(mapper, safe, space, network, variables, {.repeats = 10}, {.threads = 1})[1].inside ==
        found[1].inside);
}

TEST_CASE("without jitter or subsampling, stability rebuilds an automatic network exactly") {
  const Eigen::MatrixXd points = random_normals(300, 4, 1);
  const tmap::Mapper mapper{};
  const tmap::Network network = mapper(euclidean_space(points));
  REQUIRE(std::get<Index>(tmap::origin(network).parameters.at("resolution")) < 21);  // Its first choice.
  const tmap::Variables axis(tmap::origin(network).lens);
  CHECK(tmap::stability(mapper, tmap::Safe{999}, euclidean_space(points), network, axis, {1, 1, 0})[0]
            .similarity == 1);
}
