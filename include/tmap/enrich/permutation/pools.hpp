#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

namespace tmap::inline v0::detail {

/// Where there are too many units for their values to stay in cache, the values are read once, in order, and
/// each is added to the pools of the unit where it lands. Zeros then cost nothing. A node is a sum of pools:
/// those of each common kind of unit, and its own for the rest.
class Pools {
 public:
  /// In one pool, so that no sum is long enough for its rounding to matter.
  static constexpr Index most_units = 128;
  /// Twice the number of a pool, and 1 more if it is its unit's last.
  using Entry = std::uint32_t;

  /// So many entries past the end of a list may be read.
  static constexpr Index padding = 48;

  static bool suit(const ScoreModel& model) { return model.unit_count() > 12'000; }

  explicit Pools(const ScoreModel& model) : of_node_(model.node_count()), starts_{0} {
    const UnitKinds& kinds = model.kinds();
    // Each of these is the next free seat, counted through all pools.
    std::vector<Index> kind_seats(kinds.count(), absent);
    std::vector<Index> node_seats(model.node_count());
    std::vector<Index> strays(model.node_count());
    for (Index kind = 1; kind < kinds.count(); ++kind) {
      if (kinds.sizes[kind] >= fewest_for_own_pools) {
        kind_seats[kind] = open(kinds.sizes[kind], kinds.nodes[kind]);
      } else {
        for (const Index node : kinds.nodes[kind]) strays[node] += kinds.sizes[kind];
      }
    }
    for (Index node = 0; node < model.node_count(); ++node) node_seats[node] = open(strays[node], {node});

    const auto enter = [&](Index pool) { entries_.push_back(static_cast<Entry>(2 * pool)); };
    for (const Index kind : kinds.of_unit) {
      if (kind == 0) {
        enter(std::ssize(starts_) % spare_pools);
      } else if (kind_seats[kind] != absent) {
        enter(kind_seats[kind]++ / most_units);
      } else {
        for (const Index node : kinds.nodes[kind]) enter(node_seats[node]++ / most_units);
      }
      ++entries_.back();
      starts_.push_back(static_cast<std::uint32_t>(entries_.size()));
    }
    entries_.resize(entries_.size() + padding);
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] const IndexLists& of_node() const { return of_node_; }
  /// Of every unit in turn.
  [[nodiscard]] const Entry* entries() const { return entries_.data(); }
  [[nodiscard]] Index entry_count() const { return starts_.back(); }

  /// Sets `out` to the entries of each of `units` in turn.
  void list(std::span<const std::uint32_t> units, simd::Buffer<Entry>& out) const {
    constexpr Index ahead = 16;
    const auto later = [&](Index i) { return units[std::min(i, std::ssize(units) - 1)]; };
    Index end = 0;
    for (Index i = 0; i < std::ssize(units); ++i) {
      simd::prefetch(&starts_[later(i + 2 * ahead)]);
      simd::prefetch(&entries_[starts_[later(i + ahead)]]);
      const Index first = starts_[units[i]];
      const Index length = starts_[units[i] + 1] - first;
      if (end + length + padding > std::ssize(out))
        out.resize(std::min(entry_count(), 2 * (end + length)) + padding);
      // A loop of just the right length would end at an unpredictable moment.
      for (Index done = 0; done < length; done += stride)
        std::memcpy(&out[end + done], &entries_[first + done], stride * sizeof(Entry));
      end += length;
    }
  }

 private:
  /// No node reads the first few. Units in no node take turns at them, so as not to wait for each other.
  static constexpr Index spare_pools = 16;
  static constexpr Index stride = 12;
  static constexpr Index fewest_for_own_pools = 8;

  /// Makes pools for `units` that lie in `nodes`, and returns the first seat.
  Index open(Index units, Ids nodes) {
    const Index first = count_;
    for (; (count_ - first) * most_units < units; ++count_)
      for (const Index node : nodes) of_node_[node].push_back(count_);
    return first * most_units;
  }

  Index count_ = spare_pools;
  IndexLists of_node_;
  std::vector<std::uint32_t> starts_;  // Of each unit's entries.
  simd::Buffer<Entry> entries_;
};

/// Adds lines of values to the pools that `*entries` lists for each, and moves that on.
template <class Real, int Lanes>
struct FillPools {
  const Real* first;
  const Real* last;
  const Pools::Entry** entries;
  Real* pools;

  template <int Bytes>
  [[gnu::always_inline]] void run() const {
    using Pack = simd::Pack<Real, Lanes, Bytes>;
    const FillPools self = *this;
    const Pools::Entry* next = *entries;
    for (const Real* value = self.first; value != self.last;) {
      const Index entry = *next++;
      simd::prefetch(self.pools + Index{next[Pools::padding - 1] >> 1U} * Lanes);
      Real* pool = self.pools + (entry >> 1U) * Lanes;
      (Pack::load(pool) + Pack::load(value)).store(pool);
      value += (entry & 1) * Lanes;
    }
    *entries = next;
  }
};

}  // namespace tmap::inline v0::detail
