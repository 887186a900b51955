#pragma once

#include <cmath>
#include <ostream>
#include <variant>

#include <nlohmann/json.hpp>

#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/version.hpp>
#include <tmap/workflow/run_result.hpp>
#include <tmap/workflow/settings.hpp>
#include <tmap/workflow/stage_clock.hpp>

namespace tmap::inline v0 {

namespace detail {

using Json = nlohmann::ordered_json;

inline Json inputs_record(const StudyFiles& files) {
  Json inputs = Json::object();
  if (!files.table.empty()) inputs["table"] = files.table.string();
  for (const auto& path : files.metadata) inputs["metadata"].push_back(path.string());
  if (!files.distances.empty()) inputs["distances"] = files.distances.string();
  if (!files.lens.empty()) inputs["lens"] = files.lens.string();
  if (!files.tree.empty()) inputs["tree"] = files.tree.string();
  if (!files.taxonomy.empty()) inputs["taxonomy"] = files.taxonomy.string();
  return inputs;
}

inline void add_table_parameters(Json& record, const RunSettings& settings, const Study& study) {
  const Preparation& steps = settings.preparation;
  record["samples_in"] = study.orientation.samples_in == SamplesIn::rows ? "rows" : "columns";
  record["min_depth"] = steps.min_depth;
  if (steps.rarefy > 0) record["rarefy"] = steps.rarefy;
  if (steps.rank) record["rank"] = rank_names.at(static_cast<std::size_t>(*steps.rank));
  record["min_prevalence"] = steps.min_prevalence;
  record["normalize"] = normalization_names.at(static_cast<std::size_t>(steps.normalization));
  if (steps.pseudocount) record["pseudocount"] = *steps.pseudocount;
  const auto uses = [&](std::string_view metric) {
    return is_one_of(metric, {settings.metric.for_lens, settings.metric.for_clusters});
  };
  if (uses(Minkowski::name)) record["minkowski_p"] = settings.metric.minkowski.p;
  if (uses(GeneralizedUnifrac::name)) record["unifrac_alpha"] = settings.metric.unifrac_alpha;
}

inline void add_parameters(Json& record, const RunSettings& settings, const RunResult& result) {
  if (result.study.tables) add_table_parameters(record, settings, result.study);
  for (const Parameters* parameters :
       {&origin(result.analysis.network).parameters, &result.analysis.enrichment.parameters})
    for (const auto& [name, value] : *parameters)
      record[name] = std::visit([](const auto& held) { return Json(held); }, value);
  record["axes"] = origin(result.analysis.network).lens.axis_names();
  record["min_shared"] = settings.nerve.min_shared;
  record["keep_noise"] = settings.nerve.keep_noise;
  record["merge_identical"] = settings.nerve.merge_identical;
  record["seed"] = settings.seed;
  if (!result.variables) return;
  record["shuffle"] = settings.safe.null.moves_nodes ? "nodes" : "samples";

  record["score"] = settings.scored == Scored::all
                        ? "all"
                        : name(settings.scored == Scored::table ? Source::table : Source::metadata);
  record["fill_with_median"] = settings.encoding.fill_with_median;
  record["min_completeness"] = settings.encoding.min_completeness;
}

inline Json counts_record(const RunResult& result) {
  const Network& network = result.analysis.network;
  Json counts{{"samples", sample_count(network)}};
  if (result.study.tables) {
    counts["features"] = result.study.tables->counts.feature_count();
    counts["shallow_samples"] = result.study.tables->shallow_samples;
  }
  if (result.variables) counts["variables"] = result.variables->size();
  counts["nodes"] = num_vertices(network);
  counts["edges"] = num_edges(network);
  counts["components"] = component_count(network);
  counts["covered_samples"] = sample_count(network) - std::ssize(samples_left_out(network));
  return counts;
}

}  // namespace detail

/// `run.json`: all that is needed to repeat a run or describe it in a paper.
inline void write_run_record(std::ostream& out, const RunSettings& settings, const RunResult& result,
                             const StageClock::Seconds& seconds, const Execution& execution) {
  using detail::Json;
  Json record{{"version", version}, {"inputs", detail::inputs_record(settings.files)}};
  detail::add_parameters(record, settings, result);
  for (const double share : origin(result.analysis.network).lens.explained_variance)
    record["explained_variance"].push_back(share);
  record["counts"] = detail::counts_record(result);
  record["threads"] = thread_count(execution);
  record["instruction_set"] = simd::name(simd::selected());
  for (const auto& [stage, time] : seconds) record["seconds"][stage] = std::round(time * 1e4) / 1e4;
  record["left_out"] = Json::array();
  for (const Omission& omission : result.left_out())
    record["left_out"].push_back(
        {{"kind", omission.kind}, {"name", omission.name}, {"reason", omission.reason}});
  out << record.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace tmap::inline v0
