// The association test, study designs, and the classic tests.

#include "support.hpp"

namespace {

/// Forty subjects with four samples each, close together on a sheet. Its halves are two batches, and it is in
/// time order.
struct SmallStudy {
  static constexpr Index size = 160;
  Eigen::VectorXd subjects = Eigen::VectorXd::LinSpaced(size, 0, size - 1).array().unaryExpr([](double i) {
    return std::floor(i / 4);
  });
  Eigen::MatrixXd points =
      random_normals(40, 2, 1)(subjects.cast<Index>(), Eigen::seqN(0, 2)) + 0.2 * random_normals(size, 2, 2);
  tmap::AnySpace space = euclidean_space(points);
  tmap::Network network = tmap::Mapper{tmap::GivenLens{points}, tmap::GridCover{8}, tmap::Dbscan{0.6}}(space);
  tmap::DesignColumn by_subject{"who", subjects};
  tmap::DesignColumn by_batch{"batch", (points.col(0).array() > 0).cast<double>()};
  tmap::DesignColumn by_time{"day", Eigen::VectorXd::LinSpaced(size, 0, 1), false};
  tmap::DesignColumn by_age{"age", points.col(1), false};

  /// Normal, rare and skewed, each without gaps and with.
  static Eigen::MatrixXd mixed_values() {
    Eigen::MatrixXd values = random_normals(size, 6, 3);
    values.middleCols(2, 2) = (values.middleCols(2, 2).array() > 1.8).cast<double>();
    values.rightCols(2) = values.rightCols(2).array().exp();
    for (const Index j : {1, 3, 5})
      values.col(j) = (random_normals(size, 1, j).array() > 0.7).select(tmap::missing, values.col(j));
    return values;
  }

  /// One shuffle of `values` under a design, and what it is compared with.
  static std::pair<Eigen::VectorXd, Eigen::VectorXd> shuffled(const tmap::Design& design,
                                                              const Eigen::VectorXd& values) {
    const tmap::detail::Layering layering(size, design);
    const tmap::detail::SplitVariable split(layering, values);
    Eigen::VectorXd drawn(size);
    tmap::detail::LayeredValues<double, 1>(layering, std::array{&split.parts})
        .draw(layering.draw(0, 0, true), drawn.data());
    return {drawn + 0 * values, split.values};
  }
};

Eigen::VectorXd rising(const Eigen::VectorXd& values) {
  std::vector<double> present = tmap::detail::observed(values);
  std::ranges::sort(present);
  return column(present);
}

tmap::Variables encoded(const std::string& text, const Names& samples,
                        const tmap::DesignOptions& design = {}) {
  return tmap::encode(tmap::read_metadata({"in.csv", text}), samples,
                      {.min_level_size = 2, .design = design});
}

double share_found(const auto& tests) {
  return static_cast<double>(std::ranges::count_if(tests, [](const auto& test) { return test.p <= 0.05; })) /
         static_cast<double>(tests.size());
}

}  // namespace

TEST_CASE_FIXTURE(SmallStudy, "the association test gives what its definition gives") {
  constexpr Index permutations = 203;
  const Eigen::MatrixXd values = mixed_values();
  const tmap::Enrichment found =
      tmap::Safe{.permutations = permutations, .hops = 1}(network, tmap::Variables(values));
  Eigen::MatrixXd weights = Eigen::MatrixXd::Zero(tmap::node_count(network), size);
  for (Index node = 0; const auto& near : tmap::neighbourhoods(network, 1).nodes) {
    for (const Index other : near)
      weights.row(node)(network[other].members).array() +=
          1 / static_cast<double>(network[other].members.size());
    ++node;
  }
  for (Index j = 0; j < values.cols(); ++j) {
    Indices seen = tmap::detail::first_indices(size);
    std::erase_if(seen, [&](Index i) { return std::isnan(values(i, j)); });
    const Eigen::MatrixXd raw = weights(Eigen::seqN(0, weights.rows()), seen);
    const Eigen::MatrixXd w = raw.colwise() - raw.rowwise().mean();
    const Eigen::ArrayXd factors =
        raw.rowwise().sum().array() / raw.rowwise().norm().array() / w.rowwise().squaredNorm().array();
    const Eigen::MatrixXd lens = tmap::detail::centred(points(seen, Eigen::seqN(0, 2)));
    const Eigen::Matrix2d precision = Eigen::Matrix2d(lens.transpose().lazyProduct(lens)).inverse();
    Eigen::ArrayXXd roots(permutations + 1, 2);
    for (Index i = 0; i <= permutations; ++i) {
      Indices order = tmap::detail::first_indices(size);
      if (i > 0) tmap::Random(0, i - 1).shuffle(order);
      Indices donors = seen;
      for (Index& donor : donors) do
          donor = order[donor];
        while (std::isnan(values(donor, j)));
      const Eigen::VectorXd x = (i == 0 ? values.col(j).eval() : before_shuffling(values.col(j)))(donors);
      const Eigen::Vector2d sums = lens.transpose().lazyProduct(x);
      roots.row(i) << factors.isFinite().select(w.lazyProduct(x).array().square() * factors, 0).sum(),
          sums.dot(precision * sums);
    }
    roots = tmap::detail::centred(roots.pow(0.25).matrix());
    roots = (roots * roots.abs()).rowwise() / roots.square().colwise().mean();
    const Eigen::ArrayXd surprise = roots.col(1).max(roots.col(0) - 4);
    INFO("variable ", j);
    CHECK(std::abs(found.associations[j].p * (permutations + 1) -
                   static_cast<double>((surprise >= surprise[0]).count())) < 1.01);
  }
}

