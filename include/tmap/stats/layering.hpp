#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/random.hpp>
#include <tmap/data/variables.hpp>
#include <tmap/stats/confounders.hpp>
#include <tmap/stats/cycles.hpp>

namespace tmap::inline v0::detail {

/// A `Null`, with its type erased.
using Rearrange = std::function<void(std::span<Index>, Random&)>;

/// How one layer's units trade values.
struct LayerShuffle {
  std::vector<Index> order{};    ///< Unit i takes the value of unit `order[i]`.
  Cycles cycles{};               ///< The same, if some variable has gaps.
  std::vector<double> phases{};  ///< For a layer that is shifted: how far along each class, from 0 to 1.
};

using Shuffle = std::vector<LayerShuffle>;

/// A null as layers. A variable is a sum of parts, each constant on the units of one layer, such as subjects;
/// and each part is shuffled among the units of a class. The units of the last layer are the samples.
class Layering {
 public:
  struct Layer {
    std::vector<Index> unit_of_sample;
    Index units;
    IndexLists classes;
    /// Each class is in the order of time, and is shifted along it.
    bool is_shifted = false;
  };

  /// A plain rearrangement of the samples.
  Layering(Index samples, Rearrange rearrange)
      : layers_{{first_indices(samples), samples, {}}}, rearrange_(std::move(rearrange)) {}

  Layering(Index samples, const Design& design) : confounders_(samples, design) {
    if (design.is_empty()) {
      *this = {samples, [](std::span<Index> order, Random& random) { random.shuffle(order); }};
      is_foreign_ = false;
      return;
    }
    std::vector<Index> strata = groups(design.strata, samples, false);
    if (!design.times) split_by_confounders(strata, design.confounders);
    std::vector<Index> cells = strata;
    if (design.subjects)
      cells =
          add_subject_layers(groups(design.subjects, samples, true), strata, design.matches_subjects_by_size);
    add_sample_layer(cells, design.times);
  }

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] const Confounders& confounders() const { return confounders_; }
  [[nodiscard]] Index sample_count() const { return layers_.back().units; }
  /// Values just change places, and need no splitting.
  [[nodiscard]] bool is_plain() const { return static_cast<bool>(rearrange_); }

  /// Every rearrangement is as likely, so it does not matter in what order the values start.
  [[nodiscard]] bool is_free() const { return is_plain() && !is_foreign_; }

  /// Shuffle `number` depends on the seed and on that number, and on nothing else.
  [[nodiscard]] Shuffle draw(std::uint64_t seed, Index number, bool wants_cycles) const {
    Random random(seed, static_cast<std::uint64_t>(number));
    Shuffle shuffle = identity(false);
    if (rearrange_) {
      rearrange_(shuffle[0].order, random);
      if (is_foreign_) check(shuffle[0].order);
    }
    for (Index i = 0; i < std::ssize(layers_); ++i) {
      shuffle_classes(layers_[i], shuffle[i], random);
      if (wants_cycles) shuffle[i].cycles = Cycles(shuffle[i].order);
    }
    return shuffle;
  }

  [[nodiscard]] Shuffle identity(bool wants_cycles = true) const {
    Shuffle shuffle;
    for (const Layer& layer : layers_) {
      LayerShuffle& still = shuffle.emplace_back(LayerShuffle{first_indices(layer.units)});
      if (wants_cycles) still.cycles = Cycles(still.order);
      if (layer.is_shifted) still.phases.resize(layer.classes.size());
    }
    return shuffle;
  }

 private:
  /// Numbers each different key, in order of first appearance.
  template <class Key>
  static std::vector<Index> number_by(Index count, Key key) {
    std::map<decltype(key(0)), Index> numbers;
    std::vector<Index> found(count);
    for (Index i = 0; i < count; ++i)
      found[i] = numbers.try_emplace(key(i), std::ssize(numbers)).first->second;
    return found;
  }

  static IndexLists members_of(const std::vector<Index>& numbers) {
    IndexLists lists(numbers.empty() ? 0 : std::ranges::max(numbers) + 1);
    for (Index i = 0; i < std::ssize(numbers); ++i) lists[numbers[i]].push_back(i);
    return lists;
  }

  static std::vector<Index> groups(const std::optional<DesignColumn>& column, Index samples,
                                   bool are_gaps_apart) {
    if (!column) return std::vector<Index>(samples);
    require_length(*column, samples);
    return number_by(samples, [&](Index i) {
      return std::isnan(column->values[i]) ? std::pair(are_gaps_apart ? i : 0, 0.0)
                                           : std::pair(absent, column->values[i]);
    });
  }

