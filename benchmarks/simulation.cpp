// Planted variables, and the p-value that each test gives them, for simulation.py:
//
//   tmap_simulation roc REPEATS     the paper's study, on fresh simulated tables
//   tmap_simulation power [TABLE]   weak effects in noise, on a real table or a simulated one
//
// It prints a row for each variable: scenario, repeat or noise, whether it is planted, and four p-values.

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <iostream>
#include <memory>
#include <numbers>
#include <print>
#include <string>
#include <vector>

#include <tmap/formats/load.hpp>
#include <tmap/tmap.hpp>

namespace {

using Eigen::ArrayXd;
using tmap::Index;
using tmap::Random;

/// A table's network, and patterns on its lens scaled to [0, 1].
class Landscape {
 public:
  Landscape(const tmap::Table& taxa, const tmap::GridCover& cover)
      : distances_(tmap::keep_distances(tmap::TableSpace(taxa, tmap::BrayCurtis{}))),
        network_(tmap::Mapper{tmap::Pcoa{}, cover}(taxa)),
        x_(scaled(0)),
        y_(scaled(1)) {}

  [[nodiscard]] Index size() const { return x_.size(); }

  [[nodiscard]] ArrayXd linear(Random& random) const {
    const double across = 2 * random.uniform() - 1;
    return across * x_ + (2 * random.uniform() - 1) * y_;
  }

  /// The paper's mixtures: two Gaussians, three in a line, or three that are not, at percentiles of the axes.
  [[nodiscard]] ArrayXd mixture(Index kind, Random& random) const {
    const double low = random.below(2) == 0 ? 25 : 15;
    const double first = random.below(2) == 0 ? low : 100 - low;
    const auto at = [&](double across, double up) {
      return bump(percentile(x_, across), percentile(y_, up), 0.05);
    };
    const ArrayXd two = at(low, first) + at(100 - low, 100 - first);
    return kind == 0 ? two : ArrayXd(two + (kind == 1 ? at(50, 50) : at(low, 100 - first)));
  }

  /// Three Gaussians, each on a sample that is in the network.
  [[nodiscard]] ArrayXd bumps(double sigma, Random& random) const {
    const std::vector<Index> covered =
        tmap::samples_of_nodes(network_, tmap::detail::first_indices(tmap::node_count(network_)));
    ArrayXd sum = ArrayXd::Zero(size());
    for (int count = 0; count < 3; ++count) {
      const Index centre = covered[random.below(std::ssize(covered))];
      sum += bump(x_[centre], y_[centre], sigma);
    }
    return sum;
  }

  /// One to five discs of 50 samples each.
  [[nodiscard]] ArrayXd discs(Random& random) const {
    ArrayXd inside = ArrayXd::Zero(size());
    for (Index count = 1 + random.below(5); count > 0; --count) {
      const Index centre = random.below(size());
      const ArrayXd reach = radius(x_[centre], y_[centre]) + 9 * inside;
      inside += (reach <= percentile(reach, 100 * 49.5 / static_cast<double>(size() - 1))).cast<double>();
    }
    return inside;
  }

  [[nodiscard]] ArrayXd ring(Random& random) const {
    return (-(radius(0.5, 0.5) - 0.2 - 0.2 * random.uniform()).square() / (2 * 0.05 * 0.05)).exp();
  }

  [[nodiscard]] ArrayXd spiral(Random& random) const {
    const ArrayXd angle =
        (y_ - 0.5).binaryExpr(x_ - 0.5, [](double up, double across) { return std::atan2(up, across); });
    return (angle + 2 * std::numbers::pi * (3 * radius(0.5, 0.5) + random.uniform())).cos();
  }

  static double percentile(const ArrayXd& values, double rank) {
    return tmap::Percentile{rank}.of({values.begin(), values.end()});
  }

  /// The first `planted` of `columns` are.
  void test(const std::string& label, const std::vector<ArrayXd>& columns, Index planted, Index permutations,
            std::uint64_t seed) const {
    tmap::Variables variables(size());
    for (const ArrayXd& values : columns) {
      variables.add(std::to_string(variables.size()), values.matrix());
      if ((values == 0 || values == 1).all())
        variables.set_factor(variables.size() - 1, std::make_shared<tmap::DesignColumn>(tmap::DesignColumn{
                                                       variables.name(variables.size() - 1), values}));
    }
    const tmap::TestOptions options{permutations, seed};
    const auto ours =
        tmap::Safe{.permutations = permutations, .seed = seed}(network_, variables).associations;
    const auto envfit = tmap::envfit(tmap::origin(network_).lens, variables, options);
    const auto permanova = tmap::permanova(distances_, variables, options);
    const auto anosim = tmap::anosim(distances_, variables, options);
    for (Index i = 0; i < variables.size(); ++i)
      std::println("{}\t{:d}\t{}\t{}\t{}\t{}\t{}", label, i < planted, ours[i].p, envfit[i].p, permanova[i].p,
                   anosim[i].p, name(ours[i].pattern));
  }

