#include "support.hpp"

TEST_CASE("a table's layout follows its filling, not its source") {
  for (const double filled : {0.1, 0.9}) {
    const tmap::RowMatrix values = random_abundances(20, 30, filled, 1);
    const tmap::SparseMatrix sparse = values.sparseView();
    const Eigen::SparseMatrix<double> by_column = sparse;
    for (const tmap::Table& table :
         {tmap::Table(values), tmap::Table(Eigen::MatrixXd(values)), tmap::Table(by_column),
          tmap::Table::view(values), tmap::Table::view(sparse)}) {
      CHECK(table.is_dense() == (filled > 0.5));
      CHECK(table.to_dense() == values);
      CHECK(table(3, 7) == values(3, 7));
      CHECK(tmap::transpose(table).to_dense() == values.transpose());
    }
  }
}

TEST_CASE("a view does not copy") {
  const tmap::RowMatrix dense = random_abundances(5, 4, 1, 1);
  CHECK(tmap::Table::view(dense).cells(0).values.data() == dense.data());
  tmap::SparseMatrix sparse(3, 100);
  sparse.insert(0, 4) = 2;
  sparse.insert(2, 9) = 3;  // Left uncompressed.
  const auto table = tmap::Table::view(sparse);
  CHECK(table.cells(0).values.data() == sparse.valuePtr());
  CHECK(table.to_dense() == sparse.toDense());
}

TEST_CASE("a table refuses what it cannot hold, by name") {
  check_mentions(complaint([] { return tmap::Table(column({1, tmap::missing}), {"a", "b"}, {"x"}); }),
                 {"'b'", "'x'", "finite"});
  check_mentions(complaint([] { return tmap::Table(column({1, 2}), {"a", "a"}); }), {"'a'", "twice"});
  check_mentions(complaint([] { return tmap::Table(column({1, 2}), {"a"}); }), {"1 name", "2 samples"});
}

TEST_CASE("relative abundances sum to 1, and name the samples that have none") {
  CHECK(tmap::relative_abundance(tmap::Table(Eigen::MatrixXd{{1, 3}, {0, 2}})).to_dense() ==
        Eigen::MatrixXd{{0.25, 0.75}, {0, 1}});
  const auto relative = [](const Eigen::MatrixXd& values) {
    return complaint([&] { return tmap::relative_abundance(tmap::Table(values, {"a", "b"}, {"x", "y"})); });
  };
  check_mentions(relative(Eigen::MatrixXd{{1, 3}, {0, 0}}), {"empty", "'b'"});
  check_mentions(relative(Eigen::MatrixXd{{1, -3}, {1, 1}}), {"'a'", "-3", "'y'"});
}

TEST_CASE("mirror distances may differ by rounding and no more") {
  const auto with_mirror = [](double mirror) {
    return tmap::DistanceMatrix(tmap::RowMatrix{{0, 2.2}, {mirror, 0}}, {"a", "b"});
  };
  const auto accepted = with_mirror(2.2000000001);
  CHECK(tmap::distance(accepted, 0, 1) == tmap::distance(accepted, 1, 0));
  check_mentions(complaint([&] { return with_mirror(3); }), {"'a'", "'b'", "2.2", "3", "symmetric"});
  check_mentions(complaint([&] { return with_mirror(tmap::missing); }), {"'a'", "'b'", "finite"});
  check_mentions(complaint([] { return tmap::DistanceMatrix(tmap::RowMatrix{{1, 2}, {2, 0}}); }),
                 {"must be 0"});
  check_mentions(complaint([] { return tmap::DistanceMatrix(tmap::RowMatrix{{0, -2}, {-2, 0}}); }),
                 {"negative"});
}

TEST_CASE("variables keep their names apart") {
  tmap::Variables variables(Names{"a", "b"});
  variables.add("age", column({30, tmap::missing}));
  variables.append(tmap::Variables(tmap::Table(column({0, 2}), {"a", "b"}, {"age"})));
  CHECK(variables.values(variables.index_of("age (table)")) == column({0, 2}));
  CHECK(variables.source(1) == tmap::Source::table);
  check_mentions(complaint([&] { variables.add("bmi", column({1})); }), {"'bmi'", "1 value", "2 samples"});
  check_mentions(complaint([&] { variables.append(tmap::Variables(Names{"b", "a"})); }), {"same order"});
}
