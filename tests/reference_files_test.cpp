// Real files of every format against the parses of other programs. Skipped without TMAP_DATA_DIR.

#include <tmap/formats/inspect.hpp>

#include "support.hpp"

namespace {

/// Checks `facts` against a description such as "6 samples x 5 features, total 27".
void check_parse(const nlohmann::ordered_json& facts, const std::string& parse) {
  const auto has = [&](const char* words) { return parse.find(words) != std::string::npos; };
  const auto before = [&](const char* words) {
    return std::stod(parse.substr(parse.rfind(' ', parse.find(words) - 1)));
  };
  const auto after = [&](std::string_view words) {
    return std::stod(parse.substr(parse.rfind(words) + words.size()));
  };
  std::map<std::string, double> expected;
  std::string kind;
  if (has("species rows only")) {
    std::tie(kind, expected) = std::pair("table", decltype(expected){{"samples", before(" samples")},
                                                                     {"features", after("only: ")},
                                                                     {"total", after("total ")}});
  } else if (has(" features")) {
    std::tie(kind, expected) = std::pair("table", decltype(expected){{"samples", before(" samples")},
                                                                     {"features", before(" features")},
                                                                     {"total", after("total ")}});
    if (has("taxonomy")) CHECK(facts["has_taxonomy"] == true);
  } else if (has(" tips")) {
    std::tie(kind, expected) = std::pair("tree", decltype(expected){{"tips", before(" tips")},
                                                                    {"root_children", before(" children")},
                                                                    {"total", after("excluded) ")}});
  } else if (has("triangle")) {
    std::tie(kind, expected) = std::pair(
        "distances", decltype(expected){{"samples", before(" samples")}, {"total", after("triangle ")}});
  } else if (has(" axes")) {
    std::tie(kind, expected) = std::pair("ordination", decltype(expected){{"samples", before(" samples")},
                                                                          {"axes", before(" axes")},
                                                                          {"total", after("sum ")}});
  } else if (has("'Feature ID'") || has("'OTU'")) {
    std::tie(kind, expected) = std::pair("taxonomy", decltype(expected){{"features", before(" rows")}});
  } else {
    std::tie(kind, expected) = std::pair(
        "metadata", decltype(expected){{"samples", before(" rows")}, {"columns", before(" column")}});
  }
  REQUIRE(facts["kind"] == kind);
  for (const auto& figure : expected)
    CHECK_MESSAGE(
        facts[figure.first].get<double>() == doctest::Approx(figure.second).epsilon(1e-8).scale(1e-9),
        figure.first);
}

/// The metadata variables of a study under default settings, best first.
Names leading_factors(const tmap::Table& counts, const std::string& metadata) {
  const tmap::Table taxa = tmap::relative_abundance(counts);
  const tmap::Variables factors =
      tmap::encode(tmap::load_metadata(shared("data/" + metadata)), taxa.samples());
  Names names;
  for (const tmap::SummaryRow& row : tmap::analyze(tmap::Mapper{}, tmap::Safe{}, taxa, factors).enriched)
    if (row.enriched_nodes > 0) names.push_back(row.name);
  REQUIRE_FALSE(names.empty());
  return names;
}

}  // namespace

TEST_SUITE_BEGIN("reference" * doctest::skip(lacks_data()));

TEST_CASE("every listed file reads to its figures") {
  std::ifstream sources(shared("data/SOURCES.md"));
  int files = 0;
  for (std::string folder, line; std::getline(sources, line);) {
    if (line.starts_with("## ")) folder = line.substr(3);
    if (!line.starts_with("| ") || line.starts_with("| file ")) continue;
    const fs::path file = shared("data") / folder / line.substr(2, line.find(" |") - 2);
    INFO(file);
    check_parse(tmap::inspect(file), line.substr(line.rfind('|', line.size() - 2) + 1));
    ++files;
  }
  CHECK(files > 100);
}

