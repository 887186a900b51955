#pragma once

#include <algorithm>
#include <string>

#include "flag_set.hpp"
#include "flags.hpp"

/// What can be judged only once all flags are known.
namespace cli {

inline bool has_flag(const CLI::App& command, const std::string& flag) {
  const CLI::Option* option = command.get_option_no_throw(flag);
  return option != nullptr && option->count() > 0;
}

/// Refuses any of `flags` unless one of what was `chosen` with `chooser` is among their `users`.
inline void refuse_unless(const CLI::App& command, const tmap::Names& flags, const std::string& chooser,
                          const tmap::Names& chosen, const tmap::Names& users) {
  const auto idle =
      std::ranges::find_if(flags, [&](const std::string& flag) { return has_flag(command, flag); });
  if (idle == flags.end() || std::ranges::find_first_of(chosen, users) != chosen.end()) return;
  throw CLI::ValidationError(*idle + " has no effect without " + chooser + " " + joined(users, "|"));
}

/// Refuses a flag that the chosen policies would ignore.
inline void refuse_idle_flags(const CLI::App& command, const tmap::RunSettings& settings) {
  const tmap::Names metrics{settings.metric.for_lens, settings.metric.for_clusters};
  const tmap::Names& filters = settings.filter.names;
  const tmap::Names clusterer{settings.clusterer.name};
  refuse_unless(command, {"--minkowski-p"}, "--metric", metrics, {"minkowski"});
  refuse_unless(command, {"--unifrac-alpha"}, "--metric", metrics, {"generalized_unifrac"});
  refuse_unless(command, {"--axes"}, "--filter", filters, {"pcoa"});
  refuse_unless(command, {"--columns"}, "--filter", filters, {"columns"});
  refuse_unless(command, {"--perplexity"}, "--filter", filters, {"tsne"});
  refuse_unless(command, {"--min-distance"}, "--filter", filters, {"umap"});
  refuse_unless(command, {"--neighbours"}, "--filter", filters, {"umap", "knn_density"});
  refuse_unless(command, {"--bandwidth"}, "--filter", filters, {"gaussian_density"});
  refuse_unless(command, {"--resolution", "--overlap"}, "--cover", {settings.cover.name},
                {"grid", "balanced"});
  refuse_unless(command, {"--ball-radius"}, "--cover", {settings.cover.name}, {"ball"});
  refuse_unless(command, {"--eps", "--eps-percentile"}, "--clusterer", clusterer, {"dbscan"});
  refuse_unless(command, {"--min-samples"}, "--clusterer", clusterer, {"dbscan", "hdbscan"});
  refuse_unless(command, {"--min-cluster-size"}, "--clusterer", clusterer, {"hdbscan"});
  refuse_unless(command, {"--height", "--bins"}, "--clusterer", clusterer, {"single", "average", "complete"});
  refuse_unless(command, {"--clusters"}, "--clusterer", clusterer, {"kmedoids"});
  refuse_unless(command, {"--subject", "--strata", "--adjust", "--time"}, "--shuffle",
                {settings.safe.null.moves_nodes ? "nodes" : "samples"}, {"samples"});
}

/// Refuses a flag that the chosen figure would ignore.
inline void refuse_idle_flags(const CLI::App& command, const tmap::PlotSettings& settings) {
  // Left out, the kind is enrichment, or else the mean or the size.
  const tmap::Names kind =
      settings.kind ? tmap::Names{std::string(name(*settings.kind))} : tmap::Names{"enrichment", "mean"};
  const auto only_for = [&](const tmap::Names& flags, const tmap::Names& kinds) {
    refuse_unless(command, flags, "--kind", kind, kinds);
  };
  only_for({"--positions"}, {"enrichment", "decline", "mean", "levels", "strata", "size"});
  only_for({"--columns"}, {"enrichment", "decline", "mean", "levels", "strata"});
  only_for({"--variable"},
           {"enrichment", "decline", "mean", "levels", "ranking", "ordination", "coenrichment"});
  only_for({"--metadata", "--table", "--taxonomy"}, {"mean", "levels", "ranking"});
  only_for({"--no-partners"}, {"coenrichment"});
  only_for({"--no-envfit"}, {"ranking"});
}

/// Checks that the inputs are enough, and settles the defaults that depend on other flags.
inline void reconcile(const CLI::App& command, Request& request) {
  tmap::RunSettings& settings = request.settings;
  const auto is_given = [&](const std::string& flag) { return has_flag(command, flag); };
  request.simulation.seed = settings.seed;
  if (request.command == Command::plot) return refuse_idle_flags(command, request.plot);
  if (command.get_option_no_throw("--table") == nullptr) return;
  refuse_idle_flags(command, settings);
  const std::string other_source = request.command == Command::enrich ? "--metadata" : "--distances";
  if (!is_given("--table") && !is_given(other_source))
    throw CLI::RequiredError(request.command == Command::distances ? "--table"
                                                                   : "--table or " + other_source);
  const tmap::Names of_table{"--rank",   "--taxonomy",       "--samples-in", "--min-depth",
                             "--rarefy", "--min-prevalence", "--tree"};
  if (const auto idle = std::ranges::find_if(of_table, is_given);
      idle != of_table.end() && !is_given("--table"))
    throw CLI::ValidationError(*idle + " has no effect without --table");

  const tmap::Normalization normalization = settings.preparation.normalization;
  const bool has_negatives =
      normalization == tmap::Normalization::clr || normalization == tmap::Normalization::standardize;
  if (has_negatives && !is_given("--metric")) settings.metric.for_lens = tmap::Euclidean::name;
  if (is_given("--min-samples"))
    settings.clusterer.hdbscan.min_samples = settings.clusterer.dbscan.min_samples;
  for (Index& axis : settings.filter.pcoa_axes) --axis;
  if (request.command == Command::select_axes) {
    if (is_given("--axes") || settings.filter.names.size() > 1)
      throw CLI::ValidationError("axes are selected among the first --components of one filter");
    if (!is_given("--components")) settings.filter.components = settings.files.ordination_axes = 10;
    if (!is_given("--score") && !is_given("--target")) settings.scored = tmap::Scored::metadata;
  }
  settings.files.lens_axes = is_given("--components")
                                 ? tmap::detail::first_indices(settings.filter.components)
                                 : settings.filter.pcoa_axes;
}

}  // namespace cli
