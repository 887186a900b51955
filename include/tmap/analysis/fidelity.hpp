#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include <tmap/network/queries.hpp>
#include <tmap/space/all_pairs.hpp>
#include <tmap/stats/correlation.hpp>

namespace tmap::inline v0 {

/// How well a network, and its lens alone, keep the original distances. What cannot be measured is `missing`.
struct Fidelity {
  /// R^2 between the hops from one node to another and the mean distance between their samples, over
  /// connected pairs.
  double network = missing;
  /// R^2 between distances on the lens and the original ones, over all pairs of samples.
  double lens = missing;
  /// The coefficient of variation of the hops between one cell's samples, averaged over the cells that
  /// clustering split.
  double network_variation = missing;
  /// The same for their distances on the lens, over all cells.
  double lens_variation = missing;
};

namespace detail {

inline void require_same_size(const Network& network, const AnySpace& space) {
  require(space.size() == sample_count(network), "the number of samples in the space", space.size(),
          "the network's");
}

inline PairedMoments pooled(const std::vector<PairedMoments>& parts) {
  PairedMoments all;
  for (const PairedMoments& part : parts) all.add(part);
  return all;
}

/// Hops against mean distance, from `start` to each other node that it reaches.
inline PairedMoments hops_against_distance(const Network& network, const AnySpace& space, Ids all,
                                           Index start) {
  const Ids own = network[start].members;
  Eigen::RowVectorXd to_sample = Eigen::RowVectorXd::Zero(space.size());
  const Tiling tiling{std::ssize(own)};
  for (Index strip = 0; strip < tiling.strips(); ++strip) {
    const RowMatrix rows = distances(space, tiling.part(own, strip), all);
    for (const auto& row : rows.rowwise()) to_sample += row;
  }
  PairedMoments moments;
  for (Index node = 0; const Index hops : hop_distances(network, start)) {
    const std::vector<Index>& theirs = network[node++].members;
    if (hops <= 0) continue;
    double sum = 0;
    for (const Index sample : theirs) sum += to_sample[sample];
    moments.add(static_cast<double>(hops), sum / static_cast<double>(own.size() * theirs.size()));
  }
  return moments;
}

inline double lens_fidelity(const Lens& lens, const AnySpace& space, const Execution& execution) {
  const RowMatrix points = lens;
  std::vector<PairedMoments> strips(Tiling{space.size()}.strips());
  for_each_strip(space, execution, "fidelity", [&](Index first, const RowMatrix& rows) {
    PairedMoments moments;
    for (Index r = 0; r < rows.rows(); ++r)
      for (Index other = 0; other < first + r; ++other)
        moments.add((points.row(first + r) - points.row(other)).norm(), rows(r, other));
    strips[first / Tiling::side] = moments;
  });
  return pooled(strips).r_squared();
}

/// Hops and lens distance, over the connected pairs of samples in one cell's `nodes`.
inline PairedMoments within_cell(const Network& network, const RowMatrix& points, Ids nodes) {
  PairedMoments moments;
  for (Index a = 0; a < std::ssize(nodes); ++a) {
    const std::vector<Index> hops = a == 0 ? std::vector<Index>() : hop_distances(network, nodes[a]);
    for (Index b = 0; b <= a; ++b) {
      const Index apart = b == a ? 0 : hops[nodes[b]];
      if (apart == unreachable) continue;
      for (const Index i : network[nodes[a]].members)
        for (const Index j : network[nodes[b]].members)
          if (b < a || j < i) moments.add(static_cast<double>(apart), (points.row(i) - points.row(j)).norm());
    }
  }
  return moments;
}

}  // namespace detail

/// `Fidelity::network` alone. If there are more nodes than `most_starts`, it is estimated from the pairs that
/// start at that many, spread evenly.
inline double network_fidelity(const Network& network, const AnySpace& space, Index most_starts,
                               const Execution& execution = {}) {
  detail::require_same_size(network, space);
  detail::require(most_starts >= 0, "most_starts", most_starts, "0 or more");
  const Index starts = std::min(most_starts, node_count(network));
  const std::vector<Index> all = detail::first_indices(space.size());
  std::vector<detail::PairedMoments> parts(starts);
  parallel_for(execution, "fidelity", starts, [&](Index i) {
    parts[i] =
        detail::hops_against_distance(network, space, all, (2 * i + 1) * node_count(network) / (2 * starts));
  });
  return detail::pooled(parts).r_squared();
}

/// `space` holds the original distances: usually those that the lens was made from. Each is measured several
/// times, and none is kept.
inline Fidelity fidelity(const Network& network, const AnySpace& space, const Execution& execution = {}) {
  Fidelity found{network_fidelity(network, space, node_count(network), execution),
                 detail::lens_fidelity(origin(network).lens, space, execution)};
  std::map<Index, std::vector<Index>> by_cell;
  for (Index node = 0; node < node_count(network); ++node) by_cell[network[node].cell].push_back(node);
  IndexLists cells;
  for (auto& [cell, nodes] : by_cell) cells.push_back(std::move(nodes));
  const RowMatrix points = origin(network).lens;
  std::vector<detail::PairedMoments> parts(cells.size());
  parallel_for(execution, "fidelity", std::ssize(cells),
               [&](Index i) { parts[i] = detail::within_cell(network, points, cells[i]); });
  Eigen::Array2d sums{0, 0};
  Eigen::Array2d counts{0, 0};
  for (const detail::PairedMoments& cell : parts) {
    const Eigen::Array2d variation = cell.variation();
    sums += variation.isFinite().select(variation, 0);
    counts += variation.isFinite().cast<double>();
  }
  found.network_variation = sums[0] / counts[0];
  found.lens_variation = sums[1] / counts[1];
  return found;
}

}  // namespace tmap::inline v0
