#include <tmap/core/pack_math.hpp>

#include "support.hpp"

namespace {

/// A table that is easy to make again in NumPy. About `tenths` of it are filled.
tmap::RowMatrix patterned_table(Index tenths, double sign) {
  return tmap::RowMatrix::NullaryExpr(40, 13, [=](Index i, Index j) {
    const Index hash = (i * i * 7 + j * j * 11 + i * j * 5 + i + 3 * j) % 101;
    if (hash % 10 >= tenths && j != i % 13) return 0.0;
    return (static_cast<double>(1 + hash % 7) + static_cast<double>(hash % 3) * 0.25) *
           (hash % 4 == 0 ? sign : 1);
  });
}

/// `expected` are weighted sums of SciPy 1.18's `pdist`: on a sparse and a dense table, then on both with
/// signs.
void check_digests(const std::function<tmap::AnySpace(const tmap::Table&)>& space_of,
                   const std::vector<double>& expected) {
  for (std::size_t kind = 0; kind < expected.size(); ++kind) {
    const tmap::Table table(patterned_table(kind % 2 == 0 ? 2 : 8, kind < 2 ? 1 : -1));
    REQUIRE(table.is_dense() == (kind % 2 == 1));
    const tmap::AnySpace space = space_of(table);
    const tmap::RowMatrix all = tmap::all_distances(space);
    double digest = 0;
    for (Index i = 0, pair = 0; i < all.rows(); ++i)
      for (Index j = i + 1; j < all.rows(); ++j) digest += all(i, j) * static_cast<double>(1 + pair++ % 7);
    CHECK(std::abs(digest / expected[kind] - 1) < 1e-12);
    check_consistent(space);
  }
}

template <class Metric>
void check_against_scipy(Metric metric, const std::vector<double>& expected) {
  INFO(std::string(Metric::name));
  check_digests([&](const tmap::Table& table) { return tmap::TableSpace(table, metric); }, expected);
}

template <class Metric>
tmap::RowMatrix distances_under(const Metric& metric, const Eigen::MatrixXd& values) {
  return tmap::all_distances(tmap::TableSpace(tmap::Table(values), metric));
}

}  // namespace

TEST_CASE("metrics give SciPy's values on sparse and dense tables") {
  check_against_scipy(tmap::BrayCurtis{}, {2606.1716762119, 1335.5970089518});
  check_against_scipy(tmap::Canberra{}, {16416.236730189, 20972.188547919, 17234.237871694, 27921.255803112});
  check_against_scipy(tmap::Chebyshev{}, {20881, 20316.5, 23941, 33778.5});
  check_against_scipy(tmap::Cityblock{}, {75766.25, 116265.75, 83587.75, 178502.25});
  check_against_scipy(tmap::Correlation{},
                      {3164.0200772237, 3131.9174681287, 3121.2448567022, 3096.1183581502});
  check_against_scipy(tmap::Cosine{}, {2491.8344587035, 1085.706291663, 3055.1015158841, 2674.4459546072});
  check_against_scipy(tmap::Euclidean{},
                      {34068.833858912, 39229.345094981, 37803.726310317, 60992.941916761});
  check_against_scipy(tmap::Hamming{}, {1394.8461538462, 2877.6153846154, 1397.3846153846, 2914.9230769231});
  check_against_scipy(tmap::JensenShannon{}, {2271.3403466876, 1361.4011656599});
  check_against_scipy(tmap::Mahalanobis{},
                      {15652.745739627, 15679.704964149, 15534.458466856, 15613.639177392});
  check_against_scipy(tmap::StandardizedEuclidean{},
                      {15537.159978711, 15649.110516936, 15404.537129133, 15621.719350731});
  check_against_scipy(tmap::SquaredEuclidean{}, {392859.4375, 507237.4375, 487149.1875, 1229946.1875});
  check_against_scipy(tmap::Dice{}, {2422.1803751804, 705.31958751311, 2422.1803751804, 705.31958751311});
  check_against_scipy(tmap::Jaccard{}, {2660.7297619048, 1119.105011655, 2660.7297619048, 1119.105011655});
  check_against_scipy(tmap::RogersTanimoto{},
                      {1696.2289040046, 1553.3157728808, 1696.2289040046, 1553.3157728808});
  check_against_scipy(tmap::RussellRao{},
                      {2914.7692307692, 1210.5384615385, 2914.7692307692, 1210.5384615385});
  check_against_scipy(tmap::SokalSneath{},
                      {2839.0767869987, 1605.405385633, 2839.0767869987, 1605.405385633});
  check_against_scipy(tmap::Yule{}, {3867.6022886798, 3892.4044491247, 3867.6022886798, 3892.4044491247});
  check_against_scipy(tmap::Minkowski{3},
                      {27111.467680944, 28781.140323356, 30280.520740824, 45358.344777442});
  check_against_scipy(tmap::Minkowski{1.5},
                      {43879.317771886, 55352.951295688, 48537.379017142, 85472.916869315});
}

