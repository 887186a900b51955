#include <set>

#include <tmap/figure.hpp>

#include "drawn.hpp"

namespace {

using tmap::FigureOptions;
using tmap::NodeAmounts;

/// A chain of nodes with two samples each, which lie from left to right on the lens.
tmap::Network chain_network(Index nodes, Index axes = 2) {
  tmap::Network network(nodes);
  network[boost::graph_bundle] = {
      tmap::detail::checked_names({}, 2 * nodes, "sample"), random_normals(2 * nodes, axes, 1), {}};
  for (Index node = 0; node < nodes; ++node) {
    network[node] = {
        {2 * node, 2 * node + 1}, node, Eigen::VectorXd::Constant(axes, static_cast<double>(node))};
    if (node > 0) add_edge(node - 1, node, network);
  }
  return network;
}

/// The nodes of a chain that was drawn on its lens in one panel, in their order.
std::vector<Drawn::Disc> chain_discs(const tmap::Colouring& colouring, Index nodes) {
  std::vector discs =
      Drawn(network_figure(chain_network(nodes), {colouring}, {.placement = tmap::Placement::lens})).discs;
  discs.resize(nodes);
  std::ranges::sort(discs, {}, [](const Drawn::Disc& disc) { return disc.centre.x(); });
  return discs;
}

Names fills_of(const std::vector<Drawn::Disc>& discs) {
  Names fills;
  for (const Drawn::Disc& disc : discs) fills.push_back(disc.fill);
  return fills;
}

/// Made-up findings about variables with these names, in falling order of score.
struct NamedFindings {
  tmap::Summary summary;
  tmap::ScoreOrdination ordination;
  tmap::CoenrichmentNetwork pairs;
  tmap::Network network;
  std::vector<tmap::Colouring> colourings;

  explicit NamedFindings(const Names& names, std::uint64_t seed = 0)
      : network(chain_network(std::ssize(names))) {
    const Index count = std::ssize(names);
    tmap::Random random(seed);
    ordination = {tmap::detail::first_indices(count), random_normals(count, 2, seed).array().cube().matrix()};
    for (Index i = 0; i < count; ++i) {
      const auto source = i % 3 == 2 ? tmap::Source::table : tmap::Source::metadata;
      const auto score = static_cast<double>(count - i);
      summary.push_back({.name = names[i],
                         .source = source,
                         .variable = i,
                         .enriched_score = score,
                         .association = {.q = random.uniform(), .effect = random.uniform()}});
      add_vertex({names[i], source, i, 1, score}, pairs);
      if (i > 0) add_edge(random.below(i), i, {1 + 50 * random.uniform()}, pairs);
      if (i < 4)
        colourings.emplace_back(NodeAmounts{names[i], random_normals(count, 1, i) * std::pow(10, 5 * i - 8)});
    }
    colourings.emplace_back(tmap::NodeClasses{"Classes", names});
  }

  [[nodiscard]] std::vector<Drawn> all_figures(FigureOptions options = {}) const {
    std::vector figures{
        Drawn(network_figure(network, colourings, options)), Drawn(ranking_figure(summary, options)),
        Drawn(ordination_figure(ordination, summary, options)), Drawn(coenrichment_figure(pairs, options))};
    options.placement = tmap::Placement::lens;
    figures.emplace_back(network_figure(network, colourings, options));
    return figures;
  }
};

Names random_names(Index count, std::uint64_t seed) {
  const Names pieces{"i", "W", "m", "_", " ", "=", "Bacteroides", "体重", "é", "Ж", "&"};
  tmap::Random random(seed);
  Names names;
  for (Index i = 0; i < count; ++i) {
    std::string& name = names.emplace_back(std::to_string(i));
    for (Index left = random.below(i % 7 == 0 ? 90 : 8); left > 0; --left)
      name += pieces[random.below(std::ssize(pieces))];
  }
  return names;
}

/// CIE relative luminance.
double luminance(const std::string& colour) {
  double sum = 0;
  for (std::size_t at = 1; const double weight : {0.2126, 0.7152, 0.0722}) {
    sum += weight * std::pow(std::stoi(colour.substr(at, 2), nullptr, 16) / 255.0, 2.2);
    at += 2;
  }
  return sum;
}

}  // namespace

