#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/workflow/choices.hpp>
#include <tmap/workflow/study.hpp>

namespace tmap::inline v0 {

/// A study's samples under the metric of that name.
inline AnySpace named_space(const Study& study, std::string_view metric, const RunSettings& settings) {
  if (metric != given_metric && study.tables) {
    const MakeSpace make = choose(metric_choices(), metric, "metric");
    const StudyTables& tables = *study.tables;
    return detail::blaming(settings.files.table.string(), [&] { return make(tables, settings); });
  }
  if (!study.distances) throw InvalidArgument("the metric 'given' needs a file of distances");
  return *study.distances;
}

namespace detail {

inline std::string lens_metric(const Study& study, const RunSettings& settings) {
  return study.distances ? std::string(given_metric) : settings.metric.for_lens;
}

inline std::string cluster_metric(const Study& study, const RunSettings& settings) {
  return study.tables ? settings.metric.for_clusters : std::string(given_metric);
}

inline AnySpace lens_space(const Study& study, const RunSettings& settings) {
  return named_space(study, lens_metric(study, settings), settings);
}

inline AnySpace cluster_space(const Study& study, const RunSettings& settings) {
  return named_space(study, cluster_metric(study, settings), settings);
}

/// Without its lens.
inline Mapper<GivenLens, ChosenCover, ChosenClusterer> chosen_mapper(const RunSettings& settings) {
  ClustererSettings clusterer = settings.clusterer;
  clusterer.dbscan.exact_up_to = settings.exact_up_to;
  return {.cover = choose(cover_choices(settings.cover), settings.cover.name, "cover"),
          .clusterer = choose(clusterer_choices(clusterer), clusterer.name, "clusterer"),
          .nerve = settings.nerve};
}

inline Safe<ChosenShuffle> chosen_scorer(const RunSettings& settings, bool tests_association = true) {
  Safe<ChosenShuffle> safe = settings.safe;
  safe.seed = settings.seed;
  safe.tests_association = safe.tests_association && tests_association;
  return safe;
}

/// Adds what the lens was made with to `parameters`.
inline Lens study_lens(const Study& study, const RunSettings& settings, Parameters& parameters,
                       const Execution& execution) {
  if (study.lens) return *study.lens;
  const std::string metric = lens_metric(study, settings);
  std::vector<Lens> lenses;
  for (const std::string& name : settings.filter.names) {
    const ChosenFilter chosen =
        choose(filter_choices(settings.filter, settings.seed, settings.exact_up_to), name, "filter");

    if (!uses_features(name)) parameters["metric"] = metric;
    const AnySpace space = named_space(study, uses_features(name) ? Euclidean::name : metric, settings);
    const auto add = [&](const auto& filter) {
      lenses.push_back(apply_filter(filter, space, execution));
      add_filter_parameters(parameters, filter.parameters());
    };
    std::visit(add, chosen);
  }
  return join_lenses(lenses);
}

/// How the study's table was read and prepared.
inline Parameters table_parameters(const Study& study, const Preparation& steps) {
  if (!study.tables) return {};
  Parameters parameters{
      {"samples_in", study.orientation.samples_in == SamplesIn::rows ? "rows" : "columns"},
      {"min_depth", steps.min_depth},
      {"min_prevalence", steps.min_prevalence},
      {"normalize", std::string(normalization_names.at(static_cast<std::size_t>(steps.normalization)))}};
  if (steps.rarefy > 0) parameters["rarefy"] = steps.rarefy;
  if (steps.rank) parameters["rank"] = std::string(name(*steps.rank));
  if (steps.pseudocount) parameters["pseudocount"] = *steps.pseudocount;
  return parameters;
}

/// What the policies do not record themselves.
inline Parameters run_parameters(const Study& study, const RunSettings& settings) {
  Parameters parameters = table_parameters(study, settings.preparation);
  const auto uses = [&](std::string_view metric) {
    return is_one_of(metric, {settings.metric.for_lens, settings.metric.for_clusters});
  };
  if (uses(Minkowski::name)) parameters["minkowski_p"] = settings.metric.minkowski.p;
  if (uses(GeneralizedUnifrac::name)) parameters["unifrac_alpha"] = settings.metric.unifrac_alpha;
  Names conditions;
  for (const auto& [column, levels] : settings.files.where)
    conditions.push_back(message(column, " is ", joined(levels, " or ")));
  if (!conditions.empty()) parameters["where"] = joined(conditions, ", and ");
  parameters["network_seed"] = static_cast<Index>(settings.seed);
  return parameters;
}

}  // namespace detail

/// A study's saved network, or else its network under policies chosen by name.
inline Network build_network(const Study& study, const RunSettings& settings,
                             const Execution& execution = {}) {
  if (study.network) return *study.network;
  const AnySpace cluster_space = detail::cluster_space(study, settings);
  execution.stop_if_cancelled();
  Parameters parameters = detail::run_parameters(study, settings);
  parameters["cluster_metric"] = detail::cluster_metric(study, settings);
  auto mapper = detail::chosen_mapper(settings);
  mapper.filter.lens = detail::study_lens(study, settings, parameters, execution);

  Network network = mapper(cluster_space, execution);
  parameters.merge(network[boost::graph_bundle].parameters);
  network[boost::graph_bundle].parameters = std::move(parameters);
  return network;
}

}  // namespace tmap::inline v0
