#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/huge_pages.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/data/variables.hpp>
#include <tmap/enrich/association.hpp>
#include <tmap/network/network.hpp>
#include <tmap/stats/false_discovery.hpp>

namespace tmap::inline v0 {

/// Whether a variable is unusually high around a node, or unusually low.
enum class Direction { enriched, declined };

/// How one variable's p-values are adjusted for the number of nodes.
enum class Correction { benjamini_hochberg, none };

/// One direction's results. Each matrix has a row per node and a column per variable.
struct Significance {
  Eigen::MatrixXd p;
  Eigen::MatrixXd q;      ///< p, adjusted over the variable's nodes.
  Eigen::MatrixXd score;  ///< log q / log of the smallest p possible: 0 for no evidence, 1 for the most.
};

/// Adjusts and scores `p`. `smallest_p` is the least that the test can give, and gets the score 1.
inline Significance significance(Eigen::MatrixXd p, double smallest_p,
                                 Correction correction = Correction::benjamini_hochberg,
                                 const Execution& execution = {}) {
  detail::require(smallest_p > 0 && smallest_p < 1, "the smallest p-value", smallest_p, "between 0 and 1");
  Significance result{{}, detail::large_matrix(p.rows(), p.cols()), detail::large_matrix(p.rows(), p.cols())};
  result.p = std::move(p);
  const double floor = std::log(smallest_p);
  parallel_for(execution, "", result.p.cols(), [&](Index variable) {
    result.q.col(variable) = result.p.col(variable);
    if (correction == Correction::benjamini_hochberg)
      result.q.col(variable) = benjamini_hochberg(result.p.col(variable));
    double previous = 1;  // Adjusting gives many nodes the same q, and a logarithm is slow.
    double score = 0;
    for (Index node = 0; node < result.p.rows(); ++node) {
      const double q = result.q(node, variable);
      if (q != previous) score = q >= 1 ? 0 : std::min(1.0, std::log(q) / floor);
      previous = q;
      result.score(node, variable) = score;
    }
  });
  return result;
}

/// Where on a network each variable is high or low.
struct Enrichment {
  Significance enriched;
  Significance declined;
  /// A node is enriched, or declined, when its q is at most this.
  double alpha = 0.05;
  Parameters parameters{};
  /// One for each variable, and one for each metadata column, smallest p first; or none, if the scorer makes
  /// no such test.
  std::vector<Association> associations{};
  std::vector<ColumnAssociation> columns{};

  [[nodiscard]] const Significance& operator[](Direction direction) const {
    return direction == Direction::enriched ? enriched : declined;
  }

  [[nodiscard]] bool is_significant(Index node, Index variable,
                                    Direction direction = Direction::enriched) const {
    return (*this)[direction].q(node, variable) <= alpha;
  }
};

namespace detail {

template <class ConstOrNot>
auto matrices_of(ConstOrNot& enrichment) {
  return std::array{&enrichment.enriched.p, &enrichment.enriched.q, &enrichment.enriched.score,
                    &enrichment.declined.p, &enrichment.declined.q, &enrichment.declined.score};
}

}  // namespace detail

/// `scorer(network, variables)` gives an `Enrichment` with a row per node and a column per variable.
/// `significance` makes each of its halves from p-values.
///
/// Optional: it takes an `Execution` as well.
template <class S>
concept EnrichmentScorer = detail::ReturnsWithOptionalContext<Enrichment, S, Network, Variables>;

/// Runs `scorer` and holds it to its contract.
template <EnrichmentScorer S>
Enrichment apply_scorer(const S& scorer, const Network& network, const Variables& variables,
                        const Execution& execution = {}) {
  auto enrichment = detail::call_with_optional_context<Enrichment>(execution, scorer, network, variables);
  const auto matrices = detail::matrices_of(enrichment);
  parallel_for(execution, "", std::ssize(matrices), [&](Index i) {
    const Eigen::MatrixXd& matrix = *matrices.at(i);
    if (matrix.rows() != node_count(network) || matrix.cols() != variables.size()) {
      throw PolicyError(detail::message("the EnrichmentScorer gave a ", matrix.rows(), " x ", matrix.cols(),
                                        " matrix for ", detail::counted(node_count(network), "node"), " and ",
                                        detail::counted(variables.size(), "variable")));
    }
    if (!std::ranges::all_of(std::span(matrix.data(), matrix.size()),
                             [](double value) { return value >= 0 && value <= 1; }))
      throw PolicyError("the EnrichmentScorer gave a p-value, a q-value or a score that is not from 0 to 1");
  });
  if (!enrichment.associations.empty() && std::ssize(enrichment.associations) != variables.size())
    throw PolicyError("the EnrichmentScorer must give an association for each variable, or none");
  return enrichment;
}

}  // namespace tmap::inline v0
