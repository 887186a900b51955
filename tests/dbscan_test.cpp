#include "support.hpp"

namespace {

/// The textbook algorithm: grow a cluster from each core that has none yet.
tmap::Labels textbook_dbscan(const tmap::RowMatrix& distances, double eps, Index min_samples) {
  const auto is_core = [&](Index i) { return (distances.row(i).array() <= eps).count() >= min_samples; };
  tmap::Labels labels(distances.rows(), tmap::noise);
  for (Index seed = 0, cluster = 0; seed < distances.rows(); ++seed) {
    if (labels[seed] != tmap::noise || !is_core(seed)) continue;
    labels[seed] = cluster;
    for (Indices waiting{seed}; !waiting.empty();) {
      const Index core = waiting.back();
      waiting.pop_back();
      for (Index other = 0; other < distances.rows(); ++other) {
        if (distances(core, other) > eps || labels[other] != tmap::noise) continue;
        labels[other] = cluster;
        if (is_core(other)) waiting.push_back(other);
      }
    }
    ++cluster;
  }
  return labels;
}

}  // namespace

TEST_CASE("DBSCAN equals the textbook algorithm, border samples included") {
  for (int trial = 0; trial < 40; ++trial) {
    const tmap::AnySpace space = euclidean_space(random_normals(300, 2, trial));
    Indices cell = tmap::detail::first_indices(300);
    tmap::Random(trial).shuffle(cell);
    cell.resize(20 + 7 * Index{trial});
    const double eps = 0.15 + 0.05 * (trial % 5);
    const Index min_samples = 1 + trial % 6;
    CHECK(tmap::Dbscan{eps, min_samples}(space, cell) ==
          textbook_dbscan(tmap::distances(space, cell, cell), eps, min_samples));
  }
}

TEST_CASE("a percentile eps comes from the whole space, and a pair at exactly eps are neighbours") {
  const tmap::AnySpace space = euclidean_space(column({0, 0.1, 1, 1.3}));
  const tmap::Dbscan prepared = tmap::Dbscan{tmap::Percentile{95}, 2}.prepare(space);
  CHECK(prepared.eps.distance() == tmap::distance(space, 2, 3));
  CHECK(prepared(space, Indices{2, 3}) == tmap::Labels{0, 0});
  CHECK(tmap::Dbscan{tmap::Percentile{10}, 2}(space, Indices{2, 3}) ==
        tmap::Labels{tmap::noise, tmap::noise});
}

TEST_CASE("DBSCAN takes cells of 0, 1 and 2 samples") {
  const tmap::AnySpace space = euclidean_space(column({0, 1}));
  const tmap::Dbscan dbscan{.eps = 5, .min_samples = 1};
  CHECK(dbscan(space, Indices{}).empty());
  CHECK(dbscan(space, Indices{1}) == tmap::Labels{0});
  CHECK(dbscan(space, Indices{0, 1}) == tmap::Labels{0, 0});
  check_mentions(complaint([&] { return tmap::Dbscan{-1}(space, Indices{0}); }), {"eps is -1"});
  check_mentions(complaint([&] { return tmap::Dbscan{1, 0}(space, Indices{0}); }), {"min_samples is 0"});
}
