#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// For each sample of a cell, its cluster (any number from 0 up) or `noise`.
using Labels = std::vector<Index>;

/// The label of a sample that belongs to no cluster of its cell.
inline constexpr Index noise = -1;

/// `clusterer(space, cell)` labels the samples of one cell, which is never empty. It is called from several
/// threads at once.
///
/// Optional, and all const:
///   - It takes an `Execution` as well.
///   - `prepare(space)` or `prepare(space, execution)` is called once, for work that all cells share, and
///     returns the clusterer to use on them.
///   - `fallbacks(samples)` gives more lenient clusterers, to try in turn if an automatic cover loses too
///     many samples.
///   - `nearby(jitter, random)` gives one like it, for `stability`.
///   - `parameters()` is recorded with the network.
template <class C>
concept Clusterer = detail::ReturnsWithOptionalContext<Labels, C, AnySpace, Ids>;

/// What `clusterer.prepare` returns, or the clusterer itself.
template <Clusterer C, Space S>
decltype(auto) prepare_clusterer(const C& clusterer, const S& space, const Execution& execution = {}) {
  if constexpr (requires { clusterer.prepare(space, execution); }) {
    return clusterer.prepare(space, execution);
  } else if constexpr (requires { clusterer.prepare(space); }) {
    return clusterer.prepare(space);
  } else {
    static_assert(
        !requires(C& own) { own.prepare(space, execution); } && !requires(C& own) { own.prepare(space); },
        "a tmap::Clusterer's prepare must be const, and return the clusterer to use");
    return clusterer;
  }
}

/// Runs a prepared `clusterer` on each cell and holds it to its contract. Clusters come by cell, then by
/// label.
template <Clusterer C, Space S>
std::vector<Cluster> apply_clusterer(const C& clusterer, const S& space, const IndexLists& cells,
                                     const Execution& execution = {}) {
  const Execution nested = execution.nested();
  std::vector<std::map<Index, std::vector<Index>>> by_label(cells.size());
  parallel_for(execution, "clustering", std::ssize(cells), [&](Index i) {
    const Ids cell = cells[i];
    if (cell.empty()) return;
    const auto labels = detail::call_with_optional_context<Labels>(nested, clusterer, space, cell);
    if (labels.size() != cell.size()) {
      throw PolicyError(detail::message("the Clusterer gave ", detail::counted(std::ssize(labels), "label"),
                                        " for a cell of ", detail::counted(std::ssize(cell), "sample")));
    }
    for (Index k = 0; k < std::ssize(cell); ++k) {
      if (labels[k] < noise) {
        throw PolicyError(detail::message("the Clusterer gave the label ", labels[k],
                                          ", but a label is 0 or more, or tmap::noise"));
      }
      if (labels[k] != noise) by_label[i][labels[k]].push_back(cell[k]);
    }
  });

  std::vector<Cluster> clusters;
  for (Index cell = 0; cell < std::ssize(cells); ++cell)
    for (auto& [label, members] : by_label[cell]) clusters.push_back({std::move(members), cell});
  return clusters;
}

}  // namespace tmap::inline v0
