#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>
#include <tmap/data/sparse_values.hpp>
#include <tmap/network/network.hpp>
#include <tmap/network/unit_kinds.hpp>

namespace tmap::inline v0::detail {

/// Lists without their repeats, in order of first appearance.
struct DistinctLists {
  IndexLists lists;
  std::vector<Index> places;  ///< Where each original list is found.

  explicit DistinctLists(IndexLists all) {
    std::map<std::vector<Index>, Index> seen;
    for (auto& list : all) {
      const auto [entry, is_new] = seen.try_emplace(list, std::ssize(lists));
      if (is_new) lists.push_back(std::move(list));
      places.push_back(entry->second);
    }
  }
};

/// Reorders distinct neighbourhoods into compact patches of the network, so that sums which share terms run
/// close together.
inline DistinctLists in_patches(DistinctLists neighbourhoods, const Execution& execution) {
  constexpr std::size_t patch_size = 16;
  const Index count = std::ssize(neighbourhoods.lists);
  IndexLists ordered;
  std::vector<Index> new_place(count, absent);
  std::vector<Index> links(count);  // From the current patch.
  std::vector<Index> border;
  for (Index earliest = 0; std::ssize(ordered) < count;) {
    while (new_place[earliest] != absent) ++earliest;
    if (ordered.size() % patch_size == 0) {
      execution.stop_if_cancelled();
      for (const Index score : std::exchange(border, {})) links[score] = 0;
    }
    const auto closest = std::ranges::max_element(border, {}, [&](Index score) { return links[score]; });
    const Index next = closest == border.end() ? earliest : *closest;
    if (closest != border.end()) border.erase(closest);
    new_place[next] = std::ssize(ordered);
    for (const Index node : ordered.emplace_back(std::move(neighbourhoods.lists[next]))) {
      const Index score = neighbourhoods.places[node];
      if (new_place[score] == absent && links[score]++ == 0) border.push_back(score);
    }
  }
  neighbourhoods.lists = std::move(ordered);
  for (Index& place : neighbourhoods.places) place = new_place[place];
  return neighbourhoods;
}

/// How scores follow from the values of the units, which are the things being shuffled. A node is the sum of
/// its members times its weight, and a score is the sum of the nodes in a neighbourhood.
class ScoreModel {
 public:
  /// What a value of 1 at some unit adds to a score.
  struct Share {
    Index score;
    double weight;
  };

  /// For each score, of the weights that it gives to some of the units.
  struct Weights {
    Eigen::ArrayXd units;  ///< How many have any.
    Eigen::ArrayXd sums;
    Eigen::ArrayXd squares;
  };

  ScoreModel(Index unit_count, IndexLists members, std::vector<double> weights, IndexLists neighbourhoods,
             const Execution& execution = {})
      : members_(std::move(members)),
        weights_(std::move(weights)),
        neighbourhoods_(in_patches(DistinctLists(std::move(neighbourhoods)), execution)),
        scores_of_node_(node_count()),
        kinds_(members_, unit_count) {
    for (Index score = 0; score < score_count(); ++score)
      for (const Index node : neighbourhoods_.lists[score])
        scores_of_node_[node].push_back(static_cast<std::int32_t>(score));
    complete_ = weigh(kinds_.sizes, execution);
    for (const double units : complete_.units)
      longest_score_ = std::max(longest_score_, static_cast<Index>(units));
  }

  [[nodiscard]] Index unit_count() const { return std::ssize(kinds_.of_unit); }
  [[nodiscard]] Index node_count() const { return std::ssize(members_); }
  /// Nodes with the same neighbourhood share a score.
  [[nodiscard]] Index score_count() const { return std::ssize(neighbourhoods_.lists); }
  [[nodiscard]] Index score_of(Index node) const { return neighbourhoods_.places[node]; }

  [[nodiscard]] const IndexLists& members() const { return members_; }
  [[nodiscard]] double weight(Index node) const { return weights_[node]; }
  [[nodiscard]] const IndexLists& neighbourhoods() const { return neighbourhoods_.lists; }
  [[nodiscard]] const UnitKinds& kinds() const { return kinds_; }

