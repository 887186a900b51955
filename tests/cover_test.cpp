#include "support.hpp"

TEST_CASE("a grid covers every sample, the largest and a constant lens included") {
  CHECK(tmap::GridCover{2, 0}(column({0, 1, 2})) == IndexLists{{0}, {1, 2}});
  CHECK(tmap::GridCover{2, 0}(column({3, 3, 3})) == IndexLists{{0, 1, 2}});
  CHECK(tmap::GridCover{9, 2.5}(column({3, 3, 3})) == IndexLists{{0, 1, 2}});
}

TEST_CASE("a grid's cells equal a test of every sample against every box") {
  for (Index axes = 1; axes <= 4; ++axes) {
    const tmap::Lens lens = random_normals(60, axes, axes);
    constexpr Index resolution = 4;
    const double overlap = 0.4 * static_cast<double>(axes - 1);
    const Eigen::ArrayXd lowest = lens.colwise().minCoeff();
    const Eigen::ArrayXd width = (lens.colwise().maxCoeff().transpose().array() - lowest) / resolution;
    IndexLists expected;
    for (Index box = 0; box < Index{1} << (2 * axes); ++box) {
      Indices inside = tmap::detail::first_indices(lens.rows());
      for (Index axis = 0; axis < axes; ++axis) {
        const Index k = (box >> (2 * axis)) % resolution;
        const double start = lowest[axis] + (static_cast<double>(k) - overlap) * width[axis];
        const double end = k == resolution - 1 ? 1e9 : start + (1 + 2 * overlap) * width[axis];
        std::erase_if(inside, [&](Index i) { return lens(i, axis) < start || lens(i, axis) >= end; });
      }
      if (!inside.empty()) expected.push_back(inside);
    }
    CHECK(sorted(tmap::GridCover{resolution, overlap}(lens)) == sorted(expected));
  }
}

TEST_CASE("only occupied cells exist, however large the grid") {
  CHECK(tmap::GridCover{1'000'000, 0}(random_normals(10, 30, 1)).size() == 10);
  check_mentions(complaint([] { return tmap::GridCover{10, 0.75}(random_normals(100, 30, 1)); }),
                 {"fewer lens axes"});
}

TEST_CASE("each axis may have its own resolution and overlap") {
  const Eigen::MatrixXd square{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  CHECK(tmap::GridCover{.resolution = {2, 1}, .overlap = 0}(square) == IndexLists{{0, 1}, {2, 3}});
  CHECK(tmap::GridCover{.resolution = 2, .overlap = {2, 0}}(square) ==
        IndexLists{{0, 2}, {1, 3}, {0, 2}, {1, 3}});
  check_mentions(complaint([&] { return tmap::GridCover{{2, 2, 2}}(square); }),
                 {"resolution has 3 values", "2 axes"});
}

TEST_CASE("a balanced cover holds equally many samples in each cell, and keeps equal values together") {
  for (const auto& cell : tmap::BalancedCover{5, 0}(random_normals(100, 1, 1).array().exp()))
    CHECK(cell.size() == 20);
  CHECK(tmap::BalancedCover{4, 0}(column({0, 0, 0, 0, 0, 1, 2, 1e9})) ==
        IndexLists{{0, 1, 2, 3, 4}, {5}, {6, 7}});
}

TEST_CASE("a ball cover centres a ball on each sample that none holds yet") {
  CHECK(tmap::BallCover{1}(column({0, 1, 2, 3, 9})) == IndexLists{{0, 1}, {1, 2, 3}, {4}});
  CHECK(tmap::BallCover{5}(Eigen::MatrixXd{{0, 0}, {3, 4}, {4, 4}}) == IndexLists{{0, 1}, {1, 2}});
  CHECK(tmap::BallCover{}(column({3, 3})) == IndexLists{{0, 1}});
}

TEST_CASE("a grid refuses bad options by name") {
  check_mentions(complaint([] { return tmap::GridCover{0}(column({1})); }), {"resolution is 0"});
  check_mentions(complaint([] { return tmap::GridCover{2, -1}(column({1})); }), {"overlap is -1"});
}
