#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <tmap/analyze.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/figure/variable_names.hpp>
#include <tmap/formats/json.hpp>
#include <tmap/report/extent.hpp>
#include <tmap/report/packed.hpp>

/// The variables with their values and scores, as the page's data. page/data.d.ts describes each field.
namespace tmap::inline v0::detail {

/// The levels of the subjects' column, or of one that is called an id or a name, may be people.
inline bool is_withheld(const Variables& variables, Index variable, const ReportOptions& options) {
  if (options.holds_samples || variables.source(variable) == Source::table) return false;
  const std::string& column = variables.column(variable);
  return variables.design.has_subjects_in(column) || names_labels(column);
}

/// Chooses as many variables as the limits allow, and describes them.
class VariablesData {
 public:
  VariablesData(const Analysis& analysis, const Variables& variables, const ReportExtent& extent,
                const ReportOptions& options, const Execution& execution)
      : analysis_(&analysis), variables_(&variables), extent_(&extent), rows_(variables.size()) {
    const std::vector<Index> wanted = by_rank(options);
    const Index budget = options.limits.variable_bytes;
    for (Index done = 0, bytes = 0; done < std::ssize(wanted) && bytes < budget;) {
      // Batches double, so that little is wasted if a few variables fill the page.
      const Index count = std::min(std::ssize(wanted) - done, std::clamp<Index>(done, 8, 256));
      std::vector<std::pair<Json, Index>> described(count);
      parallel_for(execution, "", count, [&](Index i) { described[i] = describe(wanted[done + i]); });
      for (auto& [entry, size] : described) {
        if (bytes >= budget) break;
        bytes += size;
        chosen.push_back(wanted[done++]);
        list.push_back(std::move(entry));
      }
    }
    name_features(options.taxonomy);
  }

  std::vector<Index> chosen;
  Json list = Json::array();  ///< An entry for each of `chosen`.

 private:
  struct Ranked {
    const SummaryRow* row = nullptr;
    Index rank = 0;  // In the whole summary.
  };

  /// Each variable comes as soon as its rank, within its source and in either direction, is reached. Those
  /// with no significant node come at a quarter of the pace.
  std::vector<Index> by_rank(const ReportOptions& options) {
    std::vector<Index> best(rows_.size(), std::numeric_limits<Index>::max());
    for (const Direction direction : {Direction::enriched, Direction::declined}) {
      std::array<Index, 2> of_source{};
      Index rank = 0;
      for (const SummaryRow& row :
           direction == Direction::enriched ? analysis_->enriched : analysis_->declined) {
        rows_.at(row.variable)[static_cast<Index>(direction)] = {&row, rank++};
        const Index turn = of_source.at(static_cast<Index>(row.source))++ * (row.enriched_nodes > 0 ? 1 : 4);
        best[row.variable] = std::min(best[row.variable], turn);
      }
    }
    std::vector<Index> order = first_indices(variables_->size());
    std::erase_if(order, [&](Index variable) { return is_withheld(*variables_, variable, options); });
    std::ranges::sort(order, {}, [&](Index variable) { return std::pair(best[variable], variable); });
    const Index reads = std::max<Index>(1, variables_->length() + extent_->members);
    order.resize(std::min(
        {std::ssize(order), options.limits.variables, block_count(options.limits.variable_reads, reads)}));
    return order;
  }

  /// Its entry, and about how many bytes that takes.
  [[nodiscard]] std::pair<Json, Index> describe(Index variable) const {
    const SummaryRow& row = *rows_[variable][0].row;
    Json entry = Json::object();
    entry["name"] = row.name;
    entry["source"] = name(row.source);
    if (variables_->factor(variable) != nullptr) entry["column"] = variables_->column(variable);
    entry["observed"] = row.observed_samples;
    if (const Association& found = row.association; !std::isnan(found.p))
      entry["association"] = {{"p", found.p},
                              {"q", found.q},
                              {"effect", found.effect},
                              {"pattern", name(found.pattern)},
                              {"against", found.null}};
    Index bytes = 0;
    const auto counting = [&](std::string&& text) {
      bytes += std::ssize(text);
      return std::move(text);
    };
    entry["values"] = counting(values(variable));
    for (const Direction direction : {Direction::enriched, Direction::declined}) {
      const auto& [found, rank] = rows_[variable][static_cast<Index>(direction)];
      const auto [scores, significant] = node_scores(variable, direction);
      Json& half = entry[direction == Direction::enriched ? "enriched" : "declined"];
      half["rank"] = rank;
      half["score"] = found->enriched_score;
      half["nodes"] = found->enriched_nodes;
      half["samples"] = found->enriched_samples;
      half["scores"] = counting(packed(scores));
      if (found->enriched_nodes > 0) half["significant"] = counting(packed(significant));
    }
    return {std::move(entry), bytes};
  }

  /// The score at each node of the page, and 1 where it is significant.
  [[nodiscard]] std::array<Eigen::VectorXd, 2> node_scores(Index variable, Direction direction) const {
    const Enrichment& enrichment = analysis_->enrichment;
    Eigen::VectorXd scores(std::ssize(extent_->nodes));
    Eigen::VectorXd significant(scores.size());
    for (Index i = 0; const Index node : extent_->nodes) {
      scores[i] = enrichment[direction].score(node, variable);
      significant[i++] = enrichment.is_significant(node, variable, direction) ? 1 : 0;
    }
    return {std::move(scores), std::move(significant)};
  }

  /// Of the samples, with measures exact since they may be dates or codes; or else the nodes' means.
  [[nodiscard]] std::string values(Index variable) const {
    const Eigen::VectorXd all = variables_->values(variable);
    if (extent_->has_samples) {
      const bool is_measure =
          variables_->source(variable) == Source::metadata && variables_->factor(variable) == nullptr;
      return is_measure ? packed<double>(all) : packed(all);
    }
    return packed_each(extent_->nodes, [&](Index node) {
      const ObservedMean found = observed_mean(all, analysis_->network[node].members);
      return found.count < extent_->smallest_group ? missing : found.mean;
    });
  }

  /// Gives features their lineages, and the short names that figures use.
  void name_features(const Taxonomy* taxonomy) {
    Names names;
    for (const Index variable : chosen) names.push_back(variables_->name(variable));
    const std::vector<Index> rows =
        taxonomy != nullptr ? find_each(names, taxonomy->features) : std::vector(names.size(), absent);
    for (Index i = 0; i < std::ssize(chosen); ++i) {
      if (variables_->source(chosen[i]) != Source::table) continue;
      FigureOptions naming;
      if (taxonomy != nullptr && rows[i] != absent) {
        const std::string& lineage = taxonomy->lineages.at(rows[i]);
        list[i]["lineage"] = lineage;
        drawing::add_taxon_labels(naming, {{names[i]}, {lineage}});
      }
      if (std::string label = drawing::label_of(names[i], naming); label != names[i])
        list[i]["label"] = std::move(label);
    }
  }

  const Analysis* analysis_;
  const Variables* variables_;
  const ReportExtent* extent_;
  std::vector<std::array<Ranked, 2>> rows_;  // For each variable and direction.
};

}  // namespace tmap::inline v0::detail
