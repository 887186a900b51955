#include <atomic>
#include <limits>
#include <utility>

#include <tmap/filter/tsne.hpp>
#include <tmap/filter/umap.hpp>
#include <tmap/space/all_pairs.hpp>
#include <tmap/space/k_nearest.hpp>

#include "support.hpp"

namespace {

Indices others_by_distance(const tmap::RowMatrix& distances, Index sample) {
  Indices others = tmap::detail::first_indices(distances.rows());
  std::erase(others, sample);
  std::ranges::sort(others, {}, [&](Index other) { return std::pair(distances(sample, other), other); });
  return others;
}

/// 1 if each sample's 10 nearest in the lens are its 10 nearest in the space, and about 0.5 by chance.
double lens_trustworthiness(const tmap::AnySpace& space, const tmap::Lens& lens) {
  constexpr Index k = 10;
  const Index n = space.size();
  const tmap::RowMatrix distances = tmap::all_distances(space);
  const tmap::NearestNeighbours seen = tmap::k_nearest(euclidean_space(lens), k);
  Index excess = 0;
  for (Index i = 0; i < n; ++i) {
    const Indices others = others_by_distance(distances, i);
    for (const Index j : seen.ids.row(i))
      excess += std::max<Index>(0, std::ranges::find(others, j) - others.begin() + 1 - k);
  }
  return 1 - 2 * static_cast<double>(excess) / static_cast<double>(n * k * (2 * n - 3 * k - 1));
}

/// Sample i is in blob i % 5.
tmap::AnySpace five_blobs(Index size, double unit = 1) {
  Eigen::MatrixXd points = random_normals(size, 5, 1);
  for (Index i = 0; i < size; ++i) points(i, i % 5) += 12;
  return euclidean_space(unit * points);
}

/// Calls `action` with each embedding, cut short to be quick.
template <class Action>
void with_each_embedding(Action action) {
  action(tmap::Tsne{.iterations = 60});
  action(tmap::Umap{.epochs = 30});
}

/// A space that breaks its contract: samples 0 and 1 are `value` apart.
struct SpaceWithOddPair {
  double value;

  [[nodiscard]] static Index size() { return 4; }
  void fill(tmap::Ids rows, tmap::Ids columns, tmap::Tile tile) const {
    for (Index r = 0; r < tile.rows(); ++r) {
      for (Index c = 0; c < tile.cols(); ++c)
        tile(r, c) = rows[r] + columns[c] == 1 ? value : static_cast<double>(rows[r] != columns[c]);
    }
  }
};

}  // namespace

TEST_CASE("k_nearest agrees with a plain search, ties included") {
  const tmap::AnySpace space = euclidean_space((2 * random_normals(270, 2, 1)).array().round());
  const tmap::RowMatrix distances = tmap::all_distances(space);
  for (const Index k : {0, 1, 7, 1000}) {
    const tmap::NearestNeighbours nearest = tmap::k_nearest(space, k, {.threads = 3});
    REQUIRE(nearest.ids.rows() == 270);
    REQUIRE(nearest.ids.cols() == std::min<Index>(k, 269));
    Index wrong = 0;
    for (Index i = 0; i < space.size(); ++i) {
      const Indices others = others_by_distance(distances, i);
      for (Index j = 0; j < nearest.ids.cols(); ++j)
        if (nearest.ids(i, j) != others[j] || nearest.distances(i, j) != distances(i, others[j])) ++wrong;
    }
    CHECK(wrong == 0);
  }
  CHECK(tmap::k_nearest(euclidean_space(column({7})), 3).ids.cols() == 0);
  check_mentions(complaint([&] { return tmap::k_nearest(space, -1); }), {"neighbours is -1"});
  check_mentions(complaint([] { return tmap::k_nearest(SpaceWithOddPair{tmap::missing}, 2); }), {"nan"});
}

TEST_CASE("Affinities have the breadth that was asked for") {
  tmap::RowMatrix gaps = random_abundances(11, 30, 1, 2);
  gaps.col(0).setZero();
  for (Index j = 1; j < gaps.cols(); ++j) gaps.col(j) += gaps.col(j - 1);
  const tmap::RowMatrix gaussian = tmap::detail::affinities(gaps, tmap::detail::Breadth::perplexity, 10, {});
  const tmap::RowMatrix fuzzy = tmap::detail::affinities(gaps, tmap::detail::Breadth::membership, 16, {});
  for (Index i = 0; i < gaps.rows(); ++i) {
    const Eigen::ArrayXd shares = gaussian.row(i) / gaussian.row(i).sum();
    CHECK(std::exp(-(shares * shares.log()).sum()) == doctest::Approx(10).epsilon(1e-3));
    CHECK(fuzzy.row(i).sum() == doctest::Approx(4).epsilon(1e-3));
  }
}

TEST_CASE("The tree's repulsion is close to the sum over all pairs, even with stale groups") {
  const tmap::detail::Positions layout = 10 * random_normals(500, 3, 3).cast<float>();
  tmap::detail::RepulsionTree tree(layout.rows());
  tree.regroup(layout + 2 * random_normals(500, 3, 4).cast<float>().array());
  tree.follow(layout);
  tmap::detail::Positions forces(layout.rows(), 3);
  double total = 0;
  for (Index leaf = 0; leaf < tree.leaves(); ++leaf) total += tree.repel(leaf, forces);

  tmap::detail::Positions exact = tmap::detail::Positions::Zero(layout.rows(), 3);
  double exact_total = 0;
  for (Index i = 0; i < layout.rows(); ++i) {
    for (Index j = 0; j < layout.rows(); ++j) {
      const float nearness = 1 / (1 + (layout.row(i) - layout.row(j)).square().sum());
      exact.row(i) += nearness * nearness * (layout.row(i) - layout.row(j));
      if (i != j) exact_total += nearness;
    }
  }
  CHECK(total == doctest::Approx(exact_total).epsilon(0.01));
  CHECK((forces - exact).abs().sum() < 0.01F * exact.abs().sum());
}

