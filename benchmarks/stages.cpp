// Each stage of the pipeline through the API, on a simulated cohort and on the real ones.

#include <exception>
#include <filesystem>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>

#include <benchmark/benchmark.h>

#include <tmap/formats/load.hpp>
#include <tmap/io/write.hpp>
#include <tmap/tmap.hpp>

namespace {

/// Every stage's input, made once.
struct Inputs {
  std::string text;
  tmap::GridCover cover;
  tmap::Table table = tmap::relative_abundance(tmap::read_table({"table", text}));
  tmap::TableSpace<tmap::BrayCurtis> bray_curtis{table, {}};
  tmap::TableSpace<tmap::Euclidean> euclidean{table, {}};
  tmap::GivenLens lens{tmap::Pcoa{}(bray_curtis)};
  tmap::Dbscan dbscan = tmap::Dbscan{}.prepare(euclidean);
  tmap::Network network = tmap::Mapper{lens, cover, dbscan}(euclidean);
  tmap::Variables taxa{table};
};

/// A hard case for co-enrichment: every variable is enriched, on the nodes within some reach of a point on
/// the lens.
tmap::Enrichment scattered_patches(const tmap::Network& network, tmap::Index variables) {
  tmap::Random random(0);
  Eigen::MatrixXd p(tmap::node_count(network), variables);
  for (auto column : p.colwise()) {
    const Eigen::VectorXd centre = network[random.below(p.rows())].position;
    const double reach = 0.2 * random.uniform();
    for (tmap::Index node = 0; node < p.rows(); ++node)
      column[node] = (network[node].position - centre).norm() <= reach ? 1e-9 : 1;
  }
  return {tmap::significance(p, 1e-9), {}};
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns each benchmark
void add_stages(const std::string& cohort, const tmap::Table& counts, tmap::Index resolution) {
  std::ostringstream text;
  tmap::write_table(text, counts);
  const auto inputs = std::make_shared<const Inputs>(text.str(), tmap::GridCover{resolution});
  const auto add = [&](const std::string& stage, const auto& work) {
    const auto repeat = [inputs, work](benchmark::State& state) {
      while (state.KeepRunning()) benchmark::DoNotOptimize(work(*inputs));
    };
    benchmark::RegisterBenchmark((cohort + "/" + stage).c_str(), repeat)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  add("read", [](const Inputs& in) { return tmap::read_table({"table", in.text}).sample_count(); });
  add("distances and PCoA", [](const Inputs& in) { return tmap::Pcoa{}(in.bray_curtis).size(); });
  add("eps", [](const Inputs& in) { return tmap::nearest_distances(in.euclidean).size(); });
  add("cover to edges",
      [](const Inputs& in) { return num_edges(tmap::Mapper{in.lens, in.cover, in.dbscan}(in.euclidean)); });
  add("SAFE on all taxa",
      [](const Inputs& in) { return tmap::Safe{.tests_association = false}(in.network, in.taxa).alpha; });
  add("SAFE and association", [](const Inputs& in) { return tmap::Safe{}(in.network, in.taxa).alpha; });
  add("layout", [](const Inputs& in) { return tmap::force_layout(in.network).size(); });
  add("a whole network",
      [](const Inputs& in) { return num_edges(tmap::Mapper{tmap::Pcoa{}, in.cover}(in.table)); });
  add("a sweep of 100 settings", [=](const Inputs& in) {
    const tmap::Sweep sweep{
        {resolution / 2, resolution * 3 / 4, resolution, resolution * 5 / 4, resolution * 3 / 2},
        {0.5, 0.75},
        {tmap::Percentile{80}, tmap::Percentile{85}, tmap::Percentile{90}, tmap::Percentile{95},
         tmap::Percentile{99}},
        {3, 5}};
    return tmap::tune(tmap::Pcoa{}(in.bray_curtis), in.bray_curtis, in.euclidean, sweep).recommended;
  });
  add("co-enrichment of 5,000 variables",
      [variables = tmap::Variables(Eigen::MatrixXd::Zero(1, 5000)),
       found = scattered_patches(inputs->network, 5000)](const Inputs& /*in*/) {
        return num_edges(tmap::coenrichment(variables, found));
      });
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  add_stages("simulated", tmap::simulate({.samples = 3000, .features = 500}).table, 40);

  if (const std::filesystem::path data = TMAP_DATA_DIR; data.empty()) {
    std::cout << "Real cohorts are skipped: TMAP_DATA_DIR is not set.\n";
  } else {
    add_stages("FGFP", tmap::load_table(data / "data/cohorts/fgfp/FGFP_genus_data.csv"), 40);
    add_stages("EMP", tmap::load_table(data / "data/cohorts/emp/genus.tsv.gz"), 45);
    add_stages("HMP", tmap::load_table(data / "data/cohorts/hmp/genus.tsv.gz"), 95);
  }
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
