// The statistics of real cohorts against vegan's, and calibration under their designs. Skipped without
// TMAP_DATA_DIR.

#include "cohorts.hpp"

namespace {

struct Cohort {
  tmap::Table taxa;
  tmap::Metadata metadata;
  tmap::Network network = tmap::Mapper{}(taxa);
  Index size = taxa.sample_count();

  Cohort(const std::string& table, const std::string& factors)
      : taxa(cohort_table(table)), metadata(tmap::read_metadata(shared("data/cohorts/" + factors))) {}

  [[nodiscard]] tmap::Design design(const tmap::DesignOptions& options = {}) const {
    return tmap::encode(metadata, taxa.samples(), {.design = options}).design;
  }
  [[nodiscard]] Eigen::MatrixXd noise(std::uint64_t seed) const { return random_normals(size, 1000, seed); }

  /// The share of `values` with an association p within 0.05, and the share of SAFE's p-values that are.
  [[nodiscard]] std::pair<double, double> alarms(const Eigen::MatrixXd& values, const tmap::Design& design,
                                                 Index permutations = 399) const {
    tmap::Variables variables(values);
    variables.design = design;
    const tmap::Enrichment found = tmap::Safe{permutations}(network, variables);
    const auto count = static_cast<double>(values.cols());
    return {static_cast<double>(
                std::ranges::count_if(found.associations, [](const auto& test) { return test.p <= 0.05; })) /
                count,
            (found.enriched.p.array() <= 0.05).cast<double>().mean()};
  }

  /// Within 3.3 binomial standard errors of 5%.
  void check_calibrated(const std::string& kind, const Eigen::MatrixXd& values,
                        const tmap::Design& design = {}) const {
    const auto [associated, enriched] = alarms(values, design);
    const std::string undeclared =
        design.description() == "samples"
            ? ""
            : tmap::detail::message("; undeclared, ", alarms(values.leftCols(200), {}, 99).first);
    MESSAGE(kind, ": ", associated, " associated, ", enriched, " of nodes", undeclared);
    CHECK(std::abs(associated - 0.05) < 0.023);
    CHECK(enriched < 0.06);
  }

  void check_subjects(const std::string& name, const std::string& leader) const {
    const tmap::Design found = design();
    REQUIRE(found.subjects);
    Eigen::VectorX<Index> subjects =
        found.subjects.value_or(tmap::DesignColumn{}).values.unaryExpr([](double id) {
          return std::isnan(id) ? -1 : static_cast<Index>(id);
        });
    for (Index next = subjects.maxCoeff() + 1; Index& subject : subjects)
      subject = subject < 0 ? next++ : subject;
    const Eigen::MatrixXd constant = noise(1)(subjects, Eigen::seqN(0, 1000));
    check_calibrated(name + ", constant within subjects", constant, found);
    check_calibrated(name + ", nearly so", constant + 0.3 * noise(2), found);
    check_calibrated(name + ", binary and partly missing",
                     (noise(3).array() > 1).select(tmap::missing, (constant.array() > 0.5).cast<double>()),
                     found);

    const tmap::Variables factors = tmap::encode(metadata, taxa.samples());
    check_mentions(tmap::summarize(network, factors, tmap::Safe{1000}(network, factors))[0].name, {leader});
  }
};

}  // namespace

TEST_SUITE_BEGIN("reference" * doctest::skip(lacks_data()));

TEST_CASE("envfit, PERMANOVA and ANOSIM give vegan's statistics") {
  const tmap::TableSpace space(cohort_table("fgfp/FGFP_genus_data.csv"), tmap::BrayCurtis{});
  const tmap::Metadata expected = tmap::read_metadata(shared("reference/fgfp/vegan_statistics.tsv"));
  const tmap::Variables all =
      tmap::encode(tmap::read_metadata(shared("data/cohorts/fgfp/FGFP_metadata.tsv")), space.samples());
  const tmap::Variables variables = all.select(tmap::Among(expected.samples).in(all));
  const auto envfit = tmap::envfit(tmap::Pcoa{}(space), variables, {9});
  const auto permanova = tmap::permanova(space, variables, {9});
  const auto anosim = tmap::anosim(space, variables, {9});
  REQUIRE(envfit.size() == expected.samples.size());
  for (std::size_t row = 0; row < envfit.size(); ++row) {
    CHECK(envfit[row].name == expected.samples[row]);
    const std::map<std::string, double> ours{{"envfit_r2", envfit[row].statistic},
                                             {"permanova_r2", permanova[row].statistic},
                                             {"permanova_f", permanova[row].pseudo_f},
                                             {"anosim_r", anosim[row].statistic}};
    for (const auto& entry : ours) {
      const std::string& theirs = expected.column(entry.first).cells[row];
      CHECK_MESSAGE(
          (theirs == "NA" ? std::isnan(entry.second) : std::abs(entry.second - std::stod(theirs)) < 1e-6),
          entry.first, " ", entry.second, " ", theirs);
    }
  }
}

TEST_CASE("the association test is calibrated on FGFP, with declared confounders too") {
  const Cohort fgfp("fgfp/FGFP_genus_data.csv", "fgfp/FGFP_metadata.tsv");
  const Eigen::VectorXd axis = tmap::origin(fgfp.network).lens.col(0);
  const tmap::DesignColumn halves{"half", (axis.array() > 0).cast<double>()};
  fgfp.check_calibrated("normal", fgfp.noise(1));
  fgfp.check_calibrated("skewed", (1.5 * fgfp.noise(2)).array().exp());
  fgfp.check_calibrated("rare binary", (fgfp.noise(3).array() > 2.3).cast<double>());
  fgfp.check_calibrated(
      "skewed and half missing",
      (axis.array() > 0).replicate(1, 1000).select(tmap::missing, fgfp.noise(4).array().exp()));
  fgfp.check_calibrated("a stratum's own mean and spread",
                        (fgfp.noise(5).array() + 1).colwise() * (1 + halves.values.array()),
                        {.strata = halves});
  fgfp.check_calibrated("binary, and confounded",
                        ((fgfp.noise(7).colwise() + 10 * axis).array() > 1).cast<double>(),
                        {.confounders = {{"axis", axis, false}}});
  fgfp.check_calibrated("confounded", fgfp.noise(6).colwise() + 5 * axis,
                        {.confounders = {{"axis", axis, false}}});
}

TEST_CASE("with no flag, noise that belongs to subjects is no finding, and real structure still leads") {
  Cohort("hmp/genus.tsv.gz", "hmp/HMPv35_100nt.txt").check_subjects("HMP", "HMPbodysupersite=");
  Cohort("emp/genus.tsv.gz", "emp/emp_qiime_mapping_subset_2k.tsv").check_subjects("EMP", "empo_1=");
}

TEST_CASE("noise that is autocorrelated along the Daily series is no finding") {
  const Cohort daily("daily/Daily_stool_genus.csv", "daily/Daily_metadata.csv");
  const tmap::Design design = daily.design({.time = "COLLECTION_DAY"});
  Eigen::MatrixXd values = daily.noise(1);
  const tmap::detail::Layering layering(daily.size, design);
  for (const auto& series : layering.layers().back().classes)
    for (std::size_t k = 1; k < series.size(); ++k)
      values.row(series[k]) = 0.9 * values.row(series[k - 1]) + std::sqrt(0.19) * values.row(series[k]);
  daily.check_calibrated("autocorrelated", values, design);
  daily.check_calibrated("and partly missing", (daily.noise(2).array() > 0.8).select(tmap::missing, values),
                         design);
}

TEST_SUITE_END();