TEST_CASE_FIXTURE(SmallStudy,
                  "trends and local patterns are told apart, and a text column is tested as a whole") {
  const Eigen::ArrayXd radius = points.rowwise().norm();
  std::string text = "id,slope,ring,zone,noise\n";
  for (Index i = 0; i < size; ++i)
    text +=
        tmap::detail::message(i, ',', points(i, 0) + random_normals(1, 1, i)(0), ',', std::cos(3 * radius[i]),
                              ",z", std::lround(radius[i] * 1.5) % 3, ",n", i * 7 % 3, '\n');
  const tmap::Variables variables = encoded(text, tmap::origin(network).samples);
  const tmap::Enrichment found = tmap::Safe{999}(network, variables);
  std::map<std::string, tmap::ColumnAssociation> columns;
  for (const tmap::ColumnAssociation& entry : found.columns) columns[entry.name] = entry;
  CHECK(columns["slope"].pattern == tmap::Pattern::trend);
  CHECK(columns["slope"].effect == doctest::Approx(0.5).epsilon(0.1));
  CHECK(columns["ring"].pattern == tmap::Pattern::local);
  CHECK((columns["zone"].variables == 3 && columns["zone"].q < 0.01));
  CHECK(columns["noise"].pattern == tmap::Pattern::none);
  CHECK(tmap::Safe{99}(network, tmap::Variables(Eigen::MatrixXd::Constant(size, 1, 0.1))).associations[0].p ==
        1);
}

TEST_CASE_FIXTURE(SmallStudy, "each design keeps what it says that it keeps") {
  const Eigen::VectorXd values = random_normals(size, 1, 4);
  const auto subject_means = [](const Eigen::VectorXd& all) {
    return Eigen::VectorXd(all.reshaped(4, 40).colwise().mean());
  };
  const auto [by_who, who_before] = shuffled({by_subject}, values);
  CHECK(largest_gap(rising(subject_means(by_who)), rising(subject_means(who_before))) < 1e-12);
  CHECK(largest_gap(subject_means(by_who), subject_means(who_before)) > 0.5);
  CHECK(largest_gap(rising(by_who.head(4).array() - by_who.head(4).mean()),
                    rising(values.head(4).array() - values.head(4).mean())) < 1e-12);

  const Eigen::VectorXd gappy = mixed_values().col(1);
  const auto [by_stratum, stratum_before] = shuffled({.strata = by_batch}, gappy);
  const auto first_batch = [&](const Eigen::VectorXd& all) {
    return rising((by_batch.values.array() == 0).select(all, tmap::missing));
  };
  CHECK(first_batch(by_stratum) == first_batch(stratum_before));

  const auto [by_day, day_before] = shuffled({.times = by_time}, gappy);
  std::vector<double> series = tmap::detail::observed(day_before);
  const std::vector<double> moved = tmap::detail::observed(by_day);
  CHECK(moved != series);
  std::ranges::rotate(series, std::ranges::find(series, moved[0]));
  CHECK(moved == series);

  const auto [adjusted, residuals] =
      shuffled({.confounders = {by_age, by_batch}}, values + 5 * by_age.values);
  for (const Eigen::VectorXd& side : {adjusted, residuals})
    CHECK(std::abs(side.dot(by_age.values)) + std::abs(side.dot(by_batch.values)) + std::abs(side.sum()) <
          1e-9);
  CHECK(adjusted.norm() == doctest::Approx(residuals.norm()));
}

