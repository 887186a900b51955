#include "support.hpp"

namespace {

const auto plain_euclidean = [](auto a, auto b) { return std::sqrt((a - b).square().sum()); };
const auto plain_bray_curtis = [](auto a, auto b) { return (a - b).abs().sum() / (a + b).sum(); };

template <class Metric, class Formula>
void check_metric(const tmap::RowMatrix& values, Metric metric, Formula formula) {
  const tmap::TableSpace space(tmap::Table(values), metric);
  const tmap::RowMatrix found = all_distances(space);
  double worst = 0;
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const double expected = formula(values.row(i).array(), values.row(j).array());
      const double direct =
          metric(tmap::Row(&values(i, 0), values.cols()), tmap::Row(&values(j, 0), values.cols()));
      for (const double value : {found(i, j), direct})
        worst = std::max(worst, std::abs(value - expected) / (expected + 1e-300));
    }
  }
  CHECK(worst < 1e-10);
  check_consistent(space);
}

}  // namespace

TEST_CASE("metrics equal their formulas on sparse and dense tables, near twins included") {
  for (const double filled : {0.05, 0.3, 1.0}) {
    tmap::RowMatrix values = random_abundances(75, 37, filled, 2);
    values.row(5) = values.row(4);
    values.row(7) = values.row(6) * (1 + 1e-9);
    check_metric(values, tmap::BrayCurtis{}, plain_bray_curtis);
    check_metric(values, tmap::Euclidean{}, plain_euclidean);
    check_metric(values, plain_bray_curtis, plain_bray_curtis);
  }
  check_metric(random_normals(40, 3, 1).array() + 1e8, tmap::Euclidean{}, plain_euclidean);
}

TEST_CASE("Bray-Curtis names empty samples, and never gives NaN") {
  const tmap::Table table(Eigen::MatrixXd{{0, 0}, {0, 0}, {1, 2}}, {"first", "second", "third"});
  check_mentions(complaint([&] { return tmap::TableSpace(table, tmap::BrayCurtis{}); }),
                 {"empty", "'first', 'second'"});
  check_mentions(complaint([] { return tmap::BrayCurtis{}(column({0, 0}), column({0, 0})); }), {"empty"});
}

TEST_CASE("values too large to measure are refused") {
  check_mentions(complaint([] { return euclidean_space(column({1, 1e200})); }), {"'1'", "too large"});
}

TEST_CASE("nearest distances equal a plain search") {
  const tmap::AnySpace space = euclidean_space(random_normals(300, 4, 5));
  tmap::RowMatrix all = all_distances(space);
  all.diagonal().setConstant(1e9);
  CHECK(column(tmap::nearest_distances(space, {.threads = 3})) == all.rowwise().minCoeff());
}

TEST_CASE("index arithmetic does not overflow 32 bits") {
  for (const Index n : {46'341, 65'537, 92'683}) {
    const tmap::detail::Tiling tiling{n};
    const Index last = tiling.strips() - 1;
    CHECK(tmap::detail::Tiling::start(last) + tiling.length(last) == n);
    CHECK(tmap::detail::Tiling::offset(last, last + 1) >= n * (n + 1) / 2);

    IndexLists path(n);
    for (Index i = 0; i + 1 < n; ++i) path[i] = {i + 1};
    CHECK(tmap::detail::GrowingBalls(path).connected_pairs() == n * (n - 1) / 2);

    tmap::SparseMatrix identity(n, n);
    identity.setIdentity();
    const tmap::TableSpace space(tmap::Table::view(identity), tmap::BrayCurtis{});
    const Indices ends{0, n - 2, n - 1};
    CHECK(tmap::distances(space, ends, ends) == tmap::RowMatrix{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}});
  }
}
