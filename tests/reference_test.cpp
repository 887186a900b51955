// Real cohorts against the answers of other implementations. Skipped without TMAP_DATA_DIR.

#include <boost/math/distributions/binomial.hpp>

#include "cohorts.hpp"

namespace {

struct Fgfp {
  tmap::Table taxa = cohort_table("fgfp/FGFP_genus_data.csv");
  tmap::Network network = tmap::Mapper{tmap::Pcoa{}, tmap::GridCover{40}}(taxa);
};

const Fgfp& fgfp() {
  static const Fgfp loaded;
  return loaded;
}

/// The two columns of a file, below its header.
std::vector<std::pair<Index, std::string>> read_pairs(const std::string& name) {
  std::ifstream file(shared("reference/fgfp/" + name));
  file.ignore(100, '\n');
  std::vector<std::pair<Index, std::string>> pairs;
  for (std::pair<Index, std::string> pair; file >> pair.first >> pair.second;) pairs.push_back(pair);
  return pairs;
}

IndexLists reference_members() {
  IndexLists members(592);
  for (const auto& [node, sample] : read_pairs("members.tsv"))
    members.at(node).push_back(tmap::detail::find_each({sample}, fgfp().taxa.samples())[0]);
  for (auto& list : members) std::ranges::sort(list);
  return members;
}

/// Our node for each of the reference's. Nodes with the same members are interchangeable.
Indices our_nodes() {
  IndexLists ours = tmap::members(fgfp().network);
  Indices nodes;
  for (const auto& members : reference_members()) {
    const auto found = std::ranges::find(ours, members);
    REQUIRE(found != ours.end());
    found->clear();
    nodes.push_back(found - ours.begin());
  }
  return nodes;
}

/// Given the sum of two binomial counts with the same p, the first is at most as spread as a binomial.
void check_binomial_agreement(const Eigen::MatrixXd& ours, const Eigen::MatrixXd& theirs) {
  constexpr double trials = 200'000;
  double least_likely = 1;
  double squares = 0;
  for (Index i = 0; i < ours.size(); ++i) {
    double a = std::round(ours(i) * (trials + 1)) - 1;
    double b = std::min(trials, std::round(theirs(i) * (trials + 1)) - 1);
    if (a + b > trials) std::tie(a, b) = std::pair(trials - a, trials - b);
    if (a + b == 0) continue;
    least_likely = std::min(least_likely, 2 * cdf(boost::math::binomial(a + b, 0.5), std::min(a, b)));
    squares += (a - b) * (a - b) / ((a + b) * (1 - (a + b) / (2 * trials)));
  }
  CHECK(least_likely > 0.001 / static_cast<double>(ours.size()));
  CHECK(squares / static_cast<double>(ours.size()) < 1.2);
  MESSAGE("least likely node: ", least_likely,
          "; mean squared z: ", squares / static_cast<double>(ours.size()));
}

Eigen::ArrayXd mid_ranks(const Eigen::ArrayXd& values) {
  return values.unaryExpr([&](double value) {
    return static_cast<double>((values < value).count() + (values <= value).count()) / 2;
  });
}

double spearman(const Eigen::ArrayXd& a, const Eigen::ArrayXd& b) {
  const Eigen::VectorXd x = mid_ranks(a) - mid_ranks(a).mean();
  const Eigen::VectorXd y = mid_ranks(b) - mid_ranks(b).mean();
  return x.normalized().dot(y.normalized());
}

}  // namespace

TEST_SUITE_BEGIN("reference" * doctest::skip(lacks_data()));