  /// Residuals are alike only where the confounders are: a yes or a no varies most where its chance is even,
  /// and a curve leaves a pattern beside a line. So they move within levels and bands of the confounders, as
  /// far as there are samples to fill those.
  static void split_by_confounders(std::vector<Index>& strata, const std::vector<DesignColumn>& confounders) {
    constexpr Index least_per_stratum = 8;
    const Index samples = std::ssize(strata);
    for (const DesignColumn& column : confounders) {
      const std::vector<Index> bands = groups(in_bands(column, std::ssize(confounders)), samples, false);
      std::vector<Index> finer = number_by(samples, [&](Index i) { return std::pair(strata[i], bands[i]); });
      if ((std::ranges::max(finer) + 1) * least_per_stratum <= samples) strata = std::move(finer);
    }
  }

  template <class Key>
  void add_layer(std::vector<Index> unit_of_sample, Key class_key) {
    const IndexLists units = members_of(unit_of_sample);
    const auto key = [&](Index unit) { return class_key(Ids(units[unit])); };
    layers_.push_back(
        {std::move(unit_of_sample), std::ssize(units), members_of(number_by(std::ssize(units), key))});
  }

  /// Returns each sample's cell: its subject within its stratum. Where subjects cross strata, a stratum's
  /// mean stays in place, and a cell's difference from its subject is shuffled within the stratum.
  std::vector<Index> add_subject_layers(const std::vector<Index>& subjects, const std::vector<Index>& strata,
                                        bool by_size) {
    const auto size_class = [by_size](Ids own) { return by_size ? subject_size_class(std::ssize(own)) : 0; };
    const Index samples = std::ssize(subjects);
    const IndexLists members = members_of(subjects);
    std::vector<char> crosses;
    for (const auto& own : members)
      crosses.push_back(std::ranges::any_of(own, [&](Index i) { return strata[i] != strata[own[0]]; }) ? 1
                                                                                                       : 0);
    const auto is_crossing = [&](Ids own) { return crosses[subjects[own[0]]] != 0; };
    const bool any_crosses = std::ranges::count(crosses, 1) > 0;
    std::vector<Index> cells = number_by(samples, [&](Index i) { return std::pair(subjects[i], strata[i]); });
    if (any_crosses) add_layer(strata, [](Ids own) { return own[0]; });
    add_layer(subjects, [&](Ids own) {
      return std::pair(size_class(own), is_crossing(own) ? absent : strata[own[0]]);
    });
    if (any_crosses)
      add_layer(cells,
                [&](Ids own) { return std::tuple(size_class(own), strata[own[0]], is_crossing(own)); });
    return cells;
  }

  void add_sample_layer(const std::vector<Index>& cells, const std::optional<DesignColumn>& times) {
    if (times) require_length(*times, std::ssize(cells));
    add_layer(first_indices(std::ssize(cells)), [&](Ids own) {
      return std::pair(cells[own[0]], times && std::isnan(times->values[own[0]]) ? own[0] : absent);
    });
    if (!times) return;
    layers_.back().is_shifted = true;
    for (auto& series : layers_.back().classes)
      std::ranges::sort(series, {}, [&](Index i) { return std::pair(times->values[i], i); });
  }

  static void shuffle_classes(const Layer& layer, LayerShuffle& shuffle, Random& random) {
    std::vector<Index> donors;
    for (Index c = 0; c < std::ssize(layer.classes); ++c) {
      const std::vector<Index>& units = layer.classes[c];
      if (units.size() < 2) continue;
      donors = units;
      if (layer.is_shifted) {
        shuffle.phases[c] = random.uniform();
        std::ranges::rotate(donors, donors.begin() + static_cast<Index>(shuffle.phases[c] *
                                                                        static_cast<double>(donors.size())));
      } else {
        random.shuffle(donors);
      }
      for (Index k = 0; k < std::ssize(units); ++k) shuffle.order[units[k]] = donors[k];
    }
  }

  static void check(Ids order) {
    std::vector<char> is_taken(order.size());
    for (Index i = 0; i < std::ssize(order); ++i) {
      if (order[i] >= 0 && order[i] < std::ssize(order) && std::exchange(is_taken[order[i]], 1) == 0)
        continue;
      throw PolicyError(message("the Null must rearrange 0 to ", order.size() - 1, ", but it put ", order[i],
                                " in place ", i, ", which is out of range or a repeat"));
    }
  }

  std::vector<Layer> layers_;
  Confounders confounders_;
  Rearrange rearrange_;
  bool is_foreign_ = true;  // Then what it draws is checked.
};

}  // namespace tmap::inline v0::detail
