#pragma once

#include <cmath>
#include <ostream>
#include <string>

#include <tmap/core/parallel.hpp>
#include <tmap/core/simd.hpp>
#include <tmap/version.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/run_result.hpp>
#include <tmap/workflow/settings.hpp>
#include <tmap/workflow/stage_clock.hpp>

namespace tmap::inline v0 {

namespace detail {

inline Json inputs_record(const StudyFiles& files) {
  Json inputs = Json::object();
  if (!files.table.empty()) inputs["table"] = files.table.string();
  for (const auto& path : files.metadata) inputs["metadata"].push_back(path.string());
  if (!files.distances.empty()) inputs["distances"] = files.distances.string();
  if (!files.lens.empty()) inputs["lens"] = files.lens.string();
  if (!files.tree.empty()) inputs["tree"] = files.tree.string();
  if (!files.taxonomy.empty()) inputs["taxonomy"] = files.taxonomy.string();
  if (!files.network.empty()) inputs["network"] = files.network.string();
  return inputs;
}

/// What the scorer and the analyses do not record themselves.
inline Parameters scoring_parameters(const RunSettings& settings, const Variables& variables) {
  const bool moves_nodes = settings.safe.null.moves_nodes;
  const auto source = source_of(settings.scored);
  return {{"shuffle", moves_nodes ? "nodes" : "samples"},
          {"score", std::string(source ? name(*source) : "all")},
          {"null", moves_nodes ? "nodes" : variables.design.description()},
          {"fill_with_median", settings.encoding.fill_with_median},
          {"min_completeness", settings.encoding.min_completeness},
          {"coenrichment_percentile", coenrichment_options(settings.findings).percentile.rank},
          {"domain_height", settings.findings.domain_height}};
}

inline void add_parameters(Json& record, const RunSettings& settings, const RunResult& result) {
  record.update(json_of(origin(result.analysis.network).parameters));
  record.update(json_of(result.analysis.enrichment.parameters));
  if (result.study.network && result.study.tables)
    record["scored_table"] = json_of(table_parameters(result.study, settings.preparation));
  record["axes"] = origin(result.analysis.network).lens.axis_names();
  record["seed"] = settings.seed;
  if (!result.variables) return;
  record.update(json_of(scoring_parameters(settings, *result.variables)));

  const FindingsSettings& wanted = settings.findings;
  if (!wanted.stratify_by.empty()) record["stratify_by"] = wanted.stratify_by;
  if (!wanted.focus.empty()) record["focus"] = wanted.focus;
  if (wanted.enterotypes > 0) record["enterotypes"] = wanted.enterotypes;
  if (const StabilityOptions& options = wanted.stability; options.repeats > 0)
    record["stability"] = {
        {"repeats", options.repeats}, {"subsample", options.subsample}, {"jitter", options.jitter}};
}

inline Json quality_record(const Findings& found) {
  Json quality{{"coverage", found.shape.coverage},
               {"sparseness", found.shape.sparseness},
               {"components", found.shape.components},
               {"loops", found.shape.loops}};
  if (!found.fidelity) return quality;
  quality["fidelity"] = found.fidelity->network;
  quality["lens_fidelity"] = found.fidelity->lens;
  quality["variation"] = found.fidelity->network_variation;
  quality["lens_variation"] = found.fidelity->lens_variation;
  return quality;
}

inline Json counts_record(const RunResult& result) {
  const Network& network = result.analysis.network;
  Json counts{{"samples", sample_count(network)}};
  if (result.study.tables) {
    counts["features"] = result.study.tables->counts.feature_count();
    counts["shallow_samples"] = result.study.tables->shallow_samples;
  }
  if (result.variables) counts["variables"] = result.ranking().size();
  if (result.screening) counts["variables_by_node"] = result.screening->kept.size();
  counts["nodes"] = num_vertices(network);
  counts["edges"] = num_edges(network);
  counts["components"] = result.findings.shape.components;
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
  record["quality"] = detail::quality_record(result.findings);
  for (const double share : result.findings.ordination.positions.explained_variance)
    record["ordination_explained_variance"].push_back(share);
  record["notes"] = result.findings.notes;
  record["threads"] = thread_count(execution);
  record["instruction_set"] = simd::name(simd::selected());
  for (const auto& [stage, time] : seconds) record["seconds"][stage] = std::round(time * 1e4) / 1e4;
  record["left_out"] = detail::json_of(result.left_out());
  out << record.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace tmap::inline v0