TEST_CASE("four cohorts give the original's networks") {
  const auto check = [](const tmap::Table& table, const tmap::GridCover& cover, double percentile, double eps,
                        const Indices& counts) {
    const tmap::Network network =
        tmap::Mapper{tmap::Pcoa{}, cover, tmap::Dbscan{tmap::Percentile{percentile}}}(table);
    Index memberships = 0;
    for (const auto& members : tmap::members(network)) memberships += std::ssize(members);
    CHECK(std::abs(std::get<double>(tmap::origin(network).parameters.at("eps")) - eps) < 1e-14);
    CHECK(Indices{tmap::node_count(network), static_cast<Index>(num_edges(network)),
                  table.sample_count() - std::ssize(tmap::samples_left_out(network)), memberships,
                  tmap::component_count(network)} == counts);
  };
  const tmap::Table daily = cohort_table("daily/Daily_stool_genus.csv");
  Indices kept = tmap::detail::first_indices(daily.sample_count());
  std::erase_if(kept, [&](Index i) { return daily.samples()[i] == "Stool69"; });

  check(fgfp().taxa, {40, 0.75}, 95, 0.15217313845597505, {592, 4176, 934, 5019, 7});
  check(tmap::select_samples(daily, kept), {50, 0.85}, 99, 0.22820305584204845, {391, 2801, 439, 2892, 4});
  check(cohort_table("emp/genus.tsv.gz"), {45, 0.75}, 95, 0.317174523798841, {1022, 6566, 1701, 9668, 27});
  check(cohort_table("hmp/genus.tsv.gz"), {95, 0.75}, 95, 0.17245887176285868, {1218, 7367, 5209, 29280, 49});
}

TEST_CASE("FGFP's lens, members and edges are the original's") {
  const tmap::Network& network = fgfp().network;
  const auto [lens, eigenvalues, trace] =
      tmap::principal_coordinates(tmap::TableSpace(fgfp().taxa, tmap::BrayCurtis{}), 2);
  CHECK(largest_gap(column({eigenvalues[0], eigenvalues[1], trace}),
                    column({22.729122144, 18.681121785, 116.639024633})) < 1e-8);
  const tmap::RowMatrix theirs = tmap::read_table(shared("reference/fgfp/lens.tsv")).to_dense();
  CHECK(largest_gap(lens.cwiseAbs(), theirs.cwiseAbs()) < 1e-10);

  CHECK(sorted(tmap::members(network)) == sorted(reference_members()));
  const Indices nodes = our_nodes();
  const auto edges = read_pairs("edges.tsv");
  CHECK(edges.size() == num_edges(network));
  for (const auto& [a, b] : edges) CHECK(edge(nodes[a], nodes[std::stoi(b)], network).second);

  const auto [radius, neighbourhoods] = tmap::neighbourhoods(network, tmap::Percentile{0.5});
  CHECK(radius == 1);
  CHECK(std::transform_reduce(neighbourhoods.begin(), neighbourhoods.end(), 0UL, std::plus(),
                              [](const auto& list) { return list.size(); }) == 8944);
}