TEST_CASE_FIXTURE(SmallStudy, "every test is fooled by an undeclared design, and by no declared one") {
  constexpr Index count = 400;
  const Eigen::MatrixXd noise = random_normals(size, count, 5);
  const Eigen::MatrixXd of_subjects =
      random_normals(40, count, 6)(subjects.cast<Index>(), Eigen::seqN(0, count));
  const tmap::DesignColumn by_visit{"visit", Eigen::Vector4d(0, 1, 2, 2).replicate(40, 1)};
  const std::vector<std::pair<tmap::Design, Eigen::MatrixXd>> cases{
      {{by_subject}, of_subjects + 0.3 * noise},
      {{.strata = by_batch}, noise.colwise() + 2 * by_batch.values},
      {{.confounders = {by_age}}, noise.colwise() + by_age.values},
      {{by_subject, by_visit, by_time}, (of_subjects + 0.5 * noise).colwise() + by_visit.values},
      {{.subjects = by_subject, .confounders = {by_age}},
       (random_normals(size, count, 7).array() > 1)
           .select(tmap::missing, (of_subjects + noise).colwise() + by_age.values)}};
  for (const auto& [design, values] : cases) {
    tmap::Variables variables(values);
    const auto shares = [&] {
      return Eigen::Array3d(share_found(tmap::Safe{199}(network, variables).associations),
                            share_found(tmap::envfit(points, variables, {199})),
                            share_found(tmap::permanova(space, variables, {199})));
    };
    INFO(design.description());
    CHECK(shares().minCoeff() > 0.2);
    variables.design = design;
    const Eigen::Array3d declared = shares();
    CHECK_MESSAGE((declared - 0.05).abs().maxCoeff() < 0.036, declared.transpose());  // 3.3 standard errors.
  }
}

TEST_CASE_FIXTURE(SmallStudy,
                  "text columns are calibrated under subjects, whether they vary within them or not") {
  for (const double within : {0.0, 0.5}) {
    const Eigen::MatrixXd hidden = random_normals(40, 400, 8)(subjects.cast<Index>(), Eigen::seqN(0, 400)) +
                                   within * random_normals(size, 400, 9);
    tmap::Metadata metadata{tmap::origin(network).samples, {{"Subject ID"}}};
    for (const double subject : subjects) metadata.columns[0].cells.push_back(tmap::detail::message(subject));
    for (const auto& values : hidden.colwise()) {
      auto& cells =
          metadata.columns.emplace_back(tmap::Metadata::Column{std::to_string(metadata.columns.size())})
              .cells;
      for (const double value : values)
        cells.push_back(tmap::detail::message("level ", std::clamp(std::lround(value), -1L, 1L)));
    }
    const tmap::Variables variables = tmap::encode(metadata, metadata.samples);
    const Eigen::Array4d shares(share_found(tmap::Safe{199}(network, variables).columns),
                                share_found(tmap::envfit(points, variables, {199})),
                                share_found(tmap::permanova(space, variables, {199})),
                                share_found(tmap::anosim(space, variables, {199})));
    CHECK_MESSAGE((shares - 0.05).abs().maxCoeff() < 0.036, shares.transpose());
  }
}

TEST_CASE_FIXTURE(SmallStudy, "a factor that goes with the number of a subject's samples is still tested") {
  const Eigen::ArrayXd is_patient = (points.col(0)(4 * subjects.cast<Index>()).array() > 0).cast<double>();
  tmap::Variables variables(is_patient.matrix());
  variables.design.subjects = {
      "who", (is_patient > 0).select(subjects, tmap::missing)};  // Controls give one sample each.
  CHECK(tmap::Safe{999}(network, variables).associations[0].p < 0.01);
  CHECK(tmap::permanova(space, variables)[0].p < 0.01);
  CHECK(tmap::permanova(space, variables)[0].null == "subjects of any size (who)");
}

