// One of each of the five policies, tried on a simulated cohort. docs/writing-policies.md explains them.

#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/math/distributions/hypergeometric.hpp>

#include <tmap/analyze.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/filter/joined.hpp>
#include <tmap/mapper.hpp>
#include <tmap/metric/kernel/sum_kernel.hpp>
#include <tmap/space/k_nearest.hpp>

namespace {

tmap::Table some_taxa() { return tmap::relative_abundance(tmap::simulate().table); }
tmap::Variables some_factors() { return tmap::encode(tmap::simulate().metadata, some_taxa().samples()); }

Eigen::VectorXd values_of(const std::string& name) {
  const tmap::Variables factors = some_factors();
  return factors.values(factors.index_of(name));
}

void describe(std::string_view title, const tmap::Network& network) {
  std::cout << title << ": " << num_vertices(network) << " nodes, " << num_edges(network) << " edges, "
            << std::lround(100 * tmap::coverage(network)) << "% of the samples\n";
}

double morisita_horn(tmap::Row a, tmap::Row b) {
  return (a - b).square().sum() / (a.square().sum() + b.square().sum());
}

void try_metric() {
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{}, tmap::Dbscan{}, morisita_horn};
  describe("Morisita-Horn", mapper(some_taxa()));
}

struct SquaredGaps {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return (a - b) * (a - b);
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return a * b;
  }
};

struct MorisitaHorn {
  static constexpr std::string_view name = "morisita_horn";

  static auto prepare(const tmap::Table& table) {
    return tmap::SumKernel(tmap::relative_abundance(table), SquaredGaps{},
                           [](const tmap::PairSums& sums) { return sums.differences / sums.sizes(); });
  }
};

void try_fast_metric() {
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{}, tmap::Dbscan{}, MorisitaHorn{}};
  describe("Morisita-Horn, fast", mapper(some_taxa()));
}

struct DistanceFromControls {
  std::vector<tmap::Index> controls;

  tmap::Lens operator()(const tmap::Space auto& space, const tmap::Execution& execution) const {
    tmap::Lens lens(space.size(), 1);
    lens.axes = {"distance from controls"};
    tmap::parallel_for(execution, "distances", space.size(), [&](tmap::Index sample) {
      lens(sample, 0) = tmap::distances(space, {sample}, controls).mean();
    });
    return lens;
  }
};

void try_filter() {
  const Eigen::VectorXd inflammation = values_of("inflammation");
  DistanceFromControls filter;
  for (tmap::Index sample = 0; sample < inflammation.size(); ++sample)
    if (inflammation[sample] < 4) filter.controls.push_back(sample);

  const tmap::Mapper mapper{tmap::Joined{filter, tmap::Pcoa{.components = 1}}};
  describe("Distance from controls", mapper(some_taxa()));
}

struct Windows {
  double width = 1;

  tmap::Cells operator()(const tmap::Lens& lens) const {
    const Eigen::ArrayXd steps = (lens.col(0).array() / (width / 2)).floor();
    const double first = steps.minCoeff();
    tmap::Cells cells(std::lround(steps.maxCoeff() - first) + 2);
    for (tmap::Index sample = 0; sample < lens.rows(); ++sample) {
      const tmap::Index step = std::lround(steps[sample] - first);
      cells[step].push_back(sample);
      cells[step + 1].push_back(sample);
    }
    return cells;
  }

  [[nodiscard]] std::vector<Windows> candidates(const tmap::Lens& /*lens*/) const {
    return {{width}, {2 * width}, {5 * width}, {10 * width}};
  }

  [[nodiscard]] tmap::Parameters parameters() const { return {{"cover", "windows"}, {"width", width}}; }
};

void try_cover() {
  const tmap::Mapper mapper{tmap::GivenLens{values_of("age")}, Windows{.width = 2}};
  const tmap::Network network = mapper(some_taxa());
  describe("Windows of age", network);
  std::cout << "Each is " << std::get<double>(tmap::origin(network).parameters.at("width")) << " years\n";
}

struct MutualNeighbours {
  tmap::Index neighbours = 10;
  Eigen::VectorXd reach{};  // Set by prepare: each sample's distance to the last of its neighbours.

  [[nodiscard]] MutualNeighbours prepare(const tmap::Space auto& space,
                                         const tmap::Execution& execution) const {
    return {neighbours, tmap::k_nearest(space, neighbours, execution).distances.rowwise().maxCoeff()};
  }

  tmap::Labels operator()(const tmap::Space auto& space, tmap::Ids cell) const {
    const tmap::RowMatrix between = tmap::distances(space, cell, cell);
    tmap::Labels labels(cell.size());
    for (tmap::Index i = 0; i < between.rows(); ++i) {
      labels[i] = i;
      for (tmap::Index j = 0; j < i; ++j) {
        const tmap::Index theirs = labels[j];
        if (theirs != i && between(i, j) <= std::min(reach[cell[i]], reach[cell[j]]))
          std::ranges::replace(labels, theirs, i);
      }
    }
    for (tmap::Index& label : labels)
      if (std::ranges::count(labels, label) == 1) label = tmap::noise;
    return labels;
  }
};

void try_clusterer() {
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 15}, MutualNeighbours{}};
  describe("Mutual neighbours", mapper(some_taxa()));
}

unsigned count(const auto& conditions) { return static_cast<unsigned>(conditions.count()); }

tmap::Enrichment above_average(const tmap::Network& network, const tmap::Variables& variables,
                               const tmap::Execution& execution) {
  Eigen::MatrixXd high = Eigen::MatrixXd::Ones(tmap::node_count(network), variables.size());
  Eigen::MatrixXd low = high;
  tmap::parallel_for(execution, "scores", variables.size(), [&](tmap::Index variable) {
    const Eigen::ArrayXd all = variables.values(variable);  // A missing value is NaN.
    const unsigned observed = count(all.isFinite());
    const double mean = all.isFinite().select(all, 0).sum() / observed;
    const unsigned above = count(all > mean);
    for (tmap::Index node = 0; node < high.rows(); ++node) {
      const Eigen::ArrayXd inside = all(network[node].members);
      const unsigned drawn = count(inside.isFinite());
      if (drawn == 0) continue;
      const boost::math::hypergeometric highs(above, drawn, observed);
      const boost::math::hypergeometric lows(observed - above, drawn, observed);
      high(node, variable) = cdf(lows, count(inside <= mean));
      low(node, variable) = cdf(highs, count(inside > mean));
    }
  });
  constexpr double smallest_p = 1e-6;
  return {tmap::significance(high, smallest_p), tmap::significance(low, smallest_p)};
}

void try_scorer() {
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 10}};
  const tmap::Analysis analysis = tmap::analyze(mapper, above_average, some_taxa(), some_factors());
  for (const tmap::SummaryRow& row : analysis.enriched)
    if (row.enriched_nodes > 0) std::cout << row.name << ": " << row.enriched_nodes << '\n';
}

void try_mistake() {
  const auto past_the_end = [](const tmap::Lens& lens) { return tmap::Cells{{0, lens.rows()}}; };
  try {
    tmap::Mapper{tmap::Pcoa{}, past_the_end}(some_taxa());
  } catch (const tmap::PolicyError& error) {
    std::cout << error.what() << '\n';
  }
}

}  // namespace

int main() try {
  try_metric();
  try_fast_metric();
  try_filter();
  try_cover();
  try_clusterer();
  try_scorer();
  try_mistake();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
