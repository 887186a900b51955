#include <numbers>

#include "support.hpp"

namespace {

Eigen::MatrixXd gower_of(const tmap::AnySpace& space) {
  Eigen::MatrixXd gower = -0.5 * all_distances(space).array().square();
  gower.colwise() -= Eigen::VectorXd(gower.rowwise().mean());
  gower.rowwise() -= Eigen::RowVectorXd(gower.colwise().mean());
  return gower;
}

void check_against_full_solver(const tmap::AnySpace& space, Index components) {
  const Eigen::MatrixXd gower = gower_of(space);
  const auto [lens, eigenvalues, trace] = tmap::principal_coordinates(space, components);
  const Eigen::VectorXd all = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(gower).eigenvalues().reverse();
  CHECK(largest_gap(eigenvalues, all.head(components)) < 1e-10 * all[0]);
  CHECK(trace == doctest::Approx(gower.trace()));
  CHECK(largest_gap(lens.explained_variance, all.head(components) / gower.trace()) < 1e-10);
  CHECK(largest_gap(gower.lazyProduct(lens), lens * eigenvalues.asDiagonal()) < 1e-9 * all[0]);
  CHECK(largest_gap(lens.transpose().lazyProduct(lens), eigenvalues.asDiagonal()) < 1e-9 * all[0]);
}

}  // namespace

TEST_CASE("PCoA of a 4-cycle finds both equal eigenvalues") {
  const tmap::DistanceMatrix cycle(tmap::RowMatrix{{0, 1, 2, 1}, {1, 0, 1, 2}, {2, 1, 0, 1}, {1, 2, 1, 0}});
  const auto all = tmap::principal_coordinates(cycle, 4);
  CHECK(largest_gap(all.eigenvalues, column({2, 2, 0, -1})) < 1e-12);
  CHECK(all.lens.rightCols(2).isZero(0));
  CHECK(tmap::Pcoa{1}(cycle).explained_variance[0] == doctest::Approx(2.0 / 3));
  check_against_full_solver(cycle, 2);
}

TEST_CASE("PCoA agrees with a full eigendecomposition") {
  check_against_full_solver(
      tmap::TableSpace(tmap::Table(random_abundances(290, 40, 0.2, 1)), tmap::BrayCurtis{}), 2);
  SUBCASE("with many axes") { check_against_full_solver(euclidean_space(random_normals(150, 30, 2)), 11); }
  SUBCASE("with a flat spectrum, which needs restarts") {
    check_against_full_solver(euclidean_space(random_normals(260, 900, 3)), 2);
  }
  SUBCASE("with repeated eigenvalues") {
    const Eigen::ArrayXd angles = Eigen::ArrayXd::LinSpaced(200, 0, 2 * std::numbers::pi * 199 / 200);
    Eigen::MatrixXd circle(200, 2);
    circle << angles.cos(), angles.sin();
    check_against_full_solver(euclidean_space(circle), 2);
    check_against_full_solver(euclidean_space(Eigen::MatrixXd::Identity(90, 90)), 6);
  }
}

TEST_CASE("PCoA gives zeros on axes that the data lack") {
  CHECK(largest_gap(tmap::Pcoa{}(euclidean_space(column({0, 1, 5}))),
                    Eigen::MatrixXd{{-2, 0}, {-1, 0}, {3, 0}}) < 1e-12);
  CHECK(tmap::Pcoa{}(euclidean_space(column({7, 7, 7}))).isZero(0));
  CHECK(tmap::Pcoa{}(euclidean_space(column({7}))) == Eigen::MatrixXd::Zero(1, 2));
}

TEST_CASE("PCoA has the same bits whatever the threads, memory and instruction set") {
  const tmap::TableSpace space(tmap::Table(random_abundances(400, 30, 0.3, 4)), tmap::BrayCurtis{});
  const tmap::Lens expected = tmap::Pcoa{}(space, {.threads = 1});
  with_each_instruction_set([&] { CHECK(tmap::Pcoa{}(space, {.threads = 5}) == expected); });
  CHECK(tmap::Pcoa{}(space, {.memory_budget = 0}) == expected);
  CHECK(tmap::Pcoa{}(space, {.memory_budget = 500'000}) == expected);
}
