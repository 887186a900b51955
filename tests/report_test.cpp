#include <cstring>

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <tmap/report/report.hpp>

#include "support.hpp"

// What is written into the page. The page itself is tested in a browser, by the scripts in tests/browser.

namespace {

nlohmann::json data_in(const std::string& page) {
  const std::string opening = R"(id="data">)";
  const std::size_t start = page.find(opening) + opening.size();
  return nlohmann::json::parse(page.substr(start, page.find('<', start) - start));
}

Eigen::VectorXd unpacked(const std::string& text) {
  namespace iterators = boost::archive::iterators;
  using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  std::string bytes(text.size() / 4 * 3, '\0');
  std::copy_n(Bytes(text.data()), bytes.size(), bytes.begin());
  std::size_t place = 0;
  const auto next = [&]<class Number>(Number number) {
    std::memcpy(&number, &bytes.at(std::exchange(place, place + sizeof number)), sizeof number);
    return static_cast<double>(number);
  };
  Eigen::VectorXd values(static_cast<Index>(next(std::uint32_t{})));
  const bool is_double = next(std::uint32_t{}) == 8;
  const auto next_value = [&] { return is_double ? next(0.0) : next(0.0F); };
  place += (values.size() + 7) / 8;
  values.setConstant(next_value());
  for (Index i = 0; i < values.size(); ++i)
    if (((bytes[8 + i / 8] >> (i % 8)) & 1) != 0) values[i] = next_value();
  return values;
}

/// A simulated cohort, with three samples from each person and some metadata that cannot be used.
struct Reported {
  tmap::Cohort cohort = tmap::simulate({.samples = 300, .features = 30});
  tmap::Table taxa = tmap::relative_abundance(cohort.table);
  tmap::Variables variables = encoded();
  tmap::Analysis analysis =
      tmap::analyze(tmap::Mapper{.cover = {.resolution = 15}}, tmap::Safe{1000}, taxa, variables);

  [[nodiscard]] tmap::Variables encoded() const {
    tmap::Metadata metadata = cohort.metadata;
    const auto add = [&](const std::string& name, auto cell_of) {
      auto& cells = metadata.columns.emplace_back(tmap::Metadata::Column{name}).cells;
      for (Index sample = 0; sample < taxa.sample_count(); ++sample) cells.emplace_back(cell_of(sample));
    };
    add("subject", [](Index i) { return "patient-" + std::to_string(i / 3); });
    add("family_id", [](Index i) { return "patient-family-" + std::to_string(i / 6); });
    add("born", [](Index i) { return std::to_string(19800101 + i); });
    add("clinic", [](Index /*i*/) { return "secret place"; });
    add("diagnosis",
        [](Index i) { return i == 0 ? "secret illness" : std::array{"mild", "grave"}.at(i % 2); });
    add("dose", [](Index i) { return i == 0 ? "secret remark" : std::to_string(i); });
    metadata.samples.back() = "secret person";
    tmap::Variables all = tmap::encode(metadata, taxa.samples());
    all.append(tmap::Variables(taxa));
    return all;
  }

  [[nodiscard]] std::string page(const tmap::ReportOptions& options = {}, int threads = 0) const {
    std::ostringstream out;
    tmap::write_report(out, analysis, variables, options, {}, {.threads = threads});
    return out.str();
  }

  [[nodiscard]] Index index_of(const nlohmann::json& entry) const {
    return variables.index_of(entry["name"]);
  }
};

/// Missing values must be in the same places.
void check_close(const Eigen::VectorXd& held, const Eigen::VectorXd& exact) {
  REQUIRE(held.size() == exact.size());
  CHECK(((held - exact).array().abs() <= 1e-7 * exact.array().abs() ||
         (held.array().isNaN() && exact.array().isNaN()))
            .all());
}

}  // namespace

TEST_CASE("base64 is padded as in RFC 4648") {
  CHECK(tmap::detail::base64({}).empty());
  CHECK(tmap::detail::base64({'f'}) == "Zg==");
  CHECK(tmap::detail::base64({'f', 'o'}) == "Zm8=");
  CHECK(tmap::detail::base64({'f', 'o', 'o', 0xFF, 0xFE, 0xFD}) == "Zm9v//79");
}

TEST_CASE("packed numbers come back, and a usual value costs a bit") {
  for (const std::vector<double>& values : {std::vector<double>{},
                                            {0},
                                            {1, 2, 3},
                                            {tmap::missing, 0.1, tmap::missing},
                                            {0, 0, 0, 0, 0, 0, 0, 0, -7}})
    check_close(unpacked(tmap::detail::packed_each(values)), column(values));
  CHECK(tmap::detail::packed(Eigen::VectorXd::Constant(6000, tmap::missing)).size() < 1020);
}

TEST_CASE_FIXTURE(Reported, "a report holds each variable's values and scores under its own name") {
  const nlohmann::json entries = data_in(page())["scored"]["variables"];
  REQUIRE(std::ssize(entries) == variables.size());
  for (const nlohmann::json& entry : entries) {
    const Index variable = index_of(entry);
    check_close(unpacked(entry["values"]), variables.values(variable));
    if (entry["name"] == "born") CHECK(unpacked(entry["values"])[0] == 19800101);
    check_close(unpacked(entry["enriched"]["scores"]), analysis.enrichment.enriched.score.col(variable));
    check_close(unpacked(entry["declined"]["scores"]), analysis.enrichment.declined.score.col(variable));
    CHECK(analysis.declined.at(entry["declined"]["rank"]).variable == variable);
  }
}

