// What changes with size: landmarks, sketches, estimates and blocks.

#include "support.hpp"

namespace {

/// Each in a way that tries the sketch: few features, many with a steep or a flat spread, exact ties and
/// twins, a large offset, and extreme units.
std::vector<Eigen::MatrixXd> awkward_clouds() {
  const Eigen::MatrixXd plain = random_normals(330, 3, 1);
  const Eigen::VectorXd steep = Eigen::ArrayXd::LinSpaced(90, 0, -7).exp();
  return {plain,
          random_normals(330, 90, 2) * steep.asDiagonal(),
          random_abundances(330, 90, 0.2, 3) * steep.asDiagonal(),
          random_abundances(330, 200, 0.3, 4),
          (2 * plain).array().round() / 10,
          plain.array() + 1e9,
          plain * 1e-140,
          plain * 1e140,
          Eigen::MatrixXd::Ones(330, 2)};
}

double procrustes_correlation(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  const Eigen::Matrix2d products = a.transpose().lazyProduct(b);
  // The sum of a 2 x 2 matrix's singular values.
  return std::sqrt(products.squaredNorm() +
                   2 * std::abs(products(0, 0) * products(1, 1) - products(0, 1) * products(1, 0))) /
         a.norm() / b.norm();
}

}  // namespace

TEST_CASE("a sketch finds just the close pairs and the nearest samples that measuring every pair does") {
  for (int kind = 0; const Eigen::MatrixXd& points : awkward_clouds()) {
    INFO("cloud ", kind++);
    const tmap::AnySpace space = euclidean_space(points);
    const Indices all = tmap::detail::first_indices(space.size());
    tmap::RowMatrix measured = all_distances(space);
    measured.diagonal().setConstant(std::numeric_limits<double>::infinity());
    const Eigen::VectorXd nearest = measured.rowwise().minCoeff();
    with_each_instruction_set([&] {
      CHECK(column(tmap::nearest_distances(space, all, {.threads = 3})) == nearest);
      for (const double radius : {0.0, nearest[0], nearest.maxCoeff(), measured(0, 1)}) {
        Eigen::ArrayXXi visits = Eigen::ArrayXXi::Zero(space.size(), space.size());
        tmap::for_each_close_pair(
            space, all, radius, [&](Index i, Index j) { visits(i, j) += 1, visits(j, i) += j < i ? 1 : 2; });
        CHECK((visits == (measured.array() <= radius).cast<int>()).all());
      }
    });
  }
}

TEST_CASE("DBSCAN gives the same labels with a sketch as with given distances") {
  for (const Eigen::MatrixXd& points : awkward_clouds()) {
    const tmap::AnySpace space = euclidean_space(points);
    const tmap::DistanceMatrix given(all_distances(space));
    const Indices all = tmap::detail::first_indices(space.size());
    for (const double rank : {40.0, 95.0})
      for (const Index min_samples : {1, 3, 8}) {
        const tmap::Dbscan dbscan{tmap::Percentile{rank}, min_samples};
        CHECK(dbscan(space, all) == dbscan(given, all));
      }
    CHECK(tmap::nearest_distances(given, {7, 300}) == tmap::nearest_distances(space, {7, 300}));
  }
}

TEST_CASE("landmarks give the exact coordinates of points in a few dimensions") {
  const tmap::AnySpace space =
      euclidean_space(random_normals(500, 4, 1) * Eigen::Vector4d(4, 3, 2, 1).asDiagonal());
  const tmap::Ordination exact = tmap::principal_coordinates(space, 5);
  const tmap::Ordination placed = tmap::landmark_coordinates(space, tmap::Random(1).choose(12, 500), 5);
  CHECK(largest_gap(placed.lens, exact.lens) < 1e-7);
  CHECK(largest_gap(placed.lens.explained_variance, exact.lens.explained_variance) < 0.1);
  CHECK(tmap::landmark_coordinates(euclidean_space(column({7, 7, 7})), {0, 2}, 2).lens.isZero(0));
  check_mentions(complaint([&] { return tmap::landmark_coordinates(space, {0, 500}, 2); }),
                 {"landmark is 500"});
}

