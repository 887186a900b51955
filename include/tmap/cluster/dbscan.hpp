#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <tmap/cluster/clusterer.hpp>
#include <tmap/core/disjoint_sets.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/core/percentile.hpp>
#include <tmap/core/random.hpp>
#include <tmap/space/neighbours.hpp>

namespace tmap::inline v0 {

/// A distance: either a number, or a `Percentile` of each sample's distance to its nearest other sample.
class Radius {
 public:
  Radius(double distance) : distance_(distance) {}            // NOLINT(*-explicit-*): .eps = 0.15
  Radius(Percentile percentile) : percentile_(percentile) {}  // NOLINT(*-explicit-*): .eps = Percentile{95}

  /// Empty for a percentile that has not been resolved.
  [[nodiscard]] std::optional<double> distance() const { return distance_; }
  [[nodiscard]] std::optional<Percentile> percentile() const { return percentile_; }

  /// How many samples a percentile was taken of, if they were not all; or else 0.
  [[nodiscard]] Index estimated_from() const { return estimated_from_; }

  /// The same radius with its distance known. Past `exact_up_to` samples, a percentile is estimated.
  [[nodiscard]] Radius resolved(const AnySpace& space, const Execution& execution,
                                Index exact_up_to = most_exact_samples) const {
    if (percentile_) percentile_->check();
    if (distance_) return *this;
    const std::vector<double> nearest = typical_nearest_distances(space, exact_up_to, execution);
    Radius radius = resolved(nearest);
    if (std::ssize(nearest) < space.size()) radius.estimated_from_ = std::ssize(nearest);
    return radius;
  }

  /// The same, from what `nearest_distances` gave.
  [[nodiscard]] Radius resolved(const std::vector<double>& nearest) const {
    Radius radius = *this;
    if (percentile_ && !distance_) radius.distance_ = nearest.size() < 2 ? 0 : percentile_->of(nearest);
    return radius;
  }

 private:
  std::optional<double> distance_;
  std::optional<Percentile> percentile_;
  Index estimated_from_ = 0;
};

/// The paper's clusterer. Samples within `eps` are neighbours; one with enough neighbours is a core; cores
/// that are neighbours share a cluster, and take their other neighbours with them.
struct Dbscan {
  /// Raising it joins clusters and loses fewer samples as noise.
  Radius eps = Percentile{95};
  /// The neighbours that a core has in its cell, itself included. Raising it loses more samples as noise.
  /// Left out, it is 3, and the Mapper lowers it for a study so small that an automatic cover cannot keep
  /// enough.
  std::optional<Index> min_samples{};
  /// With more samples than this, a percentile eps is estimated from some of them. Clusters are always exact.
  Index exact_up_to = most_exact_samples;

  /// Resolves a percentile over the whole space, so that every cell uses the same eps.
  template <Space S>
  [[nodiscard]] Dbscan prepare(const S& space, const Execution& execution = {}) const {
    detail::require(core_size() >= 1, "min_samples", core_size(), "at least 1");
    detail::require(eps.distance().value_or(0) >= 0, "eps", eps.distance().value_or(0), "0 or more");
    return {eps.resolved(AnySpace::view(space), execution, exact_up_to), min_samples, exact_up_to};
  }

  /// Clusters are numbered by their first core, and a border sample goes to the first that reaches it, as in
  /// scikit-learn. Memory is proportional to the cell times `min_samples`, however many pairs are close.
  template <Space S>
  Labels operator()(const S& space, Ids cell, const Execution& execution = {}) const {
    const double radius = prepare(space, execution).eps.distance().value_or(0);
    const Index size = std::ssize(cell);
    const Index enough = core_size();
    if (size < enough) return Labels(size, noise);  // NOLINT(modernize-return-braced-init-list)

    std::vector<Index> neighbours(size, 1);
    const auto is_core = [&](Index i) { return neighbours[i] >= enough; };
    detail::DisjointSets cores(size);
    std::vector<std::pair<Index, Index>> undecided;  // Close pairs, met before both were known to be cores.
    const auto meet = [&](Index i, Index j) {
      ++neighbours[i];
      ++neighbours[j];
      if (is_core(i) && is_core(j)) return cores.join(i, j);
      undecided.emplace_back(i, j);
    };
    const auto matters = [&](Index i, Index j) {
      return !is_core(i) || !is_core(j) || cores.find(i) != cores.find(j);
    };
    for_each_close_pair(space, cell, radius, meet, execution, matters);
    for (const auto& [i, j] : undecided)
      if (is_core(i) && is_core(j)) cores.join(i, j);

    Labels labels(size, noise);
    for (Index i = 0, clusters = 0; i < size; ++i)
      if (is_core(i)) labels[i] = cores.find(i) == i ? clusters++ : labels[cores.find(i)];
    for (const auto& [i, j] : undecided) {
      if (is_core(i) == is_core(j)) continue;
      const Index core = is_core(i) ? i : j;
      Index& border = labels[i + j - core];
      if (border == noise || labels[core] < border) border = labels[core];
    }
    return labels;
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters described{{"clusterer", "dbscan"}, {"min_samples", core_size()}};
    if (const auto distance = eps.distance()) described["eps"] = *distance;
    if (const auto percentile = eps.percentile()) described["eps_percentile"] = percentile->rank;
    if (eps.estimated_from() > 0) described["eps_samples"] = eps.estimated_from();
    return described;
  }

  /// A percentile eps gives most samples one neighbour, but promises no second. Among four samples or fewer,
  /// even one that lacks a neighbour is too many.
  [[nodiscard]] std::vector<Dbscan> fallbacks(Index samples) const {
    if (min_samples || !eps.percentile()) return {};
    if (samples > 4) return {{eps, 2}};
    return {{eps, 2}, {eps, 1}};
  }

  /// eps must be resolved.
  [[nodiscard]] Dbscan nearby(double jitter, Random& random) const {
    return {eps.distance().value_or(0) * random.factor(jitter / 2), min_samples};
  }

 private:
  [[nodiscard]] Index core_size() const { return min_samples.value_or(3); }
};

}  // namespace tmap::inline v0
