// The findings on a simulated cohort, to six digits. If TMAP_RESULTS names a file,
// the first build to run this writes them there, and other builds must match it.

#include <cstdlib>

#include "support.hpp"

namespace {

void describe_network(std::ostream& out, const tmap::Network& network) {
  out << origin(network).lens << '\n';
  tmap::write_members(out, network);
  tmap::write_edges(out, network);
}

void describe_scores(std::ostream& out, const tmap::Network& network, const tmap::Variables& variables,
                     const tmap::Execution& execution) {
  const tmap::Enrichment enrichment = tmap::Safe{.permutations = 300}(network, variables, execution);
  out << enrichment.enriched.p << '\n' << enrichment.declined.p << '\n';
  tmap::write_associations(out, enrichment.columns);
  tmap::write_summary(out, tmap::summarize(network, variables, enrichment));
}

std::string all_results(const tmap::Execution& execution) {
  const tmap::Cohort cohort = tmap::simulate({.samples = 240, .features = 40});
  const tmap::Table taxa = tmap::relative_abundance(cohort.table);
  const tmap::Network network = tmap::Mapper{}(taxa, execution);
  std::ostringstream out;
  describe_network(out, network);

  tmap::Variables variables = tmap::encode(cohort.metadata, taxa.samples());
  variables.append(tmap::Variables(taxa));
  describe_scores(out, network, variables, execution);
  const auto pair_of = [](Index sample) { return std::floor(static_cast<double>(sample) / 2); };
  variables.design = {.subjects = {{"pair", Eigen::VectorXd::NullaryExpr(taxa.sample_count(), pair_of)}},
                      .confounders = {{"first", variables.values(0), false}}};
  describe_scores(out, network, variables, execution);

  const tmap::AnySpace space = tmap::TableSpace(taxa, tmap::JensenShannon{});
  describe_network(out, tmap::Mapper{tmap::Mds{}, tmap::BallCover{}, tmap::Hdbscan{}}(space, execution));
  out << tmap::Tsne{}(space, execution) << '\n' << tmap::Umap{}(space, execution) << '\n';
  return out.str();
}

void check_same_lines(const std::string& found, const std::string& expected) {
  const auto [here, there] = std::ranges::mismatch(found, expected);
  const auto start = static_cast<std::size_t>(std::max<Index>(0, here - found.begin() - 60));
  INFO("from line ", 1 + std::count(found.begin(), here, '\n'));
  CHECK(found.substr(start, 120) == expected.substr(start, 120));
}

}  // namespace

TEST_CASE("a seed gives the same results on any threads, instruction set or build") {
  const std::string results = all_results({.threads = 1});
  check_mentions(results, {"has_pet", "subjects (pair)"});
  with_each_instruction_set([&] { check_same_lines(all_results({.threads = 3}), results); });

  const char* file = std::getenv("TMAP_RESULTS");  // NOLINT(concurrency-mt-unsafe): no thread is running
  if (file == nullptr) return;
  if (fs::exists(file)) {
    check_same_lines(results, tmap::Input(file).take_all());
  } else {
    std::ofstream(file, std::ios::binary) << results;
  }
}
