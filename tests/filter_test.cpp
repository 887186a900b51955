#include "support.hpp"

TEST_CASE("PCA is PCoA on Euclidean distances, for sparse tables and large means too") {
  for (const Eigen::MatrixXd& values : {Eigen::MatrixXd(random_abundances(80, 30, 0.1, 1)),
                                        Eigen::MatrixXd(random_normals(80, 5, 1).array() + 1e6)}) {
    const tmap::Lens expected = tmap::Pcoa{3}(euclidean_space(values));
    const tmap::Lens found = tmap::Pca{3}(euclidean_space(values));
    CHECK(largest_gap(found, expected) < 1e-7);
    CHECK(largest_gap(found.explained_variance, expected.explained_variance) < 1e-9);
  }
}

TEST_CASE("MDS keeps a flat layout, and otherwise ends where the stress is level and below PCoA's") {
  const tmap::AnySpace flat = euclidean_space(random_normals(40, 2, 1));
  CHECK(largest_gap(all_distances(euclidean_space(tmap::Mds{}(flat))), all_distances(flat)) < 1e-9);

  const tmap::AnySpace space = euclidean_space(random_normals(150, 5, 2));
  const tmap::RowMatrix targets = all_distances(space);
  const auto stress = [&](const Eigen::MatrixXd& lens) {
    return (all_distances(euclidean_space(lens)) - targets).squaredNorm();
  };
  const tmap::Mds mds{.iterations = 3000, .tolerance = 1e-10};
  const tmap::Lens lens = mds(space, {.threads = 1});
  CHECK(stress(lens) < 0.7 * stress(tmap::Pcoa{}(space)));
  for (int trial = 0; trial < 5; ++trial)
    CHECK(stress(lens + 0.01 * random_normals(150, 2, trial)) > stress(lens));
  CHECK(tmap::Mds{}(space, {.threads = 3}) == tmap::Mds{}(space, {.threads = 1}));
}

TEST_CASE("centralities and densities give their formulas") {
  const tmap::AnySpace space = euclidean_space(column({0, 1, 5}));
  CHECK(largest_gap(tmap::L1Centrality{}(space), column({2, 5.0 / 3, 3})) < 1e-15);
  CHECK(tmap::LInfinityCentrality{}(space) == column({5, 4, 5}));
  CHECK(tmap::GaussianDensity{2}(space)(0, 0) ==
        doctest::Approx((1 + std::exp(-1.0 / 8) + std::exp(-25.0 / 8)) / 3));
  CHECK(tmap::GaussianDensity{}(space) == tmap::GaussianDensity{3}(space));
  CHECK(tmap::NeighbourDensity{1}(space) == column({1, 1, 0.25}));
  CHECK(tmap::NeighbourDensity{1}(euclidean_space(column({0, 0, 2}))) == column({0.5, 0.5, 0.5}));
}

TEST_CASE("axes can be chosen, and filters joined") {
  const Eigen::MatrixXd values = random_normals(30, 4, 1);
  const tmap::AnySpace space = euclidean_space(values);
  const tmap::Lens all = tmap::Pcoa{3}(space);
  const tmap::Joined joined{tmap::Pcoa{.axes = {2, 0}}, tmap::Columns{{"3"}}, tmap::Pca{1}};
  const tmap::Lens lens = joined(space);
  CHECK(lens.col(0) == all.col(2));
  CHECK(lens.col(1) == all.col(0));
  CHECK(lens.col(2) == values.col(3));
  CHECK(lens.axes == Names{"PC3", "PC1", "3", "PC1'"});
  CHECK(std::get<std::string>(joined.parameters().at("filter")) == "pcoa,columns,pca");
  check_mentions(complaint([&] { return tmap::Columns{{"x"}}(space); }), {"'x'"});
}

TEST_CASE("every filter runs on a 6 x 3 table, and on its distances or says why not") {
  const tmap::AnySpace table = euclidean_space(random_abundances(6, 3, 1, 1));
  const tmap::AnySpace given = tmap::DistanceMatrix(all_distances(table));
  const auto on_both = [&](const auto&... filters) {
    const auto agree = [&](const auto& filter) {
      CHECK(tmap::apply_filter(filter, given) == tmap::apply_filter(filter, table));
    };
    (agree(filters), ...);
  };
  on_both(tmap::Pcoa{}, tmap::Mds{}, tmap::Tsne{}, tmap::Umap{}, tmap::L1Centrality{},
          tmap::LInfinityCentrality{}, tmap::GaussianDensity{}, tmap::NeighbourDensity{});
  CHECK(tmap::apply_filter(tmap::Pca{5}, table).rightCols(2).isZero(0));
  check_mentions(complaint([&] { return tmap::Pca{}(given); }), {"features", "distances"});
  check_mentions(complaint([&] { return tmap::Columns{{"0"}}(given); }), {"features", "distances"});
}
