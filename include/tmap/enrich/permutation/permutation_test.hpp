#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/parallel.hpp>
#include <tmap/enrich/permutation/dense_counter.hpp>
#include <tmap/enrich/permutation/sparse_counter.hpp>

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
  /// Told the logs of some variables, once they are complete.
  using Listener = std::function<void(Ids variables, std::span<const AssociationLog>)>;

  /// With a `lens`, it also logs what the association test needs.
  PermutationTest(ScoreModel model, const Lens* lens, Index variable_count, Index permutations,
                  std::uint64_t seed, const Execution& execution)
      : model_(std::move(model)),
        program_(SumCompiler::compile(model_, execution)),
        footprints_(Footprints::suit(model_) ? std::make_unique<Footprints>(model_) : nullptr),
        association_(lens == nullptr ? nullptr
                                     : std::make_unique<AssociationModel>(model_, *lens, permutations)),
        p_{large_matrix(model_.node_count(), variable_count),
           large_matrix(model_.node_count(), variable_count)},
        permutations_(permutations),
        seed_(seed),
        execution_(&execution) {}

  /// Tests the `chosen` variables under one null. They have a value for each of the model's units.
  template <VariableUnit Unit>
  void run(const Layering& layering, const VariablesOf<Unit>& variables, Ids chosen,
           const Listener& listener = {}) {
    if (model_.node_count() == 0 && !association_) return;
    std::vector<Subject> subjects;
    for (const Index variable : chosen)
      subjects.push_back(
          {variable, &variables.non_zeros(variable), variables.name(variable) != variables.column(variable)});
    // Variables go through in waves, so the working memory does not grow with their number. Those of a wave
    // are of about the same size.
    std::ranges::sort(subjects, {}, [](const Subject& subject) {
      return std::pair(subject.cells->size(), subject.variable);
    });
    const CountingPlan plan{&model_, &program_, footprints_.get(), &layering, execution_, association_.get()};
    for (std::span<const Subject> left = subjects; !left.empty();) {
      const Index size = wave_size(layering, left);
      run_wave(plan, left.first(size), listener);
      left = left.subspan(size);
    }
  }

  PValues finish() && { return std::move(p_); }

 private:
  enum class Method { single_precision, double_precision, sparse };

  struct Subject {
    Index variable;
    const SparseValues* cells;
    /// The levels of a column are also judged together, so they must be shuffled together.
    bool is_level;
  };

  /// Variables that share a counter.
  struct Group {
    Method method;
    bool has_parts;
    bool has_gaps;
    std::vector<Index> variables{};  // Places in their wave.
    std::unique_ptr<Counter> counter{};
  };

  struct Workspace {
    ShuffleRun run;
    Scratch scratch;
  };

  [[nodiscard]] Index log_size() const { return association_ ? AssociationLog::size(*association_) : 0; }

  /// A wave may take more memory where there are many units, since each wave draws all permutations again.
  [[nodiscard]] Index wave_size(const Layering& layering, std::span<const Subject> subjects) const {
    Index room =
        std::max(Index{128} << 20, std::min(2500 * model_.unit_count(), execution_->memory_budget * 2 / 3));
    Index size = 0;
    for (; size < std::ssize(subjects) && (room > 0 || size % 16 != 0); ++size) {
      const Subject& subject = subjects[size];
      const bool is_packed = CentredVariable::packs(layering, *subject.cells, subject.is_level);
      room -= 16 * (is_packed ? subject.cells->size() : 2 * model_.unit_count()) + 56 * model_.score_count() +
              4 * log_size();
    }
    return size;
  }

  void run_wave(const CountingPlan& plan, std::span<const Subject> wave, const Listener& listener) {
    if (entries_.size() < std::ssize(wave) * log_size()) {
      entries_.resize(std::ssize(wave) * log_size());
      prefer_huge_pages(entries_.data(), entries_.size());
    }
    std::vector<AssociationLog> logs(wave.size());
    ShuffleNeeds needs;
    const std::vector<Group> groups = prepare(plan, wave, logs, needs);
    count(plan, needs, groups, [&](double done) {
      execution_->report("permutations",
                         (static_cast<double>(tested_) + done * static_cast<double>(wave.size())) /
                             static_cast<double>(p_.enriched.cols()));
    });
    std::vector<Index> variables;
    for (const Subject& subject : wave) variables.push_back(subject.variable);
    parallel_for(*execution_, "", std::ssize(groups), [&](Index i) { read_out(groups[i], variables); });
    if (association_) listener(variables, logs);
    tested_ += std::ssize(wave);
  }

  /// Whichever is quicker, by costs that were measured in cycles per permutation.
  [[nodiscard]] Method method_for(const CentredVariable& variable) const {
    if (variable.needs_double()) return Method::double_precision;
    const auto dense_cost = static_cast<double>(program_.units.size() + program_.slots.size());
    const double sparse_cost = 4.5 * static_cast<double>(variable.places()) * model_.mean_footprint();
    constexpr Index most_terms =
        1000;  // A sparse score is one long sum, whose rounding error must stay small.
    const bool is_sparse = footprints_ && variable.is_packed() && variable.is_non_negative() &&
                           variable.places() <= most_terms && sparse_cost < dense_cost;
    return is_sparse ? Method::sparse : Method::single_precision;
  }

  static std::unique_ptr<Counter> make_counter(const CountingPlan& plan, Method method,
                                               std::span<const Counted> variables) {
    if (method == Method::sparse) return std::make_unique<SparseCounter>(plan, variables);
    if (method == Method::single_precision) return std::make_unique<DenseCounter<float>>(plan, variables);
    return std::make_unique<DenseCounter<double>>(plan, variables);
  }

  /// Counters of one kind come one after another, and find their tables in cache.
  [[nodiscard]] std::vector<Group> form_groups(std::span<const CentredVariable> variables,
                                               ShuffleNeeds& needs) const {
    std::vector<std::tuple<Method, bool, bool, Index, Index>> ranked;
    for (Index i = 0; const CentredVariable& variable : variables)
      ranked.emplace_back(method_for(variable), !variable.parts().empty(), variable.has_gaps(),
                          -variable.places(), i++);
    std::ranges::sort(ranked);
    std::vector<Group> groups;
    for (const auto& [method, has_parts, has_gaps, order, i] : ranked) {
      const Index capacity =
          method == Method::double_precision ? DenseCounter<double>::lanes : DenseCounter<float>::lanes;
      if (groups.empty() || std::ssize(groups.back().variables) == capacity ||
          std::tie(method, has_parts, has_gaps) !=
              std::tie(groups.back().method, groups.back().has_parts, groups.back().has_gaps))
        groups.push_back({method, has_parts, has_gaps});
      groups.back().variables.push_back(i);
      needs.wants_shuffles = needs.wants_shuffles || has_parts;
      needs.wants_cycles = needs.wants_cycles || has_gaps;
      Index& places = method == Method::sparse ? needs.sparse_places : needs.dense_places;
      if (!has_parts) places = std::max({places, variables[i].places(), Index{1}});
    }
    return groups;
  }

  [[nodiscard]] std::vector<Group> prepare(const CountingPlan& plan, std::span<const Subject> wave,
                                           std::span<AssociationLog> logs, ShuffleNeeds& needs) {
    std::vector<CentredVariable> variables(wave.size());
    parallel_for(*execution_, "", std::ssize(wave), [&](Index i) {
      variables[i] = CentredVariable(model_, *plan.layering, *wave[i].cells, wave[i].is_level);
      if (association_) logs[i] = AssociationLog(*association_, variables[i], &entries_[i * log_size()]);
    });
    std::vector<Group> groups = form_groups(variables, needs);
    parallel_for(*execution_, "", std::ssize(groups), [&](Index i) {
      std::vector<Counted> members;
      for (const Index variable : groups[i].variables)
        members.push_back({&variables[variable], association_ ? &logs[variable] : nullptr});
      groups[i].counter = make_counter(plan, groups[i].method, members);
      for (const Index variable : groups[i].variables) variables[variable] = {};
    });
    return groups;
  }

  /// Each task draws a run of permutations and takes it through every counter.
  void count(const CountingPlan& plan, const ShuffleNeeds& needs, const std::vector<Group>& groups,
             const std::function<void(double)>& report) {
    constexpr Index most_batches = 16;
    constexpr Index most_bytes = Index{16} << 20;
    const Index bytes = (needs.wants_shuffles ? 24 * model_.unit_count() : 0) +
                        (program_.pools ? 32 : 12) * needs.dense_places + 1 +
                        needs.sparse_places * static_cast<Index>(8 * model_.mean_footprint() + 12);
    const Index for_balance = permutations_ / (batch_size * 8 * thread_count(*execution_));
    const Index run = batch_size * std::clamp<Index>(std::min(for_balance, most_bytes / (batch_size * bytes)),
                                                     1, most_batches);

    Execution execution = *execution_;
    execution.progress = [&](std::string_view /*stage*/, double done) { report(done); };
    parallel_for(execution, "permutations", block_count(permutations_, run), [&](Index task) {
      workspaces_.borrow([&](Workspace& own) {
        own.run.draw(plan, needs, seed_, task * run, std::min(permutations_, (task + 1) * run));
        for (const Group& group : groups) {
          execution.stop_if_cancelled();
          group.counter->count(own.run, own.scratch);
        }
      });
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
  std::unique_ptr<const Footprints> footprints_;
  std::unique_ptr<const AssociationModel> association_;
  Eigen::VectorXf entries_;  // Of a wave's logs.
  Spares<Workspace> workspaces_;
  PValues p_;
  Index tested_ = 0;
  Index permutations_;
  std::uint64_t seed_;
  const Execution* execution_;
};

}  // namespace tmap::inline v0::detail
