#pragma once

#include <memory>

#include <tmap/data/distance_matrix.hpp>
#include <tmap/space/all_pairs.hpp>

namespace tmap::inline v0 {

namespace detail {

struct KeptSpace {
  AnySpace source;
  std::shared_ptr<const RowMatrix> all;

  [[nodiscard]] Index size() const { return all->rows(); }
  [[nodiscard]] Names samples() const { return source.samples(); }
  [[nodiscard]] const Table& table() const { return source.table(); }
  void fill(Ids rows, Ids columns, Tile tile) const { gather_tile(*all, rows, columns, tile); }
};

}  // namespace detail

/// `space` with every distance measured once and kept, at 8 bytes a cell; or `space` itself, if that is more
/// than the memory budget.
inline AnySpace keep_distances(const AnySpace& space, const Execution& execution = {}) {
  if (space.size() * space.size() > execution.memory_budget / Index{sizeof(double)}) return space;
  return detail::KeptSpace{space, std::make_shared<const RowMatrix>(all_distances(space, execution))};
}

}  // namespace tmap::inline v0