TEST_CASE("amounts run along viridis, and missing ones are grey") {
  CHECK(fills_of(chain_discs(NodeAmounts{"x", column({10, tmap::missing, 0, 5})}, 4)) ==
        Names{"#fde725", "#cccccc", "#440154", "#21918c"});
  CHECK(fills_of(chain_discs(NodeAmounts{"x", column({3, 3})}, 2)) == Names{"#21918c", "#21918c"});
  const Drawn gap(network_figure(chain_network(2), {NodeAmounts{"x", column({1, tmap::missing})}}));
  CHECK((gap.says("Missing") && gap.says("1")));
  const Drawn nothing(network_figure(chain_network(1), {NodeAmounts{"x", column({tmap::missing})}}));
  CHECK((nothing.says("Missing") && !nothing.says("Mean")));
}

TEST_CASE("a higher score is darker, and significant nodes are ringed") {
  for (const auto direction : {tmap::Direction::enriched, tmap::Direction::declined}) {
    const std::vector discs =
        chain_discs(tmap::NodeScores{"x", Eigen::VectorXd::LinSpaced(30, 0, 1), {28, 29}, direction}, 30);
    for (Index node = 1; node < 30; ++node) {
      CHECK(luminance(discs[node].fill) < luminance(discs[node - 1].fill));
      CHECK((discs[node].stroke == "#222222") == (node >= 28));
    }
  }
}

TEST_CASE("classes are listed by size, and small ones share a colour") {
  const tmap::NodeClasses classes{"", {"b", "", "a", "b", "c", "d", "a", "b"}, "Nothing"};
  const Drawn drawn(network_figure(chain_network(8), {classes}, {.top = 2}));
  for (const char* key : {"b (3)", "a (2)", "2 others (2)", "Nothing (1)"})
    CHECK_MESSAGE(drawn.says(key), key);
  CHECK(fills_of(chain_discs(classes, 8)) ==
        Names{"#0072b2", "#cccccc", "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#0072b2"});
}

TEST_CASE("colourings come from the library's results") {
  const tmap::Network network = chain_network(3);
  const tmap::Metadata metadata{
      origin(network).samples,
      {{"site", {"gut", "gut", "skin", "", "", ""}}, {"age", {"1", "3", "5", "", "", ""}}}};
  const tmap::Variables variables = encode(metadata, metadata.samples, {.min_level_size = 1});
  CHECK(by_level(network, variables, "site").values == Names{"gut", "skin", ""});
  CHECK(by_mean(network, variables, "age").values.head(2) == Eigen::Vector2d(2, 5));
  const Index age = variables.index_of("age");
  CHECK(by_stratum(variables, {{age, tmap::unassigned}, {}}).values == Names{"age", ""});
  check_mentions(complaint([&] { return by_level(network, variables, "age"); }), {"'age'", "a text column"});

  Eigen::MatrixXd p = Eigen::MatrixXd::Ones(3, variables.size());
  const tmap::Significance nowhere = tmap::significance(p, 0.001, tmap::Correction::none);
  p(1, age) = 0.001;
  const tmap::Enrichment enrichment{nowhere, tmap::significance(p, 0.001, tmap::Correction::none)};
  const tmap::NodeScores low = by_score(variables, enrichment, "age", tmap::Direction::declined);
  CHECK((low.significant == Indices{1} && low.values == Eigen::Vector3d(0, 1, 0)));
  CHECK(by_score(variables, enrichment, "age").significant.empty());
}

