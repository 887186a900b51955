#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/enrich/permutation/dense_counter.hpp>
#include <tmap/enrich/permutation/rare_counter.hpp>

namespace tmap::inline v0::detail {

/// Nodes x variables.
struct PValues {
  Eigen::MatrixXd enriched;
  Eigen::MatrixXd declined;
};

/// Compares each score of each variable with its values under many permutations.
///
/// Variables share the permutations but never a lane, and each one's counter is chosen from its own values.
/// A variable's result therefore depends on its values, the model and the seed, and on nothing else.
class PermutationTest {
 public:
  /// The values of one variable, a number or `missing` for each unit. Called from several threads.
  using Column = std::function<Eigen::VectorXd(Index variable)>;

  PermutationTest(ScoreModel model, Rearrange rearrange, Index permutations, std::uint64_t seed,
                  const Execution& execution)
      : model_(std::move(model)),
        program_(SumCompiler::compile(model_, execution)),
        footprints_(model_),
        rearrange_(std::move(rearrange)),
        permutations_(permutations),
        seed_(seed),
        execution_(&execution) {}

  [[nodiscard]] PValues run(Index variable_count, const Column& column) const {
    PValues p{Eigen::MatrixXd(model_.node_count(), variable_count),
              Eigen::MatrixXd(model_.node_count(), variable_count)};
    if (model_.node_count() == 0) return p;

    // Variables go through in waves, so the working memory does not grow with their number.
    constexpr Index wave_bytes = Index{256} << 20;
    const Index wave_size =
        16 * block_count(wave_bytes / 16, 12 * model_.unit_count() + 16 * model_.score_count());
    for (Index first = 0; first < variable_count; first += wave_size) {
      const Index last = std::min(first + wave_size, variable_count);
      const std::vector<Group> groups = prepare(first, last, column);
      count(groups, [&](double done) {
        const double variables = static_cast<double>(first) + done * static_cast<double>(last - first);
        execution_->report("permutations", variables / static_cast<double>(variable_count));
      });
      parallel_for(*execution_, "", std::ssize(groups), [&](Index i) { read_out(groups[i], p); });
    }
    return p;
  }

 private:
  enum class Method { rare, single_precision, double_precision };

  /// Variables that share a counter.
  struct Group {
    Method method;
    bool has_gaps;
    std::vector<Index> variables{};
    std::unique_ptr<Counter> counter{};
  };

  /// Whichever is quicker, by costs that were measured in cycles per permutation.
  [[nodiscard]] Method method_for(const CentredVariable& variable) const {
    if (variable.needs_double()) return Method::double_precision;
    const auto operations =
        static_cast<double>(program_.units.size() + program_.slots.size() + program_.steps.size());
    const double dense_cost = 0.11 * operations;
    const double rare_cost = 0.3 * static_cast<double>(model_.score_count()) +
                             static_cast<double>(variable.non_zeros()) * (8 + 8 * footprints_.mean_patches);
    constexpr Index most_terms = 256;  // A rare score is one long sum, whose rounding error must stay small.
    const bool is_rare =
        variable.is_non_negative() && variable.non_zeros() <= most_terms && rare_cost < dense_cost;
    return is_rare ? Method::rare : Method::single_precision;
  }

  static Index capacity(Method method) {
    if (method == Method::rare) return 1;
    return method == Method::single_precision ? DenseCounter<float>::lanes : DenseCounter<double>::lanes;
  }

  [[nodiscard]] std::unique_ptr<Counter> make_counter(
      Method method, std::span<const CentredVariable* const> variables) const {
    if (method == Method::rare) return std::make_unique<RareCounter>(model_, footprints_, *variables[0]);
    if (method == Method::single_precision)
      return std::make_unique<DenseCounter<float>>(model_, program_, variables);
    return std::make_unique<DenseCounter<double>>(model_, program_, variables);
  }

  [[nodiscard]] std::vector<Group> prepare(Index first, Index last, const Column& column) const {
    std::vector<CentredVariable> variables(last - first);
    parallel_for(*execution_, "", last - first,
                 [&](Index i) { variables[i] = CentredVariable(column(first + i)); });

    // Sorted by method, so that counters of one kind run one after another and find their tables in cache.
    std::map<std::pair<Method, bool>, std::vector<Index>> kinds;
    for (Index i = 0; i < last - first; ++i)
      kinds[{method_for(variables[i]), variables[i].has_gaps()}].push_back(first + i);
    std::vector<Group> groups;
    for (const auto& [kind, members] : kinds) {
      for (Index i = 0; i < std::ssize(members); ++i) {
        if (i % capacity(kind.first) == 0) groups.push_back({kind.first, kind.second});
        groups.back().variables.push_back(members[i]);
      }
    }

    parallel_for(*execution_, "", std::ssize(groups), [&](Index i) {
      std::vector<const CentredVariable*> members;
      for (const Index variable : groups[i].variables) members.push_back(&variables[variable - first]);
      groups[i].counter = make_counter(groups[i].method, members);
    });
    return groups;
  }

  /// Each task draws a run of permutations and takes it through every counter.
  void count(const std::vector<Group>& groups, const std::function<void(double)>& report) const {
    const bool wants_cycles = std::ranges::any_of(
        groups, [](const Group& group) { return group.has_gaps && group.method != Method::rare; });
    const Shuffler shuffler{&rearrange_, &program_, model_.unit_count(), seed_, wants_cycles};

    constexpr Index most_batches = 32;
    constexpr Index most_units = Index{1} << 20;
    const Index for_balance = permutations_ / (batch_size * 8 * thread_count(*execution_));
    const Index for_memory = most_units / (batch_size * model_.unit_count());
    const Index run = batch_size * std::clamp<Index>(std::min(for_balance, for_memory), 1, most_batches);

    Execution execution = *execution_;
    execution.progress = [&](std::string_view /*stage*/, double done) { report(done); };
    parallel_for(execution, "permutations", block_count(permutations_, run), [&](Index task) {
      const std::vector<ShuffleBatch> batches =
          shuffler.draw(task * run, std::min(permutations_, (task + 1) * run));
      for (const Group& group : groups) {
        execution.stop_if_cancelled();
        group.counter->count(batches);
      }
    });
  }

  void read_out(const Group& group, PValues& p) const {
    const auto trials = static_cast<double>(permutations_ + 1);
    for (Index member = 0; member < std::ssize(group.variables); ++member) {
      for (Index node = 0; node < model_.node_count(); ++node) {
        const TailCounts counts = group.counter->result(member, model_.score_of(node), permutations_);
        p.enriched(node, group.variables[member]) = static_cast<double>(counts.at_least + 1) / trials;
        p.declined(node, group.variables[member]) =
            static_cast<double>(permutations_ - counts.above + 1) / trials;
      }
    }
  }

  ScoreModel model_;
  SumProgram program_;
  Footprints footprints_;
  Rearrange rearrange_;
  Index permutations_;
  std::uint64_t seed_;
  const Execution* execution_;
};

}  // namespace tmap::inline v0::detail
