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

void add_stages(const std::string& cohort, const tmap::Table& counts, tmap::Index resolution) {
  std::ostringstream text;
  tmap::write_table(text, counts);
  // NOLINTNEXTLINE(modernize-make-shared): an aggregate
  const std::shared_ptr<const Inputs> inputs(new Inputs{text.str(), {resolution}});
  const auto add = [&](const std::string& stage, auto work) {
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
  add("SAFE on all taxa", [](const Inputs& in) { return tmap::Safe{}(in.network, in.taxa).alpha; });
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