TEST_CASE("p-values are within binomial error at every node, under both nulls and in both directions") {
  tmap::Variables all = tmap::encode(tmap::read_metadata(shared("data/cohorts/fgfp/FGFP_metadata_ready.tsv")),
                                     fgfp().taxa.samples());
  all.append(tmap::Variables(fgfp().taxa));
  const auto reference = [](const std::string& name) {
    return tmap::read_table(shared("reference/fgfp/p_" + name + ".tsv"));
  };
  const Names names = reference("enriched_shuffle_nodes").features();
  tmap::Variables variables(all.samples());
  for (const std::string& name : names) variables.add(name, all.values(all.index_of(name)));

  const Indices nodes = our_nodes();
  const Indices columns = tmap::detail::first_indices(variables.size());
  const auto check = [&](const tmap::Enrichment& found, const std::string& null) {
    check_binomial_agreement(found.enriched.p(nodes, columns),
                             reference("enriched_shuffle_" + null).to_dense());
    check_binomial_agreement(found.declined.p(nodes, columns),
                             reference("declined_shuffle_" + null).to_dense());
  };
  check(tmap::Safe{200'000}(fgfp().network, variables), "samples");
  check(tmap::Safe{.permutations = 200'000, .null = tmap::ShuffleNodes{}}(fgfp().network, variables),
        "nodes");
}

TEST_CASE("shuffling nodes gives the authors' ranking of genera") {
  const tmap::Variables genera(fgfp().taxa);
  const tmap::Summary ours = tmap::summarize(
      fgfp().network, genera, tmap::Safe{.null = tmap::ShuffleNodes{}}(fgfp().network, genera));
  const tmap::Metadata published = tmap::read_metadata(shared("reference/fgfp/published_genus_summary.csv"));
  const tmap::Variables joined = tmap::encode(published, fgfp().taxa.features());
  const Eigen::ArrayXd theirs = joined.values(joined.index_of("SAFE enriched score"));

  std::vector<double> our_common;
  std::vector<double> their_common;
  for (const tmap::SummaryRow& row : ours) {
    if (10 * (genera.values(row.variable).array() > 0).count() < genera.length()) continue;
    our_common.push_back(row.enriched_score);
    their_common.push_back(theirs[row.variable]);
  }
  const auto in_their_top_ten = [&](const tmap::SummaryRow& row) {
    return (theirs > theirs[row.variable]).count() < 10;
  };
  const auto shared_leaders = std::ranges::count_if(std::span(ours).first(10), in_their_top_ten);
  const double correlation = spearman(column(our_common), column(their_common));
  CHECK(our_common.size() == 134);
  CHECK(correlation >= 0.98);
  CHECK(shared_leaders >= 9);
  MESSAGE("Spearman: ", correlation, "; of the top ten: ", shared_leaders);
}

TEST_CASE("noise has an enriched or a declined node in no more variables than alpha allows") {
  constexpr Index count = 500;
  const Eigen::ArrayXXd normal = random_normals(1106, count, 1);
  const Eigen::ArrayXd first_axis = tmap::origin(fgfp().network).lens.col(0);
  const double median = tmap::Percentile{50}.of({first_axis.begin(), first_axis.end()});
  const std::map<std::string, Eigen::MatrixXd> kinds{
      {"normal", normal},
      {"binary", (random_normals(1106, count, 2).array() > 0.5).cast<double>()},
      {"skewed", random_normals(1106, count, 3).array().exp()},
      {"missing over half", (first_axis > median)
                                .replicate(1, count)
                                .select(tmap::missing, random_normals(1106, count, 4).array().exp())}};
  for (const auto& kind : kinds) {
    const tmap::Enrichment found = tmap::Safe{}(fgfp().network, tmap::Variables(kind.second));
    const Index alarms =
        (found.enriched.q.cwiseMin(found.declined.q).colwise().minCoeff().array() <= found.alpha).count();
    CHECK(static_cast<double>(alarms) <= found.alpha * count);
    MESSAGE(kind.first, ": ", alarms, " of ", count);
  }
}

TEST_CASE("UniFrac gives QIIME's answers, for an empty sample too") {
  const auto file = [](const std::string& name) {
    return shared("data/formats/unifrac_reference/qiime191_" + name);
  };
  const tmap::Tree tree = tmap::read_tree(file("tree.nwk"));
  const tmap::Table counts = tmap::read_table(file("otu-table.tsv"));
  const auto check = [&](const auto& metric) {
    const tmap::DistanceMatrix expected = tmap::read_distances(file(std::string(metric.name) + "_dm.txt"));
    tmap::RowMatrix values = tmap::RowMatrix::Zero(expected.size(), counts.feature_count());
    values(tmap::detail::find_each(counts.samples(), expected.samples()), Eigen::seqN(0, values.cols())) =
        counts.to_dense();
    tmap::RowMatrix gaps =
        all_distances(tmap::TableSpace(tmap::Table(values, expected.samples(), counts.features()), metric)) -
        expected.matrix();
    if (metric.name ==
        "weighted_unifrac") {  // QIIME 1 writes 1 for an empty sample; the sum's own value is its mean depth.
      const Index empty = tmap::detail::find_each({"not16S.1"}, expected.samples())[0];
      gaps.row(empty).setZero();
      gaps.col(empty).setZero();
    }
    CHECK(gaps.cwiseAbs().maxCoeff() < 1e-11);
  };
  check(tmap::UnweightedUnifrac{tree});
  check(tmap::WeightedUnifrac{tree});
  check(tmap::WeightedNormalizedUnifrac{tree});
}

TEST_SUITE_END();
