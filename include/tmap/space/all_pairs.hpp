#pragma once

#include <concepts>
#include <string_view>

#include <tmap/core/huge_pages.hpp>
#include <tmap/core/parallel.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0 {

/// All distances among `samples`, each pair measured once. It takes 8 bytes a cell, and is refused if that is
/// more than the memory budget.
inline RowMatrix all_distances(const AnySpace& space, Ids samples, const Execution& execution = {}) {
  const detail::Tiling tiling{std::ssize(samples)};
  if (tiling.count * tiling.count > execution.memory_budget / Index{sizeof(double)}) {
    throw InvalidArgument(detail::message(
        "all distances among ", tiling.count, " samples would take ",
        detail::block_count(tiling.count * tiling.count, 1 << 17), " MiB, and the memory budget is ",
        execution.memory_budget >> 20,
        " MiB; raise it (--memory, or Execution::memory_budget), or take fewer samples at a time"));
  }
  auto all = detail::large_matrix<RowMatrix>(tiling.count, tiling.count);
  parallel_for(execution, "distances", tiling.strips(), [&](Index task) {
    const Index strip = tiling.strips() - 1 - task;
    RowMatrix tile;
    for (Index column = 0; column <= strip; ++column) {
      execution.stop_if_cancelled();
      tile.resize(tiling.length(strip), tiling.length(column));
      space.fill(tiling.part(samples, strip), tiling.part(samples, column), tile);
      const Index top = detail::Tiling::start(strip);
      const Index left = detail::Tiling::start(column);
      all.block(top, left, tile.rows(), tile.cols()) = tile;
      all.block(left, top, tile.cols(), tile.rows()) = tile.transpose();
    }
  });
  return all;
}

inline RowMatrix all_distances(const AnySpace& space, const Execution& execution = {}) {
  return all_distances(space, detail::first_indices(space.size()), execution);
}

namespace detail {

/// Calls `visit(first, rows)` with the distances from some samples to all, in memory proportional to the
/// samples. Several threads call it at once, each with different rows.
template <std::invocable<Index, const RowMatrix&> Visitor>
void for_each_strip(const AnySpace& space, const Execution& execution, std::string_view stage,
                    Visitor visit) {
  const Tiling tiling{space.size()};
  const std::vector<Index> samples = first_indices(space.size());
  parallel_for(execution, stage, tiling.strips(), [&](Index strip) {
    visit(Tiling::start(strip), distances(space, tiling.part(samples, strip), samples));
  });
}

}  // namespace detail
}  // namespace tmap::inline v0
