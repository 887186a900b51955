#include <limits>

#include <tmap/formats/saved_network.hpp>
#include <tmap/io/graphml.hpp>

#include "support.hpp"

namespace {

std::string saved(const tmap::Network& network) {
  std::ostringstream out;
  tmap::save_network(out, network);
  return out.str();
}

std::string version_1() {
  return tmap::Input(fs::path(TMAP_TEST_DATA) / "network_version_1.json").take_all();
}

std::string error_after(const std::string& from, const std::string& to) {
  std::string text = version_1();
  text.replace(text.find(from), from.size(), to);
  return complaint<tmap::FileError>([&] { return tmap::load_network({"in.json", text}); });
}

}  // namespace

// The file must never change: it stands for what users have stored.
TEST_CASE("a network of version 1 loads whole") {
  const tmap::Network network = tmap::load_network({"in.json", version_1()});
  const tmap::NetworkOrigin& origin = tmap::origin(network);
  CHECK(origin.samples == Names{"001", "</script><b>x", "a & \"b\"", "体重"});
  CHECK(Eigen::MatrixXd(origin.lens) == Eigen::MatrixXd{{0, 0.1}, {0.5, -0.2}, {1, 1e-300}, {9, 0}});
  CHECK(origin.lens.axes == Names{"PC1", "PC2"});
  CHECK(origin.lens.explained_variance == Eigen::Vector2d(0.75, 0.125));
  CHECK(origin.parameters == tmap::Parameters{{"eps", 1.0},
                                              {"filter", "pcoa"},
                                              {"height", std::numeric_limits<double>::infinity()},
                                              {"keep_noise", false},
                                              {"resolution", Index{3}}});
  CHECK(tmap::members(network) == IndexLists{{0, 1}, {1, 2}, {2}});
  CHECK(network[2].cell == 4);
  CHECK(network[1].position == Eigen::Vector2d(0.75, -0.1));
  CHECK(num_edges(network) == 2);
  CHECK(network[edge(1, 2, network).first].shared == 1);
  CHECK(tmap::samples_left_out(network) == Indices{3});
}

TEST_CASE("any network comes back bit for bit, and scores the same") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const tmap::Table table(random_abundances(120, 12, 0.6, seed));
    const tmap::Network network = tmap::Mapper{}(table);
    const tmap::Network again = tmap::load_network({"in.json", saved(network)});
    CHECK(saved(again) == saved(network));
    CHECK(Eigen::MatrixXd(tmap::origin(again).lens) == Eigen::MatrixXd(tmap::origin(network).lens));
    CHECK(tmap::origin(again).parameters == tmap::origin(network).parameters);
    CHECK(tmap::Safe{99}(again, tmap::Variables(table)).enriched.p ==
          tmap::Safe{99}(network, tmap::Variables(table)).enriched.p);
  }
  CHECK(num_vertices(tmap::load_network({"in.json", saved(tmap::Network())})) == 0);
}

TEST_CASE("a share of the variance that is not known comes back as missing") {
  tmap::Network network = tmap::load_network({"in.json", version_1()});
  network[boost::graph_bundle].lens.explained_variance[1] = tmap::missing;
  const tmap::Network again = tmap::load_network({"in.json", saved(network)});
  CHECK(tmap::origin(again).lens.explained_variance[0] == 0.75);
  CHECK(std::isnan(tmap::origin(again).lens.explained_variance[1]));
}

TEST_CASE("a newer or damaged network is refused") {
  check_mentions(error_after(R"("version":1)", R"("version":2)"),
                 {"in.json", "version 2", "newer", "upgrade"});
  check_mentions(error_after("tmap network", "other"), {"not a network that tmap saved"});
  check_mentions(error_after(R"("members":[1,2])", R"("members":[1,4])"), {"node 1", "damaged"});
  check_mentions(error_after(R"("members":[1,2])", R"("members":[])"), {"node 1"});
  check_mentions(error_after(R"("target":2)", R"("target":3)"), {"'edges'"});
  check_mentions(error_after("[9.0,0.0]", "[9.0]"), {"'lens'"});
  check_mentions(error_after(R"("001")", R"("体重")"), {"'samples'"});
  check_mentions(complaint([] { return tmap::load_network({"in.json", version_1().substr(0, 300)}); }),
                 {"cut off"});
}

TEST_CASE("GraphML keeps names as text, and leaves out what is missing") {
  const tmap::Network network = tmap::load_network({"in.json", version_1()});
  std::ostringstream out;
  tmap::write_graphml(out, network,
                      tmap::NodeVariables(Eigen::MatrixXd{{1.5, 0}, {tmap::missing, 0}, {3, 0}},
                                          {"a<\"\n\x01\xFF>", "size"}));

  std::map<std::string, std::string> names;
  std::map<std::string, Names> values;
  std::string key;
  const auto start = [&](std::string_view element, const tmap::detail::XmlAttributes& attributes) {
    if (element == "key") names[std::string(attributes["id"])] = attributes["attr.name"];
    key = attributes["key"];
  };
  const auto end = [&](std::string_view element, std::string_view text) {
    if (element == "data") values[names.at(key)].emplace_back(text);
  };
  tmap::detail::read_xml({"out.graphml", out.str()}, {start, end});
  CHECK(values["members"] == Names{"001, </script><b>x", "</script><b>x, a & \"b\"", "a & \"b\""});
  CHECK(values["a<\"\n\uFFFD\uFFFD>"] == Names{"1.5", "3"});
  CHECK(values["size"] == Names{"2", "2", "1"});
  CHECK(values["lens PC1"] == Names{"0.25", "0.75", "1"});
  CHECK(values["shared"] == Names{"1", "1"});
}
