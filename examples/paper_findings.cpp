// The findings of Liao et al. (2019) at the paper's parameters, from genus tables of the Flemish Gut Flora
// Project (Falony et al. 2016) and the Earth Microbiome Project (Thompson et al. 2017).
//
//   paper_findings FGFP_TABLE EMP_TABLE EMP_METADATA

#include <exception>
#include <iomanip>
#include <iostream>
#include <map>
#include <span>
#include <string>

#include <tmap/formats/load.hpp>
#include <tmap/tmap.hpp>

namespace {

void gut_strata(const tmap::Table& taxa) {
  const tmap::Variables genera(taxa);
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 40}};
  const auto [network, enrichment, enriched, declined] = tmap::analyze(mapper, tmap::Safe{}, taxa, genera);

  const tmap::Fidelity kept = tmap::fidelity(network, tmap::TableSpace(taxa, tmap::BrayCurtis{}));
  std::cout << "Fidelity is " << kept.network << " against the lens's " << kept.lens
            << ".\nThe largest strata:\n";
  const auto strata = tmap::stratum_sizes(tmap::stratify(network, genera, enrichment));
  for (const tmap::StratumSize& stratum : std::span(strata).first(std::min<std::size_t>(4, strata.size())))
    std::cout << "  " << genera.name(stratum.variable) << ", " << stratum.nodes << " nodes\n";
}

/// A class is linked to its parent if the two are co-enriched.
void count_links(const tmap::Metadata& metadata, const tmap::CoenrichmentNetwork& pairs,
                 const tmap::Names& levels, const tmap::Summary& summary) {
  std::map<std::string, std::string> parents;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const auto class_of = [&](std::size_t at, std::size_t row) {
      return levels[at] + '=' + metadata.column(levels[at]).cells[row];
    };
    for (std::size_t row = 0; row < metadata.samples.size(); ++row)
      parents[class_of(level, row)] = class_of(level - 1, row);
  }
  const auto is_parent = [&](const std::string& child, const std::string& parent) {
    return parents.contains(child) && parents.at(child) == parent;
  };
  int linked = 0;
  for (const auto& edge : boost::make_iterator_range(edges(pairs))) {
    const std::string& a = pairs[source(edge, pairs)].name;
    const std::string& b = pairs[target(edge, pairs)].name;
    linked += is_parent(a, b) || is_parent(b, a) ? 1 : 0;
  }
  const auto is_enriched_child = [&](const tmap::SummaryRow& row) {
    return row.enriched_nodes > 0 && parents.contains(row.name);
  };
  std::cout << linked << " of " << std::ranges::count_if(summary, is_enriched_child)
            << " enriched child classes link to their parents.\n";
}

void earth_classes(const tmap::Table& taxa, const tmap::Metadata& metadata) {
  const tmap::Names levels{"empo_1", "empo_2", "empo_3"};
  // The paper treats samples as independent, though hosts repeat.
  const tmap::Variables all = tmap::encode(metadata, taxa.samples(), {.design = {.subject = ""}});
  const tmap::Variables classes = all.select(tmap::Among(levels).in(all));
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{.resolution = 45}};
  const tmap::Analysis found = tmap::analyze(mapper, tmap::Safe{}, taxa, classes);

  std::cout << found.enriched.at(0).name << " leads the EMPO classes.\nMean enriched score by level:";
  for (const std::string& level : levels) {
    double sum = 0;
    double count = 0;
    for (const tmap::SummaryRow& row : found.enriched) {
      if (!row.name.starts_with(level)) continue;
      sum += row.enriched_score;
      ++count;
    }
    std::cout << ' ' << std::lround(sum / count);
  }
  std::cout << '\n';
  count_links(metadata, tmap::coenrichment(classes, found.enrichment, {.percentile = {100}}), levels,
              found.enriched);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw tmap::Error("usage: paper_findings FGFP_TABLE EMP_TABLE EMP_METADATA");
  std::cout << std::setprecision(3);
  gut_strata(tmap::relative_abundance(tmap::load_table(argv[1])));
  earth_classes(tmap::relative_abundance(tmap::load_table(argv[2])), tmap::load_metadata(argv[3]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
