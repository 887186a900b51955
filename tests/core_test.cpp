#include <atomic>
#include <map>
#include <thread>

#include "support.hpp"

TEST_CASE("percentiles interpolate as NumPy's do") {
  CHECK(tmap::Percentile{0}.of({4, 1, 3, 2}) == 1);
  CHECK(tmap::Percentile{50}.of({4, 1, 3, 2}) == 2.5);
  CHECK(tmap::Percentile{95}.of({4, 1, 3, 2}) == doctest::Approx(3.85));
  CHECK(tmap::Percentile{100}.of({4, 1, 3, 2}) == 4);
  CHECK(tmap::Percentile{37}.of({0.1, 0.1, 0.1}) == 0.1);
  check_mentions(complaint([] { return tmap::Percentile{101}.of({1}); }), {"percentile", "101"});
}

TEST_CASE("shuffles are uniform, and streams are unrelated") {
  std::map<Indices, double> seen;
  constexpr int draws = 24'000;
  for (int stream = 0; stream < draws; ++stream) {
    Indices order{0, 1, 2, 3};
    tmap::Random(7, stream).shuffle(order);
    ++seen[order];
  }
  REQUIRE(seen.size() == 24);
  double chi_squared = 0;
  for (const auto& [order, count] : seen) chi_squared += (count - 1000) * (count - 1000) / 1000;
  CHECK(chi_squared < 49.7);  // The 99.9th percentile on 23 degrees of freedom.
}

TEST_CASE("parallel_for runs each task once and reports on the calling thread") {
  std::vector<int> runs(1000);
  std::vector<double> reports;
  const auto caller = std::this_thread::get_id();
  const auto listen = [&](std::string_view stage, double done) {
    CHECK(stage == "work");
    CHECK(std::this_thread::get_id() == caller);
    reports.push_back(done);
  };
  tmap::parallel_for({.threads = 5, .progress = listen}, "work", 1000, [&](Index task) { ++runs[task]; });
  CHECK(std::ranges::count(runs, 1) == 1000);
  CHECK(std::ranges::is_sorted(reports));
  CHECK(reports.back() == 1);
}

TEST_CASE("parallel_for rethrows the earliest failure, and stops when cancelled") {
  const auto fail_from_ten = [](Index task) {
    if (task >= 10) throw tmap::Error(std::to_string(task));
  };
  CHECK(complaint([&] { tmap::parallel_for({.threads = 5}, "", 100, fail_from_ten); }) == "10");

  std::atomic<bool> cancel = false;
  std::atomic<int> runs = 0;
  const auto cancel_soon = [&](Index /*task*/) {
    if (++runs == 3) cancel = true;
  };
  CHECK_THROWS_AS(tmap::parallel_for({.threads = 1, .cancel = &cancel}, "", 100, cancel_soon),
                  tmap::Cancelled);
  CHECK(runs == 3);
  check_mentions(complaint([] { return tmap::thread_count({.threads = -1}); }), {"threads", "-1"});
}

TEST_CASE("Benjamini-Hochberg equals its definition") {
  CHECK(largest_gap(tmap::benjamini_hochberg(column({0.01, 0.04, 0.03, 0.5})),
                    column({0.04, 0.16 / 3, 0.16 / 3, 0.5})) < 1e-15);
  tmap::Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Eigen::VectorXd p(1 + random.below(40));
    const auto steps = static_cast<double>(2 + random.below(200));  // Few steps give ties.
    for (double& value : p) value = std::round(std::pow(random.uniform(), 1 + trial % 3) * steps) / steps;
    Eigen::VectorXd expected = Eigen::VectorXd::Ones(p.size());
    for (Index i = 0; i < p.size(); ++i) {
      for (const double larger : p) {
        const auto rank = static_cast<double>((p.array() <= larger).count());
        if (larger >= p[i])
          expected[i] = std::min(expected[i], larger * static_cast<double>(p.size()) / rank);
      }
    }
    CHECK(largest_gap(tmap::benjamini_hochberg(p), expected) < 1e-15);
  }
}

TEST_CASE("eigenpairs equal Eigen's, at any scale, from the lower triangle alone") {
  for (const Index size : {1, 2, 7, 60}) {
    const Eigen::MatrixXd noise = random_normals(size, size, 5);
    const Eigen::MatrixXd symmetric = noise.selfadjointView<Eigen::Lower>();
    const Eigen::VectorXd expected =
        Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(symmetric).eigenvalues().reverse();
    for (const double scale : {1e-200, 1.0, 1e200}) {
      const auto [values, vectors] = tmap::detail::eigenpairs(scale * noise);
      CHECK(largest_gap(values / scale, expected) < 1e-12);
      CHECK(largest_gap(vectors * expected.asDiagonal() * vectors.transpose(), symmetric) < 1e-12);
    }
  }
  CHECK(tmap::detail::eigenpairs(Eigen::MatrixXd::Zero(3, 3)).values.isZero(0));
}
