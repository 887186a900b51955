// Times one job through the API for the Python benchmarks:  tmap_policy JOB FILE OUT [TREE or METADATA]
//
// JOB is a metric's name; pcoa, hdbscan, average or network; envfit, permanova or anosim; or table, metadata,
// distances or tree, to time reading that. It prints the best of a few runs in seconds, and writes the result
// to OUT as raw doubles.

#include <algorithm>
#include <chrono>
#include <exception>
#include <fstream>
#include <functional>
#include <iostream>
#include <print>
#include <string>
#include <vector>

#include <tmap/workflow/build_network.hpp>

namespace {

using Job = std::function<tmap::RowMatrix()>;

/// Whatever the peer is given ready-made is made here, outside the timed part.
Job prepare(const std::string& name, const tmap::Study& study) {
  const auto space = [&](const std::string& metric) { return tmap::named_space(study, metric, {}); };
  const auto clustering = [&](auto clusterer) -> Job {
    return [clusterer, points = space("euclidean")] {
      const tmap::Labels labels = clusterer(points, tmap::detail::first_indices(points.size()));
      return tmap::RowMatrix(Eigen::VectorX<tmap::Index>::Map(labels.data(), points.size()).cast<double>());
    };
  };
  if (name == "hdbscan") return clustering(tmap::Hdbscan{.min_cluster_size = 15, .keep_unsplit = false});
  if (name == "average") return clustering(tmap::Linkage{tmap::Link::average, 0.3});
  if (name == "pcoa") {
    return [given = tmap::DistanceMatrix(tmap::all_distances(space("braycurtis")))] {
      return tmap::RowMatrix(tmap::Pcoa{}(given));
    };
  }
  if (name == "network") {
    const tmap::Mapper mapper{tmap::GivenLens{tmap::Pcoa{}(space("braycurtis"))}, tmap::GridCover{40},
                              tmap::Dbscan{}.prepare(space("euclidean"))};
    return [=] { return tmap::RowMatrix{{static_cast<double>(num_vertices(mapper(space("euclidean"))))}}; };
  }
  return [=, &study] {
    tmap::RunSettings settings;
    settings.metric.minkowski.p = 1.5;
    return tmap::all_distances(tmap::named_space(study, name, settings));
  };
}

Job classic_test(const std::string& name, const tmap::Study& study) {
  const tmap::DistanceMatrix given(tmap::all_distances(tmap::named_space(study, "braycurtis", {})));
  return [name, given, lens = tmap::Pcoa{}(given),
          variables = tmap::encode(study.metadata.value_or(tmap::Metadata{}), study.samples)] {
    const auto on_distances = name == "anosim" ? tmap::anosim : tmap::permanova;
    const auto tests =
        name == "envfit" ? tmap::envfit(lens, variables) : on_distances(given, variables, {}, {});
    tmap::RowMatrix statistics(1, tests.size());
    std::ranges::transform(tests, statistics.data(),
                           name == "permanova" ? &tmap::ColumnTest::pseudo_f : &tmap::ColumnTest::statistic);
    return statistics;
  };
}

/// Empty unless `name` is a kind of file.
Job reading(const std::string& name, const std::string& path) {
  const auto sized = [](auto count) { return tmap::RowMatrix{{static_cast<double>(count)}}; };
  if (name == "table") return [=] { return sized(tmap::load_table(path).sample_count()); };
  if (name == "metadata") return [=] { return sized(tmap::load_metadata(path).samples.size()); };
  if (name == "distances") return [=] { return sized(tmap::load_distances(path).size()); };
  if (name == "tree") return [=] { return sized(tmap::load_tree(path).tips().size()); };
  return {};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3) throw tmap::Error("usage: tmap_policy JOB TABLE OUT [TREE]");
  tmap::Study study;
  Job job = reading(arguments[0], arguments[1]);
  const bool is_test = tmap::detail::is_one_of(arguments[0], {"envfit", "permanova", "anosim"});
  if (is_test) {
    job =
        classic_test(arguments[0], tmap::load_study({.table = arguments[1], .metadata = {arguments.at(3)}}));
  } else if (!job) {
    study = tmap::load_study({.table = arguments[1], .tree = arguments.size() > 3 ? arguments[3] : ""});
    job = prepare(arguments[0], study);
  }

  tmap::RowMatrix result;
  double best = 1e9;
  double spent = 0;
  const int runs = arguments.size() > 3 && !is_test ? 1 : 3;  // With a tree, the whole program is timed.
  for (int run = 0; run < runs && spent < 1; ++run) {
    result = {};
    const auto start = std::chrono::steady_clock::now();
    result = job();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = std::min(best, seconds);
    spent += seconds;
  }
  std::ofstream out(arguments[2], std::ios::binary);
  // NOLINTNEXTLINE(*-reinterpret-cast): streams write bytes
  out.write(reinterpret_cast<const char*>(result.data()), result.size() * 8);
  std::println("{}", best);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