TEST_CASE("past exact_up_to, the lens and eps are close to the exact ones, and the network says so") {
  const tmap::Table taxa = tmap::relative_abundance(tmap::simulate({.samples = 9000, .features = 40}).table);
  const tmap::Network exact = tmap::Mapper{}(taxa);
  const tmap::Mapper approximate{tmap::Pcoa{.exact_up_to = 0}, tmap::GridCover{30},
                                 tmap::Dbscan{.exact_up_to = 0}};
  const tmap::Network close = approximate(taxa, {.threads = 3});
  const tmap::Parameters& parameters = tmap::origin(close).parameters;
  CHECK(procrustes_correlation(tmap::origin(exact).lens, tmap::origin(close).lens) > 0.9999);
  CHECK(largest_gap(tmap::origin(exact).lens.explained_variance,
                    tmap::origin(close).lens.explained_variance) < 0.005);
  CHECK(std::get<double>(parameters.at("eps")) / std::get<double>(tmap::origin(exact).parameters.at("eps")) ==
        doctest::Approx(1).epsilon(0.005));
  CHECK(std::get<Index>(parameters.at("landmarks")) == 1024);
  CHECK(std::get<Index>(parameters.at("eps_samples")) == 8192);
  CHECK(!tmap::origin(exact).parameters.contains("landmarks"));
  CHECK(!tmap::origin(exact).parameters.contains("eps_samples"));
  const tmap::TableSpace space(taxa, tmap::BrayCurtis{});
  with_each_instruction_set(
      [&] { CHECK(approximate.filter(space, {.threads = 1}) == tmap::origin(close).lens); });
}

TEST_CASE("the cycles of a long permutation hold each unit once, followed by its donor") {
  Indices order = tmap::detail::first_indices(50'000);
  tmap::Random(1).shuffle(std::span(order).first(40'000));
  for (Index first = 40'000; first < 49'000; first += 3)
    tmap::Random(first).shuffle(std::span(order).subspan(first, 3));
  const tmap::detail::Cycles cycles(order);
  Indices donors(order.size(), -1);
  for (Index start = 0; const Index end : cycles.ends) {
    for (Index i = start; i < end; ++i) donors[cycles.units[i]] = cycles.units[i + 1 < end ? i + 1 : start];
    start = end;
  }
  CHECK(cycles.units.size() == order.size());
  CHECK(donors == order);
}

TEST_CASE("scoring in blocks gives what scoring at once does, for the features that it keeps") {
  // With so many nodes, a block holds fewer features than there are.
  constexpr Index samples = 8000;
  std::vector<tmap::Cluster> pairs;
  for (Index i = 0; i + 1 < samples; ++i) pairs.push_back({{i, i + 1}});
  const Eigen::VectorXd ramp = Eigen::VectorXd::LinSpaced(samples, 0, 1);
  const tmap::Network network = tmap::nerve(pairs, {{}, ramp, {}});
  tmap::RowMatrix counts = random_abundances(samples, 300, 0.01, 1);
  for (Index j = 0; j < 300; j += 20) counts.col(j).segment(10 * j, 2500 + 3 * j).setConstant(9);
  for (Index j = 10; j < 300; j += 20) counts.col(j).tail(5000 + 3 * j).setConstant(9);
  tmap::Variables variables{tmap::Table(counts)};
  variables.add("ramp", ramp);
  variables.add("noise", random_normals(samples, 1, 2));
  const tmap::Safe safe{.permutations = 99, .hops = 3};

  const tmap::Enrichment whole = safe(network, variables);
  const tmap::Screening found = tmap::screen(safe, network, variables, {.kept_features = 4, .wanted = {1}});
  Indices leaders{1, 300, 301};
  Indices significant{300, 301};
  for (const auto direction : {tmap::Direction::enriched, tmap::Direction::declined}) {
    const tmap::Summary expected = tmap::summarize(network, variables, whole, direction);
    const auto spelled = [](const tmap::Summary& summary) {
      std::ostringstream text;
      tmap::write_summary(text, summary);
      return text.str();
    };
    CHECK(spelled(direction == tmap::Direction::enriched ? found.enriched : found.declined) ==
          spelled(expected));
    CHECK(found.enrichment[direction].q == whole[direction].q(Eigen::seqN(0, samples - 1), found.kept));
    std::vector<std::pair<double, Index>> ranked;
    for (const tmap::SummaryRow& row : expected)
      if (row.enriched_nodes > 0 && row.variable < 300)
        ranked.emplace_back(-row.enriched_score, row.variable);
    std::ranges::sort(ranked);
    REQUIRE(ranked.size() > 8);
    for (Index rank = 0; const auto& [score, variable] : ranked) {
      significant.push_back(variable);
      if (rank++ < (direction == tmap::Direction::enriched ? 3 : 1)) leaders.push_back(variable);
    }
  }
  CHECK(found.kept == tmap::detail::distinct(leaders));
  CHECK(found.enrichment.columns.size() == 2);
  CHECK(found.enrichment.associations.at(0).q == whole.associations[found.kept[0]].q);
  for (const tmap::SummaryRow& row : found.of_kept(found.enriched))
    CHECK(row.name == variables.name(found.kept.at(row.variable)));
  CHECK(tmap::screen(safe, network, variables).kept == tmap::detail::distinct(significant));
}
