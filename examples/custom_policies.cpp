// All five policies, written by hand. The data is a ring, so the network is one loop.

#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <numbers>
#include <numeric>
#include <vector>

#include <tmap/tmap.hpp>

namespace {

// Metric: the largest difference in any feature.
const auto chebyshev = [](tmap::Row a, tmap::Row b) { return (a - b).abs().maxCoeff(); };

// Filter: the first feature. A filter that asks only for distances would work on any space.
const auto first_feature = [](const tmap::Space auto& space) -> tmap::Lens {
  return space.table().to_dense().col(0);
};

// Cover: runs of samples in lens order, each sharing a quarter of its length with the next.
struct EqualRuns {
  tmap::Index length = 40;

  tmap::Cells operator()(const tmap::Lens& lens) const {
    std::vector<tmap::Index> order(lens.rows());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](tmap::Index sample) { return lens(sample, 0); });
    tmap::Cells cells;
    for (tmap::Index start = 0; start + length / 4 < lens.rows(); start += length - length / 4)
      cells.emplace_back(order.begin() + start, order.begin() + std::min(start + length, lens.rows()));
    return cells;
  }
};

// Clusterer: samples are together if a chain of short steps joins them.
const auto chains = [](const tmap::Space auto& space, tmap::Ids cell) -> tmap::Labels {
  const tmap::RowMatrix between = tmap::distances(space, cell, cell);
  tmap::Labels labels(cell.size());
  for (tmap::Index i = 0; i < between.rows(); ++i) {
    labels[i] = i;
    for (tmap::Index j = 0; j < i; ++j)
      if (between(i, j) < 0.1) std::ranges::replace(labels, tmap::Index{labels[j]}, tmap::Index{labels[i]});
  }
  return labels;
};

// EnrichmentScorer: a z-test of each node's mean, with no neighbourhoods and no permutations.
tmap::Enrichment z_test(const tmap::Network& network, const tmap::Variables& variables) {
  Eigen::MatrixXd high(tmap::node_count(network), variables.size());
  for (tmap::Index variable = 0; variable < high.cols(); ++variable) {
    const Eigen::ArrayXd values = variables.values(variable);
    const double variance = (values - values.mean()).square().mean();
    for (tmap::Index node = 0; node < high.rows(); ++node) {
      const Eigen::ArrayXd inside = values(network[node].members);
      const double z =
          (inside.mean() - values.mean()) / std::sqrt(variance / static_cast<double>(inside.size()));
      high(node, variable) = std::erfc(z / std::numbers::sqrt2) / 2;
    }
  }
  constexpr double smallest_p = 1e-12;
  return {tmap::significance(high, smallest_p), tmap::significance(1 - high.array(), smallest_p)};
}

}  // namespace

int main() try {
  const Eigen::ArrayXd angles = Eigen::ArrayXd::LinSpaced(190, 0, 6.25);
  Eigen::MatrixXd ring(angles.size(), 2);
  ring << angles.cos(), angles.sin();
  const tmap::Variables height(ring.col(1), {"height"});

  const tmap::Mapper mapper{first_feature, EqualRuns{}, chains, chebyshev};
  const tmap::Analysis analysis = tmap::analyze(mapper, z_test, ring, height);

  std::cout << num_vertices(analysis.network) << " nodes, " << num_edges(analysis.network)
            << " edges; height is enriched in " << analysis.enriched[0].enriched_nodes << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
