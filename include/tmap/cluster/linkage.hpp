#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/cluster/merges.hpp>
#include <tmap/core/disjoint_sets.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

/// How far apart two clusters are: the least, the mean or the greatest distance between their samples.
enum class Link { single, average, complete };

constexpr std::string_view name(Link link) {
  if (link == Link::single) return "single";
  return link == Link::average ? "average" : "complete";
}

namespace detail {

/// Average or complete linkage, lowest first: follows nearest neighbours until two are each other's.
inline std::vector<Merge> neighbour_chain(RowMatrix distances, Link link, const Execution& execution) {
  std::vector<Index> alive = first_indices(distances.rows());
  std::vector<double> sizes(alive.size(), 1);
  std::vector<Index> chain;
  std::vector<Merge> merges;
  while (alive.size() > 1) {
    execution.stop_if_cancelled();
    if (chain.empty()) chain.push_back(alive[0]);
    const Index tip = chain.back();
    // The one before wins ties, or the chain could circle.
    const Index before = chain.size() > 1 ? chain[chain.size() - 2] : absent;
    Index nearest = before;
    double height = before == absent ? std::numeric_limits<double>::infinity() : distances(tip, before);
    for (const Index other : alive) {
      if (other == tip || (distances(tip, other) >= height && nearest != absent)) continue;
      nearest = other;
      height = distances(tip, other);
    }
    if (nearest != before) {
      chain.push_back(nearest);
      continue;
    }

    chain.resize(chain.size() - 2);
    merges.push_back({height, tip, before, std::ssize(merges)});
    std::erase(alive, tip);
    const double weight = sizes[tip] / (sizes[tip] + sizes[before]);
    sizes[before] += sizes[tip];
    for (const Index other : alive) {
      const double a = distances(before, other);
      const double b = distances(tip, other);
      distances(before, other) = distances(other, before) =
          link == Link::complete ? std::max(a, b) : a + weight * (b - a);
    }
  }
  sort_by_height(merges);
  return merges;
}

}  // namespace detail

/// Agglomerative clustering. No sample is noise. It keeps all distances within a cell, 8 bytes a pair.
struct Linkage {
  Link link = Link::single;
  /// Clusters at most this far apart are joined. Left out, each cell is cut at its first gap: merge heights
  /// are put in bins from the lowest to the cell's diameter, and the first empty bin below a merge is the cut
  /// (Singh, Memoli and Carlsson 2007).
  std::optional<double> height{};
  /// More bins find narrower gaps, and so more clusters.
  Index bins = 10;

  template <Space S>
  Labels operator()(const S& space, Ids cell, const Execution& execution = {}) const {
    detail::require(height.value_or(0) >= 0, "height", height.value_or(0), "0 or more");
    detail::require(bins >= 1, "bins", bins, "at least 1");
    if (cell.empty()) return {};
    return cluster(all_distances(AnySpace::view(space), cell, execution), execution);
  }

  [[nodiscard]] Parameters parameters() const {
    return {{"clusterer", std::string(name(link))},
            height ? Parameters::value_type("height", *height) : Parameters::value_type("bins", bins)};
  }

 private:
  [[nodiscard]] Labels cluster(RowMatrix distances, const Execution& execution) const {
    const Index size = distances.rows();
    const double diameter = distances.maxCoeff();
    const std::vector<detail::Merge> merges =
        link == Link::single ? detail::spanning_tree(distances, Eigen::VectorXd::Zero(size), execution)
                             : detail::neighbour_chain(std::move(distances), link, execution);
    const double cut = height ? *height : first_gap(merges, diameter);
    detail::DisjointSets clusters(size);
    for (const detail::Merge& merge : merges)
      if (merge.height <= cut) clusters.join(merge.first, merge.second);
    Labels labels(size);
    for (Index i = 0; i < size; ++i) labels[i] = clusters.find(i);
    return detail::renumbered(std::move(labels));
  }

  [[nodiscard]] double first_gap(const std::vector<detail::Merge>& merges, double diameter) const {
    const double lowest = merges.empty() ? 0 : merges[0].height;
    const auto bin_of = [&](const detail::Merge& merge) {
      return std::min(bins - 1, static_cast<Index>((merge.height - lowest) / (diameter - lowest) *
                                                   static_cast<double>(bins)));
    };
    if (diameter - lowest <= 1e-12 * diameter) return diameter;
    const auto gap = std::ranges::adjacent_find(
        merges, [&](const auto& a, const auto& b) { return bin_of(b) > bin_of(a) + 1; });
    return gap == merges.end() ? diameter : gap->height;
  }
};

}  // namespace tmap::inline v0
