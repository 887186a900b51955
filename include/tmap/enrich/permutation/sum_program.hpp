#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/enrich/permutation/pools.hpp>
#include <tmap/enrich/permutation/score_model.hpp>
#include <tmap/enrich/permutation/shared_sums.hpp>

namespace tmap::inline v0::detail {

/// A `ScoreModel` as a straight line of steps, with no addition done twice. A step adds some units and some
/// slots, then either fills a slot or yields the next score. Slots are reused, so they stay in cache.
struct SumProgram {
  static constexpr std::int32_t yields_score = -1;

  struct Step {
    std::int16_t units;  ///< How many of `SumProgram::units` it consumes.
    std::int16_t slots;  ///< How many of `SumProgram::slots`.
    std::int32_t target;
    double factor;
  };

  std::vector<Step> steps;
  std::vector<std::uint32_t> units;
  std::vector<std::uint32_t> slots;
  /// If there are any, the steps read these in place of units.
  std::optional<Pools> pools;
  Index input_count = 0;  ///< Of units, or else pools.
  Index slot_count = 0;
  /// The most roundings between a unit's value and a score, which bounds the error.
  Index roundings = 0;
};

class SumCompiler {
 public:
  static SumProgram compile(const ScoreModel& model, const Execution& execution) {
    SumCompiler compiler;
    std::optional<Pools>& pools = compiler.program_.pools;
    if (Pools::suit(model)) pools.emplace(model);
    const Index inputs = compiler.program_.input_count = pools ? pools->count() : model.unit_count();
    std::array<SharedSums, 2> layers;
    parallel_for(execution, "", 2, [&](Index layer) {
      layers[layer] = layer == 0 ? SharedSums(pools ? pools->of_node() : model.members(), inputs, execution)
                                 : SharedSums(model.neighbourhoods(), model.node_count(), execution);
    });
    const Index first_node = compiler.add_layer(layers[0], 0, inputs);
    for (Index node = 0; node < model.node_count(); ++node)
      compiler.sum(first_node + node).factor = model.weight(node);
    const Index first_score = compiler.add_layer(layers[1], first_node, model.node_count());
    compiler.simplify();
    for (Index score = 0; score < model.score_count(); ++score) compiler.emit(first_score + score);
    if (pools) compiler.program_.roundings += std::min(Pools::most_units, model.longest_score());
    return std::move(compiler.program_);
  }

 private:
  /// Longer sums are split into a tree, so that rounding errors grow with the logarithm of their length.
  static constexpr Index longest_sum = 16;

  /// Terms below `input_count` are units or pools; the others are sums, which come after the sums that they
  /// use.
  struct Sum {
    std::vector<Index> terms;
    double factor = 1;
    Index uses = 0;  // A score has none.
    Index slot = -1;
    Index roundings = 0;
  };

  [[nodiscard]] bool is_unit(Index term) const { return term < program_.input_count; }
  Sum& sum(Index term) { return sums_[term - program_.input_count]; }
  [[nodiscard]] Index next_term() const { return program_.input_count + std::ssize(sums_); }

  /// Adds sums of the `count` terms from `first` on, and returns the term of the first sum.
  Index add_layer(const SharedSums& shared, Index first, Index count) {
    const Index first_pair = next_term();
    const auto add = [&](std::vector<Index> terms) {
      for (Index& term : terms) {
        term += term < count ? first : first_pair - count;
        if (!is_unit(term)) ++sum(term).uses;
      }
      sums_.push_back({std::move(terms)});
    };
    for (const auto& [a, b] : shared.pairs()) add({a, b});
    const Index first_list = next_term();
    for (auto& list : shared.sums()) add(std::move(list));
    return first_list;
  }

  /// Folds each sum that is used once into its user, then splits those that are too long.
  void simplify() {
    for (Sum& outer : sums_) {
      for (const Index term : std::exchange(outer.terms, {})) {
        const bool folds = !is_unit(term) && sum(term).uses == 1 && sum(term).factor == 1;
        const std::vector<Index> terms = folds ? std::exchange(sum(term).terms, {}) : std::vector{term};
        outer.terms.insert(outer.terms.end(), terms.begin(), terms.end());
      }
    }
    for (Index whole = 0, count = std::ssize(sums_); whole < count; ++whole) {
      while (std::ssize(sums_[whole].terms) > longest_sum) {
        const std::vector<Index> terms = std::exchange(sums_[whole].terms, {});
        const Index parts = block_count(std::ssize(terms), longest_sum);
        const auto cut = [&](Index part) { return terms.begin() + part * std::ssize(terms) / parts; };
        for (Index part = 0; part < parts; ++part) {
          sums_[whole].terms.push_back(next_term());
          sums_.push_back({.terms = {cut(part), cut(part + 1)}, .uses = 1});
        }
      }
    }
  }

  void emit(Index result) {  // NOLINT(misc-no-recursion): as deep as the logarithm of a sum's length
    for (const Index term : sum(result).terms)
      if (!is_unit(term) && sum(term).slot < 0) emit(term);

    Sum& current = sum(result);
    SumProgram::Step step{0, 0, SumProgram::yields_score, current.factor};
    for (const Index term : current.terms) {
      if (is_unit(term)) {
        program_.units.push_back(static_cast<std::uint32_t>(term));
        ++step.units;
        continue;
      }
      program_.slots.push_back(static_cast<std::uint32_t>(sum(term).slot));
      ++step.slots;
      current.roundings = std::max(current.roundings, sum(term).roundings);
      if (--sum(term).uses == 0) free_slots_.push_back(sum(term).slot);
    }
    current.roundings += std::ssize(current.terms) + (current.factor == 1 ? -1 : 1);
    program_.roundings = std::max(program_.roundings, current.roundings);

    if (current.uses > 0) {
      if (free_slots_.empty()) free_slots_.push_back(program_.slot_count++);
      current.slot = free_slots_.back();
      free_slots_.pop_back();
      step.target = static_cast<std::int32_t>(current.slot);
    }
    program_.steps.push_back(step);
  }

  std::vector<Sum> sums_;
  std::vector<Index> free_slots_;
  SumProgram program_;
};

}  // namespace tmap::inline v0::detail
