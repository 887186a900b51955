// The shorter pieces of code that the manual quotes, run on a simulated cohort. It writes age.svg and
// report.html in the current folder.

#include <exception>
#include <fstream>
#include <iostream>
#include <vector>

#include <boost/graph/connected_components.hpp>

#include <tmap/analyze.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/enrich/screening.hpp>
#include <tmap/figure/network_figure.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>
#include <tmap/report/report.hpp>

namespace {

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it lets Boost's search start at the null vertex
// docs/library.md
void stages(const tmap::Table& taxa, const tmap::Variables& variables) {
  const tmap::Network network = tmap::Mapper{}(taxa);
  std::vector<int> component(num_vertices(network));
  std::cout << boost::connected_components(network, component.data()) << " components\n";

  const tmap::Enrichment enrichment = tmap::Safe{}(network, variables);
  const tmap::SummaryRow best = tmap::summarize(network, variables, enrichment).at(0);
  std::cout << best.name << " leads, with " << best.enriched_samples << " samples\n";
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

void sweep(const tmap::Table& taxa) {
  const tmap::TableSpace for_lens(taxa, tmap::BrayCurtis{});
  const tmap::TableSpace for_clusters(taxa, tmap::Euclidean{});
  const tmap::GivenLens lens{tmap::apply_filter(tmap::Pcoa{}, for_lens)};
  const tmap::Dbscan dbscan = tmap::Dbscan{}.prepare(for_clusters);
  for (const tmap::Index resolution : {10, 20, 40}) {
    const tmap::Mapper mapper{lens, tmap::GridCover{.resolution = resolution}, dbscan};
    std::cout << "Resolution " << resolution << " keeps " << tmap::coverage(mapper(for_clusters)) << '\n';
  }
}

// docs/from-python.md
void as_the_original(const tmap::Table& taxa, const tmap::Metadata& metadata) {
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 40, .overlap = 0.75},
                            tmap::Dbscan{.eps = tmap::Percentile{95}, .min_samples = 3}};
  const tmap::Variables factors =
      tmap::encode(metadata, taxa.samples(), {.min_completeness = 0.9, .fill_with_median = true});
  const tmap::Safe<tmap::ShuffleNodes> safe{.permutations = 5000};
  const tmap::Analysis analysis = tmap::analyze(mapper, safe, taxa, factors);
  for (const tmap::SummaryRow& row : analysis.enriched)
    if (row.name == "height") std::cout << "height is enriched in " << row.enriched_nodes << " nodes\n";
}

// docs/report.md
void explorer(const tmap::Table& taxa, const tmap::Variables& variables) {
  const tmap::Analysis analysis = tmap::analyze(tmap::Mapper{}, tmap::Safe{}, taxa, variables);
  std::ofstream file("report.html", std::ios::binary);
  tmap::write_report(file, analysis, variables, {.title = "Gut survey", .holds_samples = false});
}

// docs/figures.md
void figure(const tmap::Network& network, const tmap::Variables& variables) {
  const tmap::Enrichment enrichment = tmap::Safe{}(network, variables);
  std::ofstream("age.svg") << tmap::network_figure(
      network, {tmap::by_mean(network, variables, "age"), tmap::by_score(variables, enrichment, "age")},
      {.width = 170, .title = "Age"});
}

// docs/scale.md
void many_features(const tmap::Network& network, const tmap::Variables& variables) {
  const tmap::Screening found = tmap::screen(tmap::Safe{}, network, variables, {.kept_features = 20});
  // found.enriched ranks all variables; found.enrichment goes with variables.select(found.kept).
  std::cout << "Kept " << found.kept.size() << " of " << found.enriched.size() << " by node\n";
}

}  // namespace

int main() try {
  const tmap::Cohort cohort = tmap::simulate();
  const tmap::Table taxa = tmap::relative_abundance(cohort.table);
  const tmap::Variables variables = tmap::encode(cohort.metadata, taxa.samples());
  stages(taxa, variables);
  sweep(taxa);
  as_the_original(taxa, cohort.metadata);
  explorer(taxa, variables);

  const tmap::Network network = tmap::Mapper{}(taxa);
  figure(network, variables);
  many_features(network, tmap::Variables(taxa));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