TEST_CASE("QIIME 2's core metrics come out again from its archives") {
  const fs::path folder = shared("data/formats/qiime2_qza/core_metrics");
  const tmap::Table table = tmap::load_table(folder / "rarefied_table.qza");
  const tmap::Tree tree = tmap::load_tree(folder / "rooted-tree.qza");
  const auto gap = [&](const std::string& name, const tmap::AnySpace& ours) {
    const tmap::DistanceMatrix theirs = tmap::load_distances(folder / (name + "_distance_matrix.qza"));
    return largest_gap(
        all_distances(ours),
        select_samples(theirs, tmap::detail::find_each(table.samples(), theirs.samples())).matrix());
  };
  const tmap::TableSpace bray_curtis(table, tmap::BrayCurtis{});
  CHECK(gap("bray_curtis", bray_curtis) < 1e-15);
  CHECK(gap("jaccard", tmap::TableSpace(table, tmap::Jaccard{})) < 1e-15);
  CHECK(gap("unweighted_unifrac", tmap::TableSpace(table, tmap::UnweightedUnifrac{tree})) < 2e-7);
  CHECK(gap("weighted_unifrac", tmap::TableSpace(table, tmap::WeightedUnifrac{tree})) < 2e-7);
  const tmap::Lens given = tmap::load_lens(folder / "bray_curtis_pcoa_results.qza").select(table.samples());
  CHECK(largest_gap(given.cwiseAbs(), tmap::Pcoa{}(bray_curtis).cwiseAbs()) < 1e-8);
}

TEST_CASE("BIOM's lineages sum to the genus tables that were made with pandas") {
  for (const std::string biom : {"hmp/HMPv35_100nt.biom.gz", "agp/AG_100nt_even10k.biom.gz"}) {
    const fs::path path = shared("data/cohorts/" + biom);
    const tmap::TableFile file = tmap::load_table_file(path);
    const tmap::Table ours =
        tmap::sum_to_rank(file.table, file.taxonomy.value_or(tmap::Taxonomy{}).lineages, tmap::Rank::genus);
    const tmap::Table theirs = tmap::load_table(path.parent_path() / "genus.tsv.gz");
    CHECK(ours.samples() == theirs.samples());
    CHECK(text_of(tmap::select_features(
              theirs, tmap::detail::find_each(ours.features(), theirs.features()))) == text_of(ours));
  }
}

TEST_CASE("by default, at least 80% of every study's samples are in its network") {
  int studies = 0;
  for (const auto& file : fs::recursive_directory_iterator(shared("data"))) {
    if (!file.is_regular_file() || file.path().extension() == ".md") continue;
    const auto facts = tmap::inspect(file.path());
    if ((facts["kind"] != "table" && facts["kind"] != "distances") || facts["samples"] < 2) continue;
    INFO(file.path());
    const tmap::Network network = facts["kind"] == "table"
                                      ? tmap::Mapper{}(tmap::relative_abundance(
                                            tmap::filter_by_depth(tmap::load_table(file.path()), 1)))
                                      : tmap::Mapper{}(tmap::AnySpace(tmap::load_distances(file.path())));
    CHECK(tmap::coverage(network) >= 0.8);
    ++studies;
  }
  CHECK(studies > 60);
}

TEST_CASE("body site stands out in HMP, and the gut in the moving pictures") {
  const std::string pictures = "formats/qiime2_qza/moving_pictures/";
  CHECK(leading_factors(tmap::load_table(shared("data/" + pictures + "table.qza")),
                        pictures + "sample-metadata.tsv")[0] == "body-site=gut");
  CHECK(leading_factors(tmap::load_table(shared("data/cohorts/hmp/HMPv35_100nt.biom.gz")),
                        "cohorts/hmp/HMPv35_100nt.txt")[0]
            .starts_with("HMPbodysupersite="));
}

TEST_SUITE_END();