TEST_CASE("the vector logarithm and exponential match the standard library's") {
  using Single = tmap::simd::Doubles<1, 8>;
  tmap::Random random(1);
  double worst = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const double power = random.normal() * (trial % 2 == 0 ? 1 : 150);
    const double x = std::exp(power);
    std::array<double, 2> found{};
    exp(Single::all(power)).store(found.data());
    log(Single::all(x)).store(&found[1]);
    worst = std::max({worst, std::abs(found[0] / x - 1), std::abs(found[1] / std::log(x) - 1)});
  }
  CHECK(worst < 1e-15);
}

TEST_CASE("Aitchison is Euclidean on centred log-ratios") {
  for (const Index tenths : {2, 8}) {
    const tmap::RowMatrix counts = patterned_table(tenths, 1);
    tmap::RowMatrix ratios = (counts.array() + 1).log();
    ratios.colwise() -= Eigen::VectorXd(ratios.rowwise().mean());
    CHECK(largest_gap(tmap::centred_log_ratio(tmap::Table(counts)).to_dense(), ratios) < 1e-14);
    CHECK(largest_gap(distances_under(tmap::Aitchison{}, counts),
                      distances_under(tmap::Euclidean{}, ratios)) < 1e-12);
    CHECK(largest_gap(distances_under(tmap::Aitchison{0.5}, counts / 2),
                      distances_under(tmap::Euclidean{}, ratios)) < 1e-12);
  }
}

TEST_CASE("constant and dependent features add nothing, and large means take no digits") {
  const Eigen::MatrixXd values = random_normals(30, 4, 1);
  Eigen::MatrixXd padded(30, 6);
  padded << values, Eigen::VectorXd::Constant(30, 0.1), values.rowwise().sum();
  CHECK(largest_gap(distances_under(tmap::Mahalanobis{}, padded),
                    distances_under(tmap::Mahalanobis{}, values)) < 1e-12);
  CHECK(largest_gap(distances_under(tmap::StandardizedEuclidean{}, padded.leftCols(5)),
                    distances_under(tmap::StandardizedEuclidean{}, values)) < 1e-12);
  CHECK(largest_gap(distances_under(tmap::Correlation{}, values.array() + 1e5),
                    distances_under(tmap::Correlation{}, values)) < 1e-9);
  check_mentions(complaint([&] { return distances_under(tmap::Mahalanobis{}, values.transpose()); }),
                 {"more samples than features"});
}

TEST_CASE("each metric has its stated answer for empty samples") {
  const Eigen::MatrixXd values{{0, 0, 0}, {0, 0, 0}, {1, 2, 0}};
  const auto to_empty_and_full = [&](auto metric) {
    return Eigen::MatrixXd(distances_under(metric, values).col(0).tail(2));
  };
  CHECK(to_empty_and_full(tmap::Jaccard{}) == column({0, 1}));
  CHECK(to_empty_and_full(tmap::Dice{}) == column({0, 1}));
  CHECK(to_empty_and_full(tmap::SokalSneath{}) == column({0, 1}));
  CHECK(to_empty_and_full(tmap::Yule{}) == column({0, 0}));
  CHECK(to_empty_and_full(tmap::RussellRao{}) == column({1, 1}));
  CHECK(to_empty_and_full(tmap::Canberra{}) == column({0, 2}));
  check_mentions(complaint([&] { return to_empty_and_full(tmap::Cosine{}); }), {"'0', '1'"});
  check_mentions(complaint([&] { return to_empty_and_full(tmap::Correlation{}); }), {"'0', '1'"});
  check_mentions(complaint([&] { return to_empty_and_full(tmap::JensenShannon{}); }), {"'0', '1'"});
}