TEST_CASE_FIXTURE(Reported, "a report calls a feature after its taxon") {
  const tmap::Taxonomy taxonomy{{taxa.features()[0], "age"}, {"k__Bacteria;g__Prevotella", "k__Archaea"}};
  const std::string data = data_in(page({.taxonomy = &taxonomy})).dump();
  check_mentions(data, {"Prevotella [" + taxa.features()[0] + ']', taxonomy.lineages[0]});
  CHECK(data.find("Archaea") == std::string::npos);
}

TEST_CASE_FIXTURE(Reported, "a report is the same on any number of threads") {
  const tmap::ReportOptions tight{.limits = {.variable_bytes = 30'000}};
  CHECK(page({}, 1) == page({}, 5));
  CHECK(page(tight, 1) == page(tight, 5));
}

TEST_CASE_FIXTURE(Reported, "no name can end the data, and no unused cell is in it") {
  const std::string text = page({.title = "</script><!--体重", .notes = {"\xFF"}});
  CHECK(data_in(text)["title"] == "</script><!--体重");
  CHECK(text.find("secret") == std::string::npos);
  check_mentions(data_in(text)["leftOut"].dump(), {"clinic", "diagnosis", "dose", "metadata row"});
}

TEST_CASE_FIXTURE(Reported, "a report without samples has no id, and nothing of a small node's samples") {
  const std::string text = page({.holds_samples = false});
  CHECK(text.find("patient-") == std::string::npos);
  for (const std::string& sample : taxa.samples()) CHECK(text.find('"' + sample + '"') == std::string::npos);
  const nlohmann::json data = data_in(text);
  CHECK(!data.contains("samples"));

  const tmap::Network& network = analysis.network;
  const Eigen::ArrayXd sizes = unpacked(data["nodes"]["size"]);
  REQUIRE(((sizes < 5).any() && (sizes >= 5).any()));
  const Eigen::ArrayXd moved = unpacked(data["nodes"]["lens"][0]) - tmap::lens_positions(network).col(0);
  CHECK(((moved.abs() > 1e-7) == (sizes < 5)).all());
  for (const nlohmann::json& entry : data["scored"]["variables"]) {
    if (entry["source"] != "table") continue;
    const Eigen::ArrayXd means = tmap::node_means(network, variables.values(index_of(entry)));
    check_close(unpacked(entry["values"]), (sizes < 5).select(tmap::missing, means));
  }
}

TEST_CASE_FIXTURE(Reported, "beyond its limits, a report keeps the largest nodes and the leading variables") {
  const nlohmann::json data =
      data_in(page({.limits = {.samples = 299, .nodes = 20, .edges = 10, .variables = 8, .pairs = 1}}));
  CHECK(!data.contains("samples"));
  CHECK(data["counts"]["nodes"] == num_vertices(analysis.network));
  const Eigen::VectorXd ids = unpacked(data["nodes"]["id"]);
  const double smallest = unpacked(data["nodes"]["size"]).minCoeff();
  for (Index node = 0; node < tmap::node_count(analysis.network); ++node)
    if (static_cast<double>(analysis.network[node].members.size()) > smallest)
      CHECK((ids.array() == static_cast<double>(node)).any());
  CHECK(ids.size() == 20);
  CHECK(unpacked(data["edges"]["target"]).size() == 10);
  CHECK(unpacked(data["edges"]["target"]).maxCoeff() < 20);
  CHECK(unpacked(data["scored"]["coenrichment"]["weight"]).size() <= 1);
  CHECK(unpacked(data["scored"]["ordination"]["variables"]).maxCoeff() < 8);

  const nlohmann::json& entries = data["scored"]["variables"];
  CHECK(entries.size() == 8);
  check_mentions(entries.dump(),
                 {analysis.enriched[0].name, analysis.declined[0].name, "\"metadata\"", "\"table\""});
  for (const nlohmann::json& entry : entries) {
    const Eigen::VectorXd scores = analysis.enrichment.enriched.score.col(index_of(entry));
    check_close(unpacked(entry["enriched"]["scores"]), scores(ids.cast<Index>().eval()));
  }

  CHECK(data_in(page({.limits = {.variable_bytes = 1}}))["scored"]["variables"].size() == 1);
  CHECK(data_in(page({.limits = {.variable_reads = 1}}))["scored"]["variables"].size() == 1);
  CHECK(!data_in(page({.limits = {.members = 10}})).contains("samples"));
  check_mentions(complaint([&] { return page({.limits = {.nodes = -1}}); }), {"limit", "-1"});
}

TEST_CASE("a network with no node has a report") {
  const tmap::Mapper mapper{tmap::Pca{.components = 1}, tmap::GridCover{.resolution = 1},
                            tmap::Dbscan{.eps = 1.0, .min_samples = 2}, tmap::Euclidean{}};
  std::ostringstream out;
  tmap::write_report(out, mapper(column({0, 5, 10})));
  const nlohmann::json data = data_in(out.str());
  CHECK(data["counts"]["nodes"] == 0);
  CHECK(data["leftOut"][0]["count"] == 3);
}