 private:
  [[nodiscard]] ArrayXd scaled(Index axis) const {
    const ArrayXd values = tmap::origin(network_).lens.col(axis);
    return (values - values.minCoeff()) / (values.maxCoeff() - values.minCoeff());
  }

  [[nodiscard]] ArrayXd radius(double x, double y) const {
    return ((x_ - x).square() + (y_ - y).square()).sqrt();
  }
  [[nodiscard]] ArrayXd bump(double x, double y, double sigma) const {
    return (-radius(x, y).square() / (2 * sigma * sigma)).exp();
  }

  tmap::AnySpace distances_;
  tmap::Network network_;
  ArrayXd x_;
  ArrayXd y_;
};

struct Scenario {
  std::string name;
  Index count;
  std::function<ArrayXd(Index number)> plant;
};

/// Negatives are shuffles of the positives.
void paper_study(std::uint64_t repeat) {
  const Landscape land(tmap::relative_abundance(tmap::simulate({500, 300, repeat}).table), {30, 0.85});
  Random random(repeat, 1);
  const auto halves = [&] {
    const ArrayXd values = land.linear(random);
    return ArrayXd((values > Landscape::percentile(values, 50)).cast<double>());
  };
  const std::vector<Scenario> scenarios{
      {"linear", 50, [&](Index /*number*/) { return land.linear(random); }},
      {"nonlinear", 50, [&](Index number) { return land.mixture(number % 3, random); }},
      {"mixed", 200,
       [&](Index number) {
         return number % 4 == 3 ? land.linear(random) : land.mixture(number % 4, random);
       }},
      {"rings", 10, [&](Index /*number*/) { return land.ring(random); }},
      {"categorical linear", 10, [&](Index /*number*/) { return halves(); }},
      {"categorical nonlinear", 20, [&](Index /*number*/) { return land.discs(random); }},
      {"categorical mixed", 20,
       [&](Index number) { return number % 4 == 3 ? halves() : land.discs(random); }},
      {"spirals", 10, [&](Index /*number*/) { return land.spiral(random); }}};
  for (const Scenario& scenario : scenarios) {
    std::vector<ArrayXd> columns(2 * scenario.count);
    std::vector<Index> order = tmap::detail::first_indices(land.size());
    for (Index number = 0; number < scenario.count; ++number) {
      random.shuffle(order);
      columns[number] = scenario.plant(number);
      columns[scenario.count + number] = columns[number](order);
    }
    land.test(tmap::detail::message(scenario.name, '\t', repeat), columns, scenario.count, 1000, repeat);
  }
}

/// Signals have unit variance. The noise rises with the root of the samples, so that power is comparable.
void power_study(const tmap::Table& counts) {
  const Landscape land(tmap::relative_abundance(counts), {});
  Random random(2);
  const std::vector<Scenario> scenarios{
      {"linear", 1000, [&](Index /*number*/) { return land.linear(random); }},
      {"narrow bumps", 300, [&](Index /*number*/) { return land.bumps(0.05, random); }},
      {"broad bumps", 300, [&](Index /*number*/) { return land.bumps(0.1, random); }}};
  for (std::uint64_t seed = 0; const Scenario& scenario : scenarios) {
    for (const double level : {0.06, 0.1, 0.16, 0.25, 0.4, 0.6}) {
      const double noise =
          level * std::sqrt(static_cast<double>(land.size())) * (scenario.name == "linear" ? 1.5 : 1);
      std::vector<ArrayXd> columns(scenario.count);
      for (ArrayXd& values : columns) {
        values = scenario.plant(0);
        values /= std::sqrt((values - values.mean()).square().mean());
        for (double& value : values) value += noise * random.normal();
      }
      land.test(tmap::detail::message(scenario.name, '\t', noise), columns, scenario.count, 199, ++seed);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::println("scenario\tlevel\tplanted\ttmap\tenvfit\tPERMANOVA\tANOSIM\tpattern");
  if (arguments.size() == 2 && arguments[0] == "roc") {
    for (std::uint64_t repeat = 0; repeat < std::stoull(arguments[1]); ++repeat) paper_study(repeat);
  } else if (!arguments.empty() && arguments[0] == "power") {
    power_study(arguments.size() > 1 ? tmap::load_table(arguments[1]) : tmap::simulate({500, 300}).table);
  } else {
    throw tmap::Error("usage: tmap_simulation roc REPEATS | power [TABLE]");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
