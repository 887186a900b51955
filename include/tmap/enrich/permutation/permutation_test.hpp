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

  /// Told the logs of some variables, once they are complete.
  using Listener = std::function<void(Ids variables, std::span<const AssociationLog>)>;

  /// With a `lens`, it also logs what the association test needs.
  PermutationTest(ScoreModel model, const Lens* lens, Index variable_count, Index permutations,
                  std::uint64_t seed, const Execution& execution)
      : model_(std::move(model)),
        program_(SumCompiler::compile(model_, execution)),
        footprints_(model_),
        association_(lens == nullptr ? nullptr
                                     : std::make_unique<AssociationModel>(model_, *lens, permutations)),
        p_{Eigen::MatrixXd(model_.node_count(), variable_count),
           Eigen::MatrixXd(model_.node_count(), variable_count)},
        permutations_(permutations),
        seed_(seed),
        execution_(&execution) {}

  /// Tests some of the variables, under one null.
  void run(const Layering& layering, Ids variables, const Column& column, const Listener& listener = {}) {
    if (model_.node_count() == 0 && !association_) return;
    // Variables go through in waves, so the working memory does not grow with their number.
    constexpr Index wave_bytes = Index{256} << 20;
    const Index log_bytes = association_ ? 4 * (1 + association_->axes) * association_->permutations : 0;
    const Index wave_size = 16 * block_count(wave_bytes / 16, 20 * model_.unit_count() +
                                                                  40 * model_.score_count() + log_bytes + 1);
    const CountingPlan plan{&model_, &program_, &footprints_, &layering, association_.get()};
    for (Index first = 0; first < std::ssize(variables); first += wave_size) {
      const Ids wave = variables.subspan(first, std::min(wave_size, std::ssize(variables) - first));
      std::vector<AssociationLog> logs(association_ ? wave.size() : 0);
      const std::vector<Group> groups = prepare(plan, wave, column, logs);
      count(layering, groups, [&](double done) {
        execution_->report("permutations",
                           (static_cast<double>(tested_) + done * static_cast<double>(wave.size())) /
                               static_cast<double>(p_.enriched.cols()));
      });
      parallel_for(*execution_, "", std::ssize(groups), [&](Index i) { read_out(groups[i], wave); });
      if (association_) listener(wave, logs);
      tested_ += std::ssize(wave);
    }
  }

  PValues finish() && { return std::move(p_); }

 private:
  enum class Method { rare, single_precision, double_precision };

  /// Variables that share a counter.
  struct Group {
    Method method;
    bool has_gaps;
    std::vector<Index> variables{};  // Places in their wave.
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

  static std::unique_ptr<Counter> make_counter(const CountingPlan& plan, Method method,
                                               std::span<const Counted> variables) {
    if (method == Method::rare) return std::make_unique<RareCounter>(plan, variables[0]);
    if (method == Method::single_precision) return std::make_unique<DenseCounter<float>>(plan, variables);
    return std::make_unique<DenseCounter<double>>(plan, variables);
  }

  [[nodiscard]] std::vector<Group> prepare(const CountingPlan& plan, Ids wave, const Column& column,
                                           std::span<AssociationLog> logs) const {
    std::vector<CentredVariable> variables(wave.size());
    parallel_for(*execution_, "", std::ssize(wave), [&](Index i) {
      variables[i] = CentredVariable(*plan.layering, column(wave[i]));
      if (association_) logs[i] = AssociationLog(*association_, variables[i].values());
    });

    // Sorted by method, so that counters of one kind run one after another and find their tables in cache.
    std::map<std::pair<Method, bool>, std::vector<Index>> kinds;
    for (Index i = 0; i < std::ssize(wave); ++i)
      kinds[{method_for(variables[i]), variables[i].has_gaps()}].push_back(i);
    std::vector<Group> groups;
    for (const auto& [kind, members] : kinds) {
      for (Index i = 0; i < std::ssize(members); ++i) {
        if (i % capacity(kind.first) == 0) groups.push_back({kind.first, kind.second});
        groups.back().variables.push_back(members[i]);
      }
    }

    parallel_for(*execution_, "", std::ssize(groups), [&](Index i) {
      std::vector<Counted> members;
      for (const Index variable : groups[i].variables)
        members.push_back({&variables[variable], association_ ? &logs[variable] : nullptr});
      groups[i].counter = make_counter(plan, groups[i].method, members);
    });
    return groups;
  }

  /// Each task draws a run of permutations and takes it through every counter.
  void count(const Layering& layering, const std::vector<Group>& groups,
             const std::function<void(double)>& report) const {
    const bool wants_cycles = std::ranges::any_of(
        groups, [](const Group& group) { return group.has_gaps && group.method != Method::rare; });
    const Shuffler shuffler{&layering, &program_, seed_, wants_cycles};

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

  void read_out(const Group& group, Ids wave) {
    const auto trials = static_cast<double>(permutations_ + 1);
    for (Index member = 0; member < std::ssize(group.variables); ++member) {
      for (Index node = 0; node < model_.node_count(); ++node) {
        const TailCounts counts = group.counter->result(member, model_.score_of(node), permutations_);
        p_.enriched(node, wave[group.variables[member]]) = static_cast<double>(counts.at_least + 1) / trials;
        p_.declined(node, wave[group.variables[member]]) =
            static_cast<double>(permutations_ - counts.above + 1) / trials;
      }
    }
  }

  ScoreModel model_;
  SumProgram program_;
  Footprints footprints_;
  std::unique_ptr<const AssociationModel> association_;
  PValues p_;
  Index tested_ = 0;
  Index permutations_;
  std::uint64_t seed_;
  const Execution* execution_;
};

}  // namespace tmap::inline v0::detail