TEST_CASE("a ranking puts each name beside its own bars, and envfit's R squared") {
  // On the lens, A is the first axis, B is at right angles to both, and C is half of each.
  Eigen::MatrixXd lens(4, 2);
  lens << 1, 1, 1, -1, -1, 1, -1, -1;
  Eigen::MatrixXd values(4, 3);
  values << 1, 1, 2, 1, -1, 0, -1, -1, -2, -1, 1, 0;
  const tmap::Summary summary{{.name = "C", .variable = 2, .enriched_score = 8},
                              {.name = "A", .variable = 0, .enriched_score = 4},
                              {.name = "B", .variable = 1, .enriched_score = 2}};
  const Drawn drawn(ranking_figure(summary, lens, tmap::Variables(values, {"A", "B", "C"})));
  const auto bars_beside = [&](const std::string& name) {
    std::vector<double> lengths;
    for (const auto& [box, fill] : drawn.rectangles)
      if (fill == "#0072b2" && std::abs(box.center().y() - drawn.box_of(name).center().y()) < 2)
        lengths.push_back(box.sizes().x());
    return lengths;
  };
  for (const auto& [name, score, fit] :
       {std::tuple("C", "8.0", "0.500"), {"A", "4.0", "1.000"}, {"B", "2.0", "0.000"}})
    for (const char* value : {score, fit})
      CHECK(std::abs(drawn.box_of(value).center().y() - drawn.box_of(name).center().y()) < 1);
  CHECK(drawn.box_of("C").center().y() < drawn.box_of("A").center().y());
  CHECK(bars_beside("C").at(0) == doctest::Approx(4 * bars_beside("B").at(0)).epsilon(0.01));
  CHECK(bars_beside("A").at(1) == doctest::Approx(2 * bars_beside("C").at(1)).epsilon(0.01));
}

TEST_CASE("an ordination is to scale, and each point has its own name") {
  const NamedFindings found({"A", "B", "C", "D", "E"}, 5);
  const tmap::Summary reversed(found.summary.rbegin(), found.summary.rend());
  const Drawn drawn(ordination_figure(found.ordination, reversed, {.focus = {"B", "D"}}));
  const auto place = [&](Index i) {
    return std::ranges::find(drawn.discs, found.summary[i].name, &Drawn::Disc::hint)->centre;
  };
  const Eigen::MatrixXd offsets = found.ordination.positions.rowwise() - found.ordination.positions.row(0);
  const double scale = (place(1) - place(0)).norm() / offsets.row(1).norm();
  for (Index i = 1; i < 5; ++i)
    CHECK((place(i) - place(0) - scale * Eigen::Vector2d(offsets(i, 0), -offsets(i, 1))).norm() < 0.5);
  CHECK((drawn.says("B") && drawn.says("D") && !drawn.says("A")));
  CHECK(drawn.box_of("B").exteriorDistance(place(1)) < 25);
}

TEST_CASE("a co-enrichment figure shows the heaviest partners of those in focus, and says what it left out") {
  tmap::CoenrichmentNetwork graph;
  for (const char* name : {"site=gut", "site=skin", "weak", "strong", "far"})
    add_vertex({.name = name}, graph);
  for (const auto& [a, b, weight] : {std::tuple(3, 4, 99.0), {0, 3, 9.0}, {0, 1, 5.0}, {0, 2, 2.0}})
    add_edge(a, b, {weight}, graph);
  const Drawn around(coenrichment_figure(graph, {.top = 3, .focus = {"site"}}));
  CHECK((around.says("strong") && around.says("site=skin") && !around.says("weak") && !around.says("far")));
  CHECK(around.says("Shows 3 of 5 variables and 2 of 4 co-enriched pairs."));
  CHECK(Drawn(coenrichment_figure(graph, {.focus = {"site"}, .shows_partners = false}))
            .says("Shows 2 of 5 variables and 1 of 4 co-enriched pairs."));
}

TEST_CASE("labels and groups apply to a column's levels, and lineages are cut to their taxa") {
  const NamedFindings found({"site=gut", "site=skin", "k__B;g__Prevotella;s__copri", "age",
                             "k__B;f__Rikenellaceae;g__", "k__B|g__Dorea|s__Dorea_longicatena"});
  const Drawn drawn(ordination_figure(
      found.ordination, found.summary,
      {.labels = {{"site", "Site"}, {"site=skin", "Forearm"}}, .groups = {{"site", "Body"}}}));
  for (const char* words : {"Site=gut", "Forearm", "Prevotella copri", "unclassified Rikenellaceae",
                            "Dorea_longicatena", "Body", "Metadata", "Features"})
    CHECK_MESSAGE(drawn.says(words), words);
  const auto fill = [&](const char* name) {
    return std::ranges::find(drawn.discs, name, &Drawn::Disc::hint)->fill;
  };
  CHECK(fill("site=gut") == fill("site=skin"));
  CHECK(fill("site=gut") != fill("age"));
}