TEST_CASE_FIXTURE(SmallStudy, "the subjects' own levels do not lower the q of other variables") {
  std::string text = "id,patient_no,x\n";
  for (Index i = 0; i < size; ++i)
    text += tmap::detail::message(i, ",p", subjects[i], ',', i * 37 % 11, '\n');
  const tmap::Variables variables = encoded(text, tmap::origin(network).samples);
  const tmap::Association found = tmap::Safe{999}(network, variables).associations[variables.index_of("x")];
  CHECK((found.null == "subjects (patient_no)" && found.q == found.p));
}

TEST_CASE_FIXTURE(SmallStudy,
                  "under a design, results depend on neither threads, instructions nor other variables") {
  tmap::Variables variables(mixed_values());
  variables.set_factor(3,
                       std::make_shared<tmap::DesignColumn>(tmap::DesignColumn{"rare", variables.values(3)}));
  const auto results = [&](const tmap::Variables& some, int threads) {
    const tmap::Enrichment found = tmap::Safe{101}(network, some, {.threads = threads});
    const Index last = some.size() - 1;
    std::vector<double> all(found.declined.p.col(last).begin(), found.declined.p.col(last).end());
    all.insert(all.end(), {found.associations[last].p, found.associations[last].effect,
                           tmap::permanova(space, some, {101}, {.threads = threads})[last].p});
    return all;
  };
  for (const tmap::Design& design : {tmap::Design{}, tmap::Design{by_subject, by_batch},
                                     tmap::Design{by_subject, {}, by_time, {by_age}}}) {
    variables.design = design;
    for (const Index last : {0, 3, 5}) {
      const std::vector<double> alone = results(variables.select({last}), 1);
      with_each_instruction_set([&] { CHECK(results(variables.select({1, 2, 4, last}), 3) == alone); });
    }
  }
}

TEST_CASE("the design is read from the metadata, and each variable says which null it got") {
  const std::string text =
      "id,Host_Subject-ID,batch,date,age,x\na,1,p,2024-01-02,30,1\nb,1,q,2024-01-01,30,5\nc,2,p,2023-12-31,"
      "41,2\nd,2,q,NA,41,7\ne,,p,2024-02-01,,3\nf,NA,q,2024-02-01,50,4\n";
  const Names samples{"a", "b", "c", "d", "e", "f"};
  CHECK(encoded(text, samples).design.description() == "subjects (Host_Subject-ID)");
  CHECK(encoded(text, {"a", "c", "e", "f"}).design.description() == "samples");
  CHECK(encoded(text, samples, {.subject = ""}).design.description() == "samples");
  CHECK(encoded("id,patient\na,case\nb,case\nc,control\nd,control\n", samples).design.description() ==
        "samples");
  CHECK_FALSE(
      encoded("id,hp\na,+\nb,-\n", {"a", "b"}, {.adjust = {"hp"}}).design.confounders[0].values.hasNaN());
  const Names eight{"a", "b", "c", "d", "e", "f", "g", "h"};
  CHECK(encoded("id,batch\na,1\nb,1\nc,1\nd,1\ne,7\nf,7\ng,7\nh,7\n", eight, {.adjust = {"batch"}})
            .design.confounders[0]
            .is_categorical);
  CHECK(encoded("id,patient\na,yes\nb,yes\nc,no\nd,no\n", samples).design.description() == "samples");

  tmap::Variables variables = encoded(text, samples, {.strata = "batch", .time = "date", .adjust = {"age"}});
  CHECK(variables.design.times.value_or(tmap::DesignColumn{}).values.head(3) == Eigen::Vector3d(2, 1, 0));
  const tmap::Table table(random_abundances(6, 2, 1, 1), samples, {"germ", "other"});
  variables.append(tmap::Variables(table));
  const tmap::Network network = tmap::Mapper{}(table);
  const tmap::Enrichment found = tmap::Safe{9}(network, variables);
  const auto null_of = [&](const std::string& name) {
    return found.associations[variables.index_of(name)].null;
  };
  CHECK(null_of("x") == "subjects (Host_Subject-ID) + strata (batch) + time (date) + adjusted (age)");
  CHECK(null_of("age") == "subjects of any size (Host_Subject-ID) + strata (batch) + time (date)");
  CHECK((null_of("germ") == "samples" && null_of("Host_Subject-ID=1") == "samples"));
  CHECK(tmap::Safe{.permutations = 9, .null = tmap::ShuffleSamples{}}(network, variables)
            .associations[variables.index_of("x")]
            .null == "samples");

  check_mentions(complaint([&] { return encoded(text, samples, {.strata = "bacth"}); }), {"'bacth'"});
  check_mentions(complaint([&] { return encoded(text, samples, {.time = "batch"}); }), {"'p'", "2024-01-31"});
  check_mentions(complaint([&] { return encoded("id,age\na,30\nb,old\n", samples, {.adjust = {"age"}}); }),
                 {"'age'", "'old'"});
}