TEST_CASE("UMAP's curve has the published coefficients") {
  const auto curve = tmap::detail::UmapCurve::fit(0.1);
  CHECK(curve.a == doctest::Approx(1.577).epsilon(1e-3));
  CHECK(curve.b == doctest::Approx(0.895).epsilon(1e-3));
}

TEST_CASE("Embeddings keep blobs apart and neighbours together") {
  const auto check = [](const auto& filter, double unit, double least_trustworthiness) {
    const tmap::AnySpace space = five_blobs(200, unit);
    const tmap::Lens lens = tmap::apply_filter(filter, space);
    REQUIRE(lens.cols() == filter.components);
    const tmap::NearestNeighbours nearest = tmap::k_nearest(euclidean_space(lens), 1);
    Index strays = 0;
    for (Index i = 0; i < space.size(); ++i)
      if (nearest.ids(i, 0) % 5 != i % 5) ++strays;
    CHECK(strays <= (filter.components == 1 ? 10 : 0));
    CHECK(lens_trustworthiness(space, lens) > least_trustworthiness);
  };
  check(tmap::Tsne{.components = 1}, 1e30, 0.93);
  check(tmap::Tsne{}, 1, 0.97);
  check(tmap::Tsne{.components = 3}, 1e-30, 0.98);
  check(tmap::Umap{.components = 1}, 1e30, 0.93);
  check(tmap::Umap{}, 1, 0.97);
  check(tmap::Umap{.components = 3}, 1e-30, 0.98);
}

TEST_CASE("Embeddings have the same bits whatever the threads and instruction set") {
  const tmap::TableSpace space(tmap::Table(random_abundances(530, 30, 0.3, 4)), tmap::BrayCurtis{});
  with_each_embedding([&](auto filter) {
    const tmap::Lens expected = filter(space, {.threads = 1});
    with_each_instruction_set([&] { CHECK(filter(space, {.threads = 3}) == expected); });
    filter.seed = 1;
    CHECK(filter(space) != expected);
  });
}

TEST_CASE("Embeddings of tiny and degenerate spaces are finite") {
  const std::vector<std::vector<double>> lines{
      {7}, {0, 1}, {7, 7}, {0, 1, 5}, {0, 1, 2, 10, 11, 12}, {0, 0, 0, 1, 1, 1}, std::vector<double>(40, 7)};
  for (const auto& line : lines) {
    const tmap::AnySpace space = euclidean_space(column(line));
    for (const Index components : {1, 2, 3}) {
      CHECK_NOTHROW(tmap::apply_filter(tmap::Tsne{.components = components}, space));
      CHECK_NOTHROW(tmap::apply_filter(tmap::Umap{.components = components}, space));
    }
  }
}

TEST_CASE("Embeddings report rising progress under one name, and can be cancelled") {
  const tmap::AnySpace space = five_blobs(150);
  with_each_embedding([&](const auto& filter) {
    Names stages;
    std::vector<double> shares;
    filter(space, {.progress = [&](std::string_view stage, double done) {
             stages.emplace_back(stage);
             shares.push_back(done);
           }});
    CHECK(std::ranges::count(stages, stages.front()) == std::ssize(stages));
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);

    std::atomic<bool> cancel = false;
    const auto cancel_halfway = [&](std::string_view /*stage*/, double done) { cancel = done > 0.5; };
    CHECK_THROWS_AS(filter(space, {.progress = cancel_halfway, .cancel = &cancel}), tmap::Cancelled);
  });
}

TEST_CASE("Embeddings refuse bad options and distances") {
  const tmap::AnySpace space = five_blobs(10);
  const auto refusal = [&](const auto& filter) {
    return complaint<tmap::InvalidArgument>([&] { return filter(space); });
  };
  check_mentions(refusal(tmap::Tsne{.components = 4}), {"components is 4", "1, 2 or 3"});
  check_mentions(refusal(tmap::Tsne{.perplexity = 0.5}), {"perplexity is 0.5"});
  check_mentions(refusal(tmap::Tsne{.perplexity = tmap::missing}), {"perplexity is nan"});
  check_mentions(refusal(tmap::Tsne{.iterations = 0}), {"iterations is 0"});
  check_mentions(refusal(tmap::Umap{.components = 0}), {"components is 0"});
  check_mentions(refusal(tmap::Umap{.neighbours = 1}), {"neighbours is 1"});
  check_mentions(refusal(tmap::Umap{.min_distance = 1.5}), {"min_distance is 1.5"});
  check_mentions(refusal(tmap::Umap{.epochs = -1}), {"epochs is -1"});
  with_each_embedding([](const auto& filter) {
    for (const double value : {tmap::missing, std::numeric_limits<double>::infinity(), 1e200})
      CHECK_THROWS_AS(filter(SpaceWithOddPair{value}), tmap::Error);
  });
}
