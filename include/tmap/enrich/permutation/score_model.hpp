#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>
#include <tmap/network/network.hpp>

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

/// Scores are stored and compared in rows of this many: a cache line of floats.
inline constexpr int scores_per_row = 16;

/// Reorders distinct neighbourhoods so that each row of them is a compact patch of the network. A sample then
/// touches few rows, and sums that share terms run close together.
inline DistinctLists in_patches(DistinctLists neighbourhoods) {
  const Index count = std::ssize(neighbourhoods.lists);
  IndexLists ordered;
  std::vector<Index> new_place(count, absent);
  std::vector<Index> links(count);  // From the current patch.
  std::vector<Index> border;
  for (Index earliest = 0; std::ssize(ordered) < count;) {
    while (new_place[earliest] != absent) ++earliest;
    if (ordered.size() % scores_per_row == 0) {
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
  ScoreModel(Index unit_count, IndexLists members, std::vector<double> weights, IndexLists neighbourhoods)
      : unit_count_(unit_count),
        members_(std::move(members)),
        weights_(std::move(weights)),
        neighbourhoods_(in_patches(DistinctLists(std::move(neighbourhoods)))),
        total_weights_(scores(Eigen::VectorXd::Ones(unit_count))) {}

  [[nodiscard]] Index unit_count() const { return unit_count_; }
  [[nodiscard]] Index node_count() const { return std::ssize(members_); }
  /// Nodes with the same neighbourhood share a score.
  [[nodiscard]] Index score_count() const { return std::ssize(neighbourhoods_.lists); }
  [[nodiscard]] Index score_of(Index node) const { return neighbourhoods_.places[node]; }

  [[nodiscard]] const IndexLists& members() const { return members_; }
  [[nodiscard]] double weight(Index node) const { return weights_[node]; }
  [[nodiscard]] const IndexLists& neighbourhoods() const { return neighbourhoods_.lists; }
  /// The scores of a variable that is 1 everywhere.
  [[nodiscard]] const Eigen::ArrayXd& total_weights() const { return total_weights_; }

  /// The most roundings between a value and a score in `scores`.
  [[nodiscard]] Index roundings() const { return longest(members_) + longest(neighbourhoods_.lists); }

  /// The plain computation, in double precision.
  [[nodiscard]] Eigen::ArrayXd scores(const Eigen::VectorXd& values) const {
    const Eigen::ArrayXd nodes =
        sums(members_, values.data()) * Eigen::ArrayXd::Map(weights_.data(), node_count());
    return sums(neighbourhoods_.lists, nodes.data());
  }

 private:
  static Index longest(const IndexLists& lists) {
    Index length = 0;
    for (const auto& list : lists) length = std::max(length, std::ssize(list));
    return length;
  }

  static Eigen::ArrayXd sums(const IndexLists& lists, const double* values) {
    Eigen::ArrayXd totals(std::ssize(lists));
    for (Index i = 0; i < totals.size(); ++i) {
      double total = 0;
      for (const Index term : lists[i]) total += values[term];
      totals[i] = total;
    }
    return totals;
  }

  Index unit_count_;
  IndexLists members_;
  std::vector<double> weights_;
  DistinctLists neighbourhoods_;
  Eigen::ArrayXd total_weights_;
};

/// The model in which a network's samples are shuffled.
inline ScoreModel sample_model(const Network& network, IndexLists neighbourhoods, bool weighs_by_size) {
  std::vector<double> weights(node_count(network), 1);
  for (Index node = 0; node < node_count(network) && !weighs_by_size; ++node)
    weights[node] /= static_cast<double>(network[node].members.size());
  return {sample_count(network), members(network), std::move(weights), std::move(neighbourhoods)};
}

}  // namespace tmap::inline v0::detail