TEST_CASE("PERMANOVA joins by id, and gives the textbook F") {
  const tmap::AnySpace space =
      tmap::TableSpace(tmap::Table(column({0, 1, 10, 11}), {"a", "b", "c", "d"}), tmap::Euclidean{});
  const tmap::Variables groups = encoded("id,group\nc,B\na,A\nd,B\nb,A\n", space.samples());
  CHECK(tmap::permanova(space, groups)[0].pseudo_f == doctest::Approx(200).epsilon(1e-12));
  CHECK(tmap::anosim(space, groups)[0].statistic == doctest::Approx(1));
  CHECK(tmap::envfit(column({0, 1, 10, 11}), groups)[0].statistic == doctest::Approx(100.0 / 101));
  check_mentions(complaint([&] {
                   return tmap::permanova(space, encoded("id,g\nc,B\na,A\nd,B\nb,A\n", {"d", "c", "b", "a"}));
                 }),
                 {"order"});
}

TEST_CASE("over all permutations, rounding does not break ties") {
  const Eigen::MatrixXd points = column({0, 0.1, 0.2, 0.3, 10, 10.1, 10.2, 10.3});
  const tmap::AnySpace space = euclidean_space(points);
  const tmap::Variables groups =
      encoded("id,g,x\n0,A,1\n1,A,1\n2,A,1\n3,A,1\n4,B,3\n5,B,3\n6,B,3\n7,B,3\n", space.samples());
  for (const auto& tests : {tmap::permanova(space, groups), tmap::envfit(points, groups)})
    CHECK((tests[0].p == 2.0 / 70 && tests[1].p == 2.0 / 70));
  CHECK(tmap::anosim(space, groups)[0].p == 2.0 / 70);
  CHECK(std::isnan(tmap::anosim(space, groups)[1].p));
}

TEST_CASE(
    "PERMANOVA on single-precision distances is within 1e-6, and p counts the permutations that reach F") {
  const Eigen::MatrixXd points = random_normals(2000, 3, 1);
  const Eigen::VectorXd labels =
      (points.col(0) + 60 * random_normals(2000, 1, 2)).unaryExpr([](double x) { return x > 0 ? 1.0 : 0.0; });
  tmap::Variables variables(labels.replicate(1, 2));
  variables.set_factor(0, std::make_shared<tmap::DesignColumn>(tmap::DesignColumn{"group", labels}));
  const auto f = [&](const Eigen::VectorXd& x) {
    const Eigen::MatrixXd centred = tmap::detail::centred(points);
    const double explained =
        centred.transpose().lazyProduct(x).squaredNorm() / tmap::detail::centred(x).squaredNorm();
    return explained / ((centred.squaredNorm() - explained) / 1998);
  };
  double reaching = 1;
  for (int i = 0; i < 99; ++i) {
    Indices order = tmap::detail::first_indices(2000);
    tmap::Random(0, i).shuffle(order);
    reaching += f(labels(order)) >= f(labels) ? 1 : 0;
  }
  const tmap::DistanceMatrix rounded(all_distances(euclidean_space(points)).cast<float>().cast<double>());
  for (const tmap::ColumnTest& test : tmap::permanova(rounded, variables, {99})) {
    CHECK(std::abs(test.pseudo_f - f(labels)) < 1e-6);
    CHECK(test.p == reaching / 100);
  }
}

TEST_CASE("each column is tested on its own samples") {
  const Eigen::MatrixXd points = column({0, 1, 3, 10, 11, 15, 20, 24});
  const tmap::AnySpace space = euclidean_space(points);
  const auto tests = tmap::permanova(
      space, encoded("id,g,x\n0,A,\n1,A,\n2,A,\n3,B,1\n4,B,2\n5,B,2\n6,C,9\n7,C,4\n", space.samples()));
  CHECK((tests[0].samples == 8 && tests[1].samples == 5));
  CHECK(tests[1].pseudo_f == doctest::Approx(tmap::permanova(euclidean_space(points.bottomRows(5)),
                                                             tmap::Variables(column({1, 2, 2, 9, 4})))[0]
                                                 .pseudo_f));
}
