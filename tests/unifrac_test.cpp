#include "support.hpp"

namespace {

tmap::Tree tree_from(const std::string& text) { return tmap::read_tree(tmap::Input{"in.nwk", text}); }

/// Tips are "0", "1", ... Neighbouring subtrees are joined at random, some by threes and some alone.
std::string random_newick(Index tips, std::uint64_t seed) {
  tmap::Random random(seed);
  const auto length = [&] { return ':' + std::to_string(0.01 + random.uniform()); };
  Names parts;
  for (Index tip = 0; tip < tips; ++tip) parts.push_back(std::to_string(tip) + length());
  while (parts.size() > 1) {
    const Index first = random.below(std::ssize(parts));
    for (Index more = random.below(3); more > 0 && first + 1 < std::ssize(parts); --more) {
      parts[first] += ',' + parts[first + 1];
      parts.erase(parts.begin() + first + 1);
    }
    parts[first] = '(' + parts[first] + ')' + length();
  }
  return parts[0];
}

std::string comb_newick(Index tips) {
  std::string text = std::string(tips - 1, '(') + "0:1";
  for (Index tip = 1; tip < tips; ++tip) text += ',' + std::to_string(tip) + ":1):1";
  return text;
}

/// The definitions, branch by branch over the whole tree.
void check_unifrac(const tmap::Tree& tree, const tmap::RowMatrix& counts) {
  Eigen::ArrayXXd below = Eigen::ArrayXXd::Zero(tree.size(), counts.rows());
  Eigen::ArrayXd lengths = Eigen::ArrayXd::Zero(tree.size());
  for (const Index tip : tree.tips())
    if (const Index feature = std::stoi(tree.name(tip)); feature < counts.cols())
      below.row(tip) = counts.col(feature).array() / counts.rowwise().sum().array();
  for (Index node = 0; node + 1 < tree.size(); ++node) {
    below.row(tree.parent(node)) += below.row(node);
    lengths[node] = tree.length(node);
  }
  const auto check = [&](const tmap::AnySpace& space,
                         const std::function<double(const Eigen::ArrayXd&, const Eigen::ArrayXd&)>& formula) {
    const auto expected = [&](Index i, Index j) { return formula(below.col(i), below.col(j)); };
    CHECK(largest_gap(all_distances(space),
                      Eigen::MatrixXd::NullaryExpr(counts.rows(), counts.rows(), expected)) < 1e-10);
    check_consistent(space);
  };
  const tmap::Table table(counts);
  check(tmap::TableSpace(table, tmap::UnweightedUnifrac{tree}), [&](const auto& p, const auto& q) {
    return ((p > 0) != (q > 0)).select(lengths, 0).sum() / (p + q > 0).select(lengths, 0).sum();
  });
  check(tmap::TableSpace(table, tmap::WeightedUnifrac{tree}),
        [&](const auto& p, const auto& q) { return (lengths * (p - q).abs()).sum(); });
  check(tmap::TableSpace(table, tmap::WeightedNormalizedUnifrac{tree}), [&](const auto& p, const auto& q) {
    return (lengths * (p - q).abs()).sum() / (lengths * (p + q)).sum();
  });
  for (const double alpha : {0.0, 0.5, 1.0}) {
    check(tmap::TableSpace(table, tmap::GeneralizedUnifrac{tree, alpha}), [&](const auto& p, const auto& q) {
      const Eigen::ArrayXd weights = (p + q > 0).select(lengths * (p + q).pow(alpha), 0);
      return (weights * (p - q).abs() / (p + q).max(1e-300)).sum() / weights.sum();
    });
  }
}

}  // namespace

TEST_CASE("UniFrac equals its definition on bushy trees and on combs") {
  for (int trial = 0; trial < 4; ++trial)
    check_unifrac(tree_from(random_newick(60, trial)),
                  random_abundances(20, 45, trial % 2 == 0 ? 0.1 : 0.8, trial));
  check_unifrac(tree_from(comb_newick(300)), random_abundances(120, 300, 0.004, 1));
}

TEST_CASE("a comb of 100,000 tips needs neither a deep stack nor memory for samples x tips") {
  constexpr Index tips = 100'000;
  tmap::SparseMatrix one_tip_each(tips, tips);  // A row over the branches for each would take 60 GB.
  one_tip_each.setIdentity();
  const tmap::TableSpace space(tmap::Table::view(one_tip_each),
                               tmap::WeightedUnifrac{tree_from(comb_newick(tips))});
  CHECK(tmap::distance(space, 0, 1) == 2);
  CHECK(tmap::distance(space, 0, tips - 1) == tips);
}

TEST_CASE("UniFrac names what it cannot use") {
  const auto with = [](const std::string& newick) {
    return complaint([&] {
      return tmap::TableSpace(tmap::Table(Eigen::MatrixXd{{1, 2, 0}}, {}, {"a", "b", "unused"}),
                              tmap::UnweightedUnifrac{tree_from(newick)});
    });
  };
  CHECK(with("(a:1,b:1);") == "nothing was thrown");
  check_mentions(with("(a:1,c:1)b;"), {"no tip", "'b'"});
  check_mentions(with("(a:1,b:1,a:1);"), {"more than one", "'a'"});
  check_mentions(with("(a:1,b:-1);"), {"-1"});
  check_mentions(with("(a,b);"), {"branch lengths"});
}

TEST_CASE("Newick reads with quotes, comments and any spacing") {
  const tmap::Tree tree =
      tree_from("\xEF\xBB\xBF[&R] (\r\n 'it''s (x)' : 1e-1[note] ,(a_b,):2 )0.95:7;\n(another);");
  CHECK(tree.tips() == Indices{0, 1, 2});
  CHECK(Names{tree.name(0), tree.name(1), tree.name(2), tree.name(4)} ==
        Names{"it's (x)", "a_b", "", "0.95"});
  CHECK(Indices{tree.parent(0), tree.parent(1), tree.parent(3)} == Indices{4, 3, 4});
  CHECK(column({tree.length(0), tree.length(1), tree.length(3)}) == column({0.1, 0, 2}));
}

TEST_CASE("a bad tree gives the file, the place and the cure") {
  const auto error = [](const std::string& text) {
    return complaint<tmap::FileError>([&] { return tree_from(text); });
  };
  check_mentions(error(" \n"), {"in.nwk", "empty"});
  check_mentions(error("#NEXUS"), {"Newick"});
  check_mentions(error("(a:1,\n(b:1,c"), {"line 2", "cut off"});
  check_mentions(error("(a b,c);"), {"character 4", "quotes"});
  check_mentions(error("(a,b));"), {"brackets"});
  check_mentions(error("(a:x,b);"), {"'x'"});

  tmap::Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = random_newick(5, trial);
    text[random.below(std::ssize(text))] = std::string_view("()[]':;, a")[random.below(10)];
    refused += error(text) == "nothing was thrown" ? 0 : 1;
  }
  CHECK(refused > 0);
  CHECK(refused < 5000);
}