  /// Calls `visit(kind, footprint)` for each kind, with all the scores that one of its units has a share in.
  template <std::invocable<Index, std::span<const Share>> Visitor>
  void for_each_footprint(Visitor visit) const {
    std::vector<double> added(score_count());
    std::vector<Share> shares(score_count() + 1);
    for (Index kind = 0; kind < kinds_.count(); ++kind) {
      Index length = 0;
      for (const Index node : kinds_.nodes[kind]) {
        const double weight = weights_[node];
        for (const Index score : scores_of_node_[node]) {
          shares[length].score = score;
          length += added[score] == 0 ? 1 : 0;
          added[score] += weight;
        }
      }
      for (auto& [score, weight] : std::span(shares).first(length)) weight = std::exchange(added[score], 0);
      visit(kind, std::span(shares).first(length));
    }
  }

  /// The length of a footprint, over units.
  [[nodiscard]] double mean_footprint() const {
    return complete_.units.sum() / static_cast<double>(unit_count());
  }
  /// The most units in one score.
  [[nodiscard]] Index longest_score() const { return longest_score_; }

  [[nodiscard]] const Weights& weights_of_all() const { return complete_; }

  [[nodiscard]] Weights weights_of_observed(const SparseValues& variable) const {
    std::vector<Index> sizes = kinds_.sizes;
    for (Index k = 0; k < variable.size(); ++k)
      if (std::isnan(variable.values[k])) --sizes[kinds_.of_unit[variable.rows[k]]];
    return sizes == kinds_.sizes ? complete_ : weigh(sizes, {});
  }

  /// The plain computation, in double precision. A gap counts as 0.
  [[nodiscard]] Eigen::ArrayXd scores(const SparseValues& variable) const {
    std::vector<double> sums(kinds_.count());
    for (Index k = 0; k < variable.size(); ++k)
      if (!std::isnan(variable.values[k])) sums[kinds_.of_unit[variable.rows[k]]] += variable.values[k];
    std::vector<double> nodes(node_count());
    for (Index kind = 0; kind < kinds_.count(); ++kind)
      if (const double sum = sums[kind]; sum != 0)
        for (const Index node : kinds_.nodes[kind]) nodes[node] += sum;
    Eigen::ArrayXd totals = Eigen::ArrayXd::Zero(score_count());
    for (Index node = 0; node < node_count(); ++node)
      if (const double value = nodes[node] * weights_[node]; value != 0)
        for (const Index score : scores_of_node_[node]) totals[score] += value;
    return totals;
  }

 private:
  /// `sizes` are the units of each kind that count.
  [[nodiscard]] Weights weigh(Ids sizes, const Execution& execution) const {
    const Eigen::ArrayXd zeros = Eigen::ArrayXd::Zero(score_count());
    Weights found{zeros, zeros, zeros};
    for_each_footprint([&](Index kind, std::span<const Share> footprint) {
      execution.stop_if_cancelled();
      const auto size = static_cast<double>(sizes[kind]);
      for (const auto [score, weight] : footprint) {
        found.units[score] += size;
        found.sums[score] += size * weight;
        found.squares[score] += size * weight * weight;
      }
    });
    return found;
  }

  IndexLists members_;
  std::vector<double> weights_;
  DistinctLists neighbourhoods_;
  std::vector<std::vector<std::int32_t>> scores_of_node_;
  UnitKinds kinds_;
  Index longest_score_ = 0;
  Weights complete_;
};

/// The model in which a network's samples are shuffled.
inline ScoreModel sample_model(const Network& network, IndexLists neighbourhoods, bool weighs_by_size,
                               const Execution& execution = {}) {
  std::vector<double> weights(node_count(network), 1);
  for (Index node = 0; node < node_count(network) && !weighs_by_size; ++node)
    weights[node] /= static_cast<double>(network[node].members.size());
  return {sample_count(network), members(network), std::move(weights), std::move(neighbourhoods), execution};
}

}  // namespace tmap::inline v0::detail
