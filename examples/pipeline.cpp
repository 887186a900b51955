// The paper's pipeline, from two files to a ranking:  pipeline TABLE METADATA

#include <exception>
#include <iostream>
#include <span>

#include <tmap/io/delimited.hpp>
#include <tmap/tmap.hpp>

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  if (arguments.size() != 3) throw tmap::Error("usage: pipeline TABLE METADATA");

  const tmap::Table taxa = tmap::relative_abundance(tmap::read_table(arguments[1]));
  const tmap::Variables factors = tmap::encode(tmap::read_metadata(arguments[2]), taxa.samples());

  const tmap::Mapper mapper{tmap::Pcoa{.components = 2}, tmap::GridCover{.overlap = 0.75},
                            tmap::Dbscan{.eps = tmap::Percentile{95}}};
  const tmap::Analysis analysis = tmap::analyze(mapper, tmap::Safe{.permutations = 5000}, taxa, factors);

  for (const tmap::SummaryRow& row : analysis.enriched)
    std::cout << row.name << " is enriched in " << row.enriched_nodes << " nodes\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
