#include "support.hpp"

namespace {

/// Three scatters of different widths, which are easy to make again in NumPy.
Eigen::MatrixXd three_scatters() {
  Eigen::MatrixXd points(90, 2);
  for (int i = 0; i < 90; ++i) {
    const double radius = std::sqrt(i + 1) * 0.1 * (1 + (i % 3) * 0.5);
    points.row(i) << radius * std::cos(i * i * 0.37) + (i % 3) * 3.0,
        radius * std::sin(i * i * 0.37) + (i % 3 == 1 ? 1.5 : 0);
  }
  return points;
}

/// A character for each sample's cluster, and a dot for noise.
template <class Clusterer>
std::string spelled(const Clusterer& clusterer, const Eigen::MatrixXd& points = three_scatters()) {
  std::string text;
  for (const Index label : clusterer(euclidean_space(points), tmap::detail::first_indices(points.rows())))
    text += std::string_view(".0123456789abcdefghijklmnopqrstuvwxyz").at(label + 1);
  return text;
}

}  // namespace

TEST_CASE("HDBSCAN gives scikit-learn 1.9's partitions") {
  CHECK(spelled(tmap::Hdbscan{5, 5, false}) ==
        "011011011011011011011011011011011011011011011011011011011011011011011011011011011011011011");
  CHECK(spelled(tmap::Hdbscan{4, 2, false}) ==
        "0120130140120130520630720.406307.0520720620.207207.06.05.05205.06407.0740..0520740..07.0..");
  CHECK(spelled(tmap::Hdbscan{12, 3, false}) ==
        "011011011011011011011011011011011011011011011011011011011011011011011011011011011011011011");
  CHECK(spelled(tmap::Hdbscan{3, 1, false}) ==
        "01..12013.14.125670829a49.39829a.064ba7c879.75a7d..08.d6.b6796.d83c..be35..56.5e3b..ce.d..");
  CHECK(spelled(tmap::Hdbscan{40, 5, false}) ==
        "..........................................................................................");
  CHECK(spelled(tmap::Hdbscan{40}) == std::string(90, '0'));
}

TEST_CASE("linkages give SciPy 1.18's partitions") {
  CHECK(spelled(tmap::Linkage{tmap::Link::single, 0.6}) ==
        "012012013012012012012042013012045012042012012042067011018012011013065043011012043018049011");
  CHECK(spelled(tmap::Linkage{tmap::Link::average, 1.5}) ==
        "012012013014012014012054013012056014054014014054056012017014012013056053012014053027052022");
  CHECK(spelled(tmap::Linkage{tmap::Link::complete, 2.5}) ==
        "012013014012013015013065014013062015065015015065062011014015011014062064013015064014063013");
}

TEST_CASE("a linkage is cut at its first gap, if it has one") {
  for (const auto link : {tmap::Link::single, tmap::Link::average, tmap::Link::complete})
    CHECK(spelled(tmap::Linkage{link}, column({0, 0.1, 0.3, 10, 10.2, 20})) == "000112");
  CHECK(spelled(tmap::Linkage{}, column({0, 1, 2.1, 3, 4, 5.2})) == "000000");
}

TEST_CASE("k-medoids finds the best medoids of a small set") {
  const Eigen::MatrixXd points = three_scatters().topRows(30);
  const tmap::RowMatrix distances = tmap::all_distances(euclidean_space(points));
  double least = 1e9;
  for (Index a = 0; a < 30; ++a) {
    for (Index b = 0; b < a; ++b)
      for (Index c = 0; c < b; ++c)
        least = std::min(least, distances(Indices{a, b, c}, Eigen::seq(0, 29)).colwise().minCoeff().sum());
  }
  const tmap::Labels labels = tmap::KMedoids{3}(euclidean_space(points), tmap::detail::first_indices(30));
  double cost = 0;
  for (Index cluster = 0; cluster < 3; ++cluster) {
    Indices members = tmap::detail::first_indices(30);
    std::erase_if(members, [&](Index i) { return labels[i] != cluster; });
    cost += distances(members, members).rowwise().sum().minCoeff();
  }
  CHECK(cost == doctest::Approx(least));
}

TEST_CASE("every clusterer takes cells of 0, 1 and 2 samples, and twins") {
  const auto check = [](const auto& clusterer, const Names& expected) {
    const Eigen::MatrixXd twins = Eigen::MatrixXd::Ones(5, 1);
    CHECK(Names{spelled(clusterer, column({})), spelled(clusterer, column({1})),
                spelled(clusterer, column({1, 2})), spelled(clusterer, twins)} == expected);
  };
  check(tmap::Hdbscan{2}, {"", ".", "00", "00000"});
  check(tmap::Linkage{}, {"", "0", "00", "00000"});
  check(tmap::Linkage{tmap::Link::average, 0.5}, {"", "0", "01", "00000"});
  check(tmap::KMedoids{3}, {"", "0", "01", "00000"});
  check(tmap::OneCluster{}, {"", "0", "00", "00000"});
  check_mentions(complaint([] {
                   return tmap::Linkage{}(euclidean_space(column({1, 2})), {0, 1}, {.memory_budget = 8});
                 }),
                 {"memory budget"});
}