TEST_CASE("any name stays text in every figure") {
  const Names names{"</script><b>x", "a & b", "c", "体重", "\"q\" ]]>", "d", "bell\a \xFF"};
  for (const Drawn& drawn : NamedFindings(names).all_figures({.title = "<i>&amp;"})) {
    for (const char* words : {"</script><b>x", "a & b", "体重", "<i>&amp;"})
      CHECK_MESSAGE(drawn.says(words), words);
    for (const auto& [element, count] : drawn.elements)
      CHECK(tmap::detail::is_one_of(element, {"svg", "rect", "path", "circle", "text", "title"}));
  }
}

TEST_CASE("text never meets other text or leaves the page, at any width") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    INFO("seed ", seed);
    const Names names = random_names(1 + tmap::Random(seed).below(80), seed);
    const FigureOptions options{.width = std::array{60.0, 85.0, 120.0, 170.0}.at(seed % 4),
                                .title = names[0]};
    for (const Drawn& drawn : NamedFindings(names, seed).all_figures(options)) drawn.check_legible();
  }
}

TEST_CASE("labels that find no room are counted, and none covers a labelled point") {
  NamedFindings found(random_names(200, 3));
  found.ordination.positions.bottomRows(198).setZero();
  const Drawn drawn(ordination_figure(found.ordination, found.summary, {.top = 200}));
  drawn.check_legible();
  Index labels = 0;
  for (const auto& [box, fill] : drawn.rectangles) {
    if (fill != "#ffffff") continue;
    ++labels;
    CHECK(std::ranges::none_of(drawn.discs, [&, label = box](const Drawn::Disc& disc) {
      return label.exteriorDistance(disc.centre) < disc.radius - 0.05;
    }));
  }
  CHECK(labels > 15);
  check_mentions(drawn.texts.back().words, {"no room for " + std::to_string(200 - labels) + " labels"});
}

TEST_CASE("long text is cut in the middle, between characters") {
  using namespace tmap::detail::drawing;
  CHECK(text_width("Hi W", {10}) == doctest::Approx(7.22 + 2.22 + 2.78 + 9.44));  // Helvetica's metrics.
  CHECK(shortened("一二三四五六七八九十", {10}, 65) == "一二…八九十");
  CHECK(wrapped("一二三四五 ab cd", {10}, 35) == Names{"一二三", "四五 ab", "cd"});
}

TEST_CASE("empty and tiny results say what they are") {
  CHECK(Drawn(tmap::network_figure({})).says("The network has no node."));
  CHECK(Drawn(tmap::ranking_figure({})).says("There is no variable to rank."));
  CHECK(Drawn(tmap::coenrichment_figure({})).says("No pair of variables is co-enriched."));
  check_mentions(Drawn(tmap::ordination_figure({}, {})).texts.at(0).words, {"No variable is enriched"});
  for (const Drawn& drawn : NamedFindings({"only"}).all_figures()) {
    drawn.check_legible();
    for (const Drawn::Disc& disc : drawn.discs) CHECK((disc.radius <= 7 && drawn.page.contains(disc.centre)));
  }
  CHECK(Drawn(network_figure(chain_network(4, 1), {}, {.placement = tmap::Placement::lens})).says("axis1"));
}

TEST_CASE("a figure has the width asked for, and refuses what it cannot draw") {
  const tmap::Network network = chain_network(3);
  check_mentions(network_figure(network, {}, {.width = 85}), {R"(width="85mm")"});
  const auto refusal = [&](const std::vector<tmap::Colouring>& colourings, const FigureOptions& options) {
    return complaint<tmap::InvalidArgument>([&] { return network_figure(network, colourings, options); });
  };
  check_mentions(refusal({}, {.width = 5}), {"width is 5"});
  check_mentions(refusal({NodeAmounts{"short", column({1})}}, {}), {"'short'", "one for each node"});
  check_mentions(refusal({9, by_size(network)}, {.columns = 9}), {"columns is 9", "at most 4"});
}
