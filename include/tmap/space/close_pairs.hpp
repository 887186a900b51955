#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/space/sketch.hpp>
#include <tmap/space/space.hpp>
#include <tmap/space/tiling.hpp>

namespace tmap::inline v0 {

namespace detail {

/// See `for_each_close_pair`.
template <class Visitor, class Matters>
class ClosePairs {
 public:
  ClosePairs(const AnySpace& space, Ids samples, double radius, Visitor& visit, Matters& matters)
      : space_(&space), samples_(samples), radius_(radius), visit_(&visit), matters_(&matters) {}

  void search(const Execution& execution) {
    constexpr Index fewest_for_a_sketch = 6;
    const Sketch* sketch = count() < fewest_for_a_sketch ? nullptr : space_->sketch();
    if (sketch != nullptr) return search_with(*sketch, execution);
    for (Index later = 0; later < count(); later += Tiling::side) {
      for (Index earlier = 0; earlier <= later; earlier += Tiling::side) {
        execution.stop_if_cancelled();
        measure_block(later, earlier, Tiling::side);
      }
    }
  }

 private:
  [[nodiscard]] Index count() const { return std::ssize(samples_); }
  [[nodiscard]] Ids part(Index first, Index side) const {
    return samples_.subspan(first, std::min(side, count() - first));
  }

  void measure_block(Index later, Index earlier, Index side) {
    tile_.resize(std::ssize(part(later, side)), std::ssize(part(earlier, side)));
    space_->fill(part(later, side), part(earlier, side), tile_);
    for (Index r = 0; r < tile_.rows(); ++r)
      for (Index c = 0; c < (earlier == later ? r : tile_.cols()); ++c)
        if (tile_(r, c) <= radius_) (*visit_)(later + r, earlier + c);
  }

  /// Pairs that the sketch leaves in doubt wait as long as they can, since they may cease to matter.
  void search_with(const Sketch& sketch, const Execution& execution) {
    constexpr Index side = Sketch::side;
    const Sketch::Panels panels = sketch.panels(samples_);
    Sketch::Limits limits;
    for (Index c = 0; c < side; ++c) sketch.set_limit(limits, c, radius_);
    for (Index later = 0; later < count(); later += side) {
      const Index columns = std::ssize(part(later, side));
      for (Index earlier = 0; earlier <= later; earlier += side) {
        execution.stop_if_cancelled();
        const Index rows = std::ssize(part(earlier, side));
        take(Sketch::screen(panels[earlier / side], rows, panels[later / side], columns, limits), later,
             earlier, rows * columns);
      }
      constexpr std::size_t most_doubts = std::size_t{1} << 18U;
      if (doubts_.size() > most_doubts || later + side >= count()) settle_doubts(execution);
    }
  }

  void take(Sketch::Verdict verdict, Index later, Index earlier, Index pairs) {
    for (Index c = 0; c < Sketch::side; ++c) {
      const std::uint64_t before = later == earlier ? (std::uint64_t{1} << c) - 1 : ~std::uint64_t{0};
      verdict.surely[c] &= before;
      verdict.maybe[c] &= before & ~verdict.surely[c];
    }
    if (are_many(verdict.maybe, pairs)) return measure_block(later, earlier, Sketch::side);
    for (Index c = 0; c < Sketch::side; ++c) {
      for_each_mark(verdict.surely[c], [&](Index r) { (*visit_)(later + c, earlier + r); });
      for_each_mark(verdict.maybe[c], [&](Index r) { doubts_.push_back({later + c, earlier + r}); });
    }
  }

  /// Measures a few of one sample's doubts at a time.
  void settle_doubts(const Execution& execution) {
    std::erase_if(doubts_, [&](const Doubt& doubt) { return !(*matters_)(doubt.later, doubt.earlier); });
    std::ranges::sort(doubts_, {}, &Doubt::later);
    constexpr std::size_t few = 8;
    std::vector<Index> places;
    std::vector<Index> ids;
    for (auto doubt = doubts_.begin(); doubt != doubts_.end(); places.clear(), ids.clear()) {
      execution.stop_if_cancelled();
      const Index later = doubt->later;
      for (; doubt != doubts_.end() && doubt->later == later && ids.size() < few; ++doubt)
        if ((*matters_)(later, doubt->earlier)) ids.push_back(samples_[places.emplace_back(doubt->earlier)]);
      if (ids.empty()) continue;
      const RowMatrix found = distances(*space_, ids, samples_.subspan(later, 1));
      for (Index k = 0; k < found.rows(); ++k)
        if (found(k, 0) <= radius_) (*visit_)(later, places[k]);
    }
    doubts_.clear();
  }

  struct Doubt {
    Index later;
    Index earlier;
  };

  const AnySpace* space_;
  Ids samples_;
  double radius_;
  Visitor* visit_;
  Matters* matters_;
  RowMatrix tile_;
  std::vector<Doubt> doubts_;
};

struct EveryPair {
  bool operator()(Index /*later*/, Index /*earlier*/) const { return true; }
};

}  // namespace detail

/// Calls `visit(i, j)`, with j < i, for each pair of positions in `samples` that lie within `radius`, in no
/// particular order. A pair may be passed over once `matters(i, j)` is false. Under the Euclidean metric, few
/// of the pairs need to be measured.
template <Space S, std::invocable<Index, Index> Visitor,
          std::predicate<Index, Index> Matters = detail::EveryPair>
void for_each_close_pair(const S& space, Ids samples, double radius, Visitor visit,
                         const Execution& execution = {}, Matters matters = {}) {
  const AnySpace any = AnySpace::view(space);
  detail::ClosePairs<Visitor, Matters>(any, samples, radius, visit, matters).search(execution);
}

}  // namespace tmap::inline v0
