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

TEST_CASE("a grid refuses bad options by name") {
  check_mentions(complaint([] { return tmap::GridCover{0}(column({1})); }), {"resolution is 0"});
  check_mentions(complaint([] { return tmap::GridCover{2, -1}(column({1})); }), {"overlap is -1"});
}
