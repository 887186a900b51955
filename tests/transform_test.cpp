#include "support.hpp"

TEST_CASE("Hellinger, standardising and presence give their formulas") {
  const tmap::Table table(Eigen::MatrixXd{{9, 16, 0}, {1, 0, 0}, {5, 20, 0}});
  CHECK(largest_gap(tmap::hellinger(table).to_dense().topRows(2), Eigen::MatrixXd{{0.6, 0.8, 0}, {1, 0, 0}}) <
        1e-15);
  CHECK(largest_gap(tmap::standardize(table).to_dense().col(0), column({1, -1, 0})) < 1e-15);
  CHECK(tmap::standardize(table).to_dense().col(2).isZero(0));
  CHECK(tmap::presence(table).to_dense().col(1) == column({1, 0, 1}));
}

TEST_CASE("filters keep what reaches the threshold") {
  const tmap::Table table(Eigen::MatrixXd{{9, 1, 0}, {1, 0, 0}, {5, 0, 0}, {5, 2, 1}}, {"a", "b", "c", "d"},
                          {"x", "y", "z"});
  CHECK(tmap::filter_by_depth(table, 8).samples() == Names{"a", "d"});
  CHECK(tmap::filter_by_prevalence(table, 0.5).features() == Names{"x", "y"});
  CHECK(tmap::filter_by_prevalence(table, 0.5).to_dense() == table.to_dense().leftCols(2));
}

TEST_CASE("rarefaction is a seeded hypergeometric draw") {
  Eigen::MatrixXd counts = Eigen::RowVectorXd{{30, 0, 60, 10}}.replicate(4001, 1);
  counts.row(7) << 1, 2, 3, 4;
  const tmap::Table table(counts);
  const tmap::RowMatrix drawn = tmap::rarefy(table, 50).to_dense();
  REQUIRE(drawn.rows() == 4000);
  CHECK((drawn.rowwise().sum().array() == 50).all());
  CHECK(largest_gap(drawn.colwise().mean().transpose(), column({15, 0, 30, 5})) < 0.15);
  CHECK((drawn.col(0).array() - 15).square().mean() ==
        doctest::Approx(50 * 0.3 * 0.7 * 50 / 99).epsilon(0.08));
  CHECK(tmap::rarefy(table, 50).to_dense() == drawn);
  CHECK(tmap::rarefy(table, 50, 1).to_dense() != drawn);
  check_mentions(complaint([] { return tmap::rarefy(tmap::Table(column({2.5})), 1); }),
                 {"whole counts", "2.5"});
}

TEST_CASE("summing to a rank keeps unnamed taxa of different parents apart") {
  const tmap::Table table(Eigen::MatrixXd{{1, 2, 4, 8, 16}});
  const Names lineages{"k__A; p__B; c__X", "k__A(100);p__B(97);c__Y(80);", "k__A; p__", "k__C; p__",
                       "Unassigned"};
  const tmap::Table phyla = tmap::sum_to_rank(table, lineages, tmap::Rank::phylum);
  CHECK(phyla.features() == Names{"k__A;p__B", "k__A;p__", "k__C;p__", "Unassigned;__"});
  CHECK(phyla.to_dense() == Eigen::MatrixXd{{3, 4, 8, 16}});
  check_mentions(complaint([&] { return tmap::sum_to_rank(table, lineages, tmap::Rank::genus); }), {"genus"});

  const Names irregular{"Root; k__A; c__X; o__Y", "d__E;k__F;p__G;c__H", "A;B;C;D"};
  CHECK(
      tmap::sum_to_rank(tmap::Table(Eigen::MatrixXd{{1, 2, 3}}), irregular, tmap::Rank::class_).features() ==
      Names{"k__A;__;c__X", "d__E;k__F;p__G;c__H", "A;B;C"});
}
