// The paper's pipeline, from two files to a ranking:  pipeline TABLE METADATA

#include <exception>
#include <iostream>

#include <tmap/analyze.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/io/delimited.hpp>
#include <tmap/mapper.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw tmap::Error("usage: pipeline TABLE METADATA");
  const tmap::Table taxa = tmap::relative_abundance(tmap::read_table(argv[1]));
  const tmap::Variables factors = tmap::encode(tmap::read_metadata(argv[2]), taxa.samples());

  const tmap::Mapper mapper{tmap::Pcoa{.components = 2}, tmap::GridCover{.overlap = 0.75},
                            tmap::Dbscan{.eps = tmap::Percentile{95}}};
  const tmap::Analysis analysis = tmap::analyze(mapper, tmap::Safe{.permutations = 5000}, taxa, factors);

  for (const tmap::SummaryRow& row : analysis.enriched)
    std::cout << row.name << " is enriched in " << row.enriched_nodes << " nodes\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
