#include "flags.hpp"

#include <iostream>
#include <string>

#include <tmap/core/simd.hpp>
#include <tmap/version.hpp>

#include "flag_set.hpp"

namespace cli {
namespace {

using tmap::Index;

constexpr Range counts{1, 1e9};
constexpr Range shares{0, 1};
constexpr Range percentiles{0, 100};

void add_table_reading(FlagSet& flags, tmap::RunSettings& settings, const std::string& rank_help) {
  flags.choice<tmap::SamplesIn>("--samples-in", settings.files.samples_in, {"rows", "columns"},
                                "By default from the format, the metadata's ids or the names, else rows");
  flags.choice<tmap::Rank>("--rank", settings.preparation.rank,
                           {tmap::rank_names.begin(), tmap::rank_names.end()}, rank_help);
}

void add_table(FlagSet& flags, tmap::RunSettings& settings) {
  tmap::StudyFiles& files = settings.files;
  tmap::Preparation& steps = settings.preparation;
  flags.heading("Table");
  flags.path("--table", files.table,
             "Counts or abundances: BIOM, .qza, CSV, TSV, .xlsx, mothur or MetaPhlAn");
  add_table_reading(flags, settings, "Sum features to a rank");
  flags.path("--taxonomy", files.taxonomy, "Lineages; by default the table's own, or the features' names");
  flags.number("--min-depth", steps.min_depth, {}, "Leave out samples with fewer reads");
  flags.number("--rarefy", steps.rarefy, {0, 1e9},
               "Draw this many reads from each sample; leave out those with fewer");
  flags.number("--min-prevalence", steps.min_prevalence, shares,
               "Leave out features present in a smaller share of the samples");
  flags.choice("--normalize", steps.normalization,
               {tmap::normalization_names.begin(), tmap::normalization_names.end()},
               "relative divides each sample by its sum");
  flags.number<double>("--pseudocount", steps.pseudocount, {},
                       "For clr and aitchison; by default the smallest positive value");
}

void add_metric(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  flags.heading("Distances");
  flags.word("--metric", settings.metric.for_lens, names.metrics,
             "For the lens; after clr or standardize the default is euclidean");
  flags.path("--tree", settings.files.tree, "A rooted phylogeny, Newick or .qza, for UniFrac");
  flags.number("--minkowski-p", settings.metric.minkowski.p, {0, 20},
               "More gives the largest differences more say");
  flags.number("--unifrac-alpha", settings.metric.unifrac_alpha, shares,
               "More gives abundant lineages more say");
}

void add_cluster_metric(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  tmap::Names cluster_metrics = names.metrics;
  cluster_metrics.emplace_back(tmap::given_metric);
  flags
      .text("--cluster-metric", "NAME", "For clustering: any of the above, or given for --distances",
            [=, &settings](const std::string& name) {
              settings.metric.for_clusters =
                  cluster_metrics[FlagSet::find_word("--cluster-metric", name, cluster_metrics)];
            })
      ->default_str(settings.metric.for_clusters);
}

void add_lens(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  flags
      .path("--distances", settings.files.distances,
            "Square, PHYLIP or .qza: for the lens, and without a table for clustering too")
      ->excludes("--metric");

  tmap::FilterSettings& filter = settings.filter;
  flags.heading("Lens");
  const auto store_filters = [&](const tmap::Names& chosen) {
    for (const std::string& name : chosen) FlagSet::find_word("--filter", name, names.filters);
    filter.names = chosen;
  };
  flags
      .texts("--filter", "NAME",
             "Several, with commas between them, are joined" + FlagSet::listed(names.filters), store_filters)
      ->delimiter(',')
      ->default_str(filter.names[0]);
  flags.number("--components", filter.components, {1, 100}, "Axes of pcoa, pca, mds, tsne, umap or --lens");
  flags
      .numbers<Index>("--axes", filter.pcoa_axes, {1, 100},
                      "Axes of pcoa or --lens, counted from 1, such as 1,3")
      ->excludes("--components");
  flags.texts("--columns", "FEATURE", "Features that the filter columns takes as axes",
              [&](const tmap::Names& features) { filter.columns.features = features; });
  flags.number("--perplexity", filter.perplexity, {1}, "About how many neighbours tsne keeps near");
  flags.number("--neighbours", filter.neighbours, counts, "For umap and knn_density; more smooths");
  flags.number("--min-distance", filter.min_distance, shares, "How closely umap may pack samples");
  flags.number<double>("--bandwidth", filter.density.bandwidth, {},
                       "For gaussian_density; by default from the nearest neighbours");
  flags
      .path("--lens", settings.files.lens,
            "In place of a filter: an ordination, or a row per sample and a column per axis")
      ->excludes("--filter")
      ->excludes("--metric");
}

void add_cover(FlagSet& flags, tmap::CoverSettings& cover, const PolicyNames& names) {
  flags.heading("Cover");
  flags.word("--cover", cover.name, names.covers, "balanced puts equally many samples in each interval");
  flags.numbers<Index>("--resolution", cover.grid.resolution, counts,
                       "Intervals, for all axes or each; by default the most that keep 80% of the samples");
  flags
      .numbers<double>("--overlap", cover.grid.overlap, {},
                       "Interval widths added on both sides, for all axes or each")
      ->default_str("0.75");
  flags.number<double>("--ball-radius", cover.ball.radius, {},
                       "By default the smallest that keeps 80% of the samples");
}

void add_clusterer(FlagSet& flags, tmap::RunSettings& settings, const PolicyNames& names) {
  tmap::ClustererSettings& clusterer = settings.clusterer;
  flags.heading("Nodes and edges");
  flags.word("--clusterer", clusterer.name, names.clusterers,
             "single, average and complete are linkages; one keeps each cell whole");
  flags
      .text("--eps-percentile", "X",
            "Sets eps among the distances to nearest neighbours; more joins clusters",
            [&](const std::string& rank) {
              clusterer.dbscan.eps =
                  tmap::Percentile{FlagSet::parse<double>("--eps-percentile", rank, percentiles)};
            })
      ->default_str("95");
  flags.number<double>("--eps", clusterer.dbscan.eps, {}, "Samples this close are neighbours")
      ->excludes("--eps-percentile");
  flags.number<Index>("--min-samples", clusterer.dbscan.min_samples, counts,
                      "Neighbours that a core needs, itself included; by default 3, or fewer in a tiny "
                      "study; for hdbscan, --min-cluster-size");
  flags.number("--min-cluster-size", clusterer.hdbscan.min_cluster_size, {2, 1e9}, "For hdbscan");
  flags.number<double>("--height", clusterer.linkage.height, {},
                       "Where a linkage is cut; by default at its first gap");
  flags.number("--bins", clusterer.linkage.bins, counts, "For finding that gap; more find narrower ones")
      ->excludes("--height");
  flags.number("--clusters", clusterer.k_medoids.clusters, counts, "For kmedoids, in each cell");
}

void add_nerve(FlagSet& flags, tmap::RunSettings& settings) {
  flags.number("--min-shared", settings.nerve.min_shared, counts,
               "Samples that two nodes must share to be joined");
  flags.toggle("--keep-noise", settings.nerve.keep_noise,
               "Give each sample that joins no cluster a node of its own");
  flags.toggle("--merge-identical", settings.nerve.merge_identical,
               "Keep one of any nodes that have the same samples");
}

void add_enrichment(FlagSet& flags, tmap::RunSettings& settings) {
  auto& safe = settings.safe;
  flags.heading("Enrichment");
  flags.choice("--score", settings.scored, {"all", "metadata", "table"}, "Which variables to score");
  flags.number("--alpha", safe.alpha, {1e-9, 0.999}, "False discovery rate among one variable's nodes");
  flags.choice("--correction", safe.correction, {"bh", "none"},
               "Adjustment over nodes; bh is Benjamini-Hochberg");
  flags.choice("--shuffle", safe.null.moves_nodes, {"samples", "nodes"},
               "nodes reproduces the paper, but finds enrichment in pure noise");
  flags.number("--radius-percentile", safe.radius.rank, percentiles,
               "Sets the reach of neighbourhoods among all hop distances");
  flags.number<Index>("--radius", safe.hops, {0, 1e9}, "The reach of neighbourhoods, in hops")
      ->excludes("--radius-percentile");
  flags.toggle("--weight-by-size", safe.weight_by_size, "Count each node in proportion to its samples");
}

void add_testing(FlagSet& flags, tmap::RunSettings& settings) {
  tmap::DesignOptions& design = settings.encoding.design;
  const auto into = [](std::string& target) {
    return [&target](const std::string& column) { target = column; };
  };
  flags.heading("Study design");
  flags.number("--permutations", settings.safe.permutations, counts, "More resolve smaller p-values");
  flags.text("--subject", "COLUMN", "Who gave each sample, or none; by default a column with a usual name",
             [&](const std::string& column) { design.subject = column == "none" ? "" : column; });
  flags.text("--strata", "COLUMN", "Shuffle only within its groups, such as batches", into(design.strata));
  flags.texts("--adjust", "COLUMN", "Confounders to take out",
              [&](const tmap::Names& columns) { design.adjust = columns; });
  flags.text("--time", "COLUMN", "Shift along it, keeping serial order; numbers or ISO dates",
             into(design.time));
  flags.number("--min-completeness", settings.encoding.min_completeness, shares,
               "Leave out columns observed in a smaller share");
  flags.toggle("--fill-with-median", settings.encoding.fill_with_median,
               "Fill gaps as the paper does; can invent findings");
}

void add_findings(FlagSet& flags, tmap::RunSettings& settings, bool can_rebuild) {
  tmap::FindingsSettings& wanted = settings.findings;
  flags.toggle("--write-p-values", settings.write_p_values, "Also write unadjusted p-values for every node");
  flags.heading("Analyses");
  flags.texts("--stratify-by", "NAME", "Variables or text columns; by default the table's features",
              [&](const tmap::Names& chosen) { wanted.stratify_by = chosen; });
  flags.texts("--focus", "NAME", "Variables or text columns to find subnetworks, partners and stability for",
              [&](const tmap::Names& chosen) { wanted.focus = chosen; });
  flags.text("--coenrichment-percentile", "X",
             "The share of all pairs to keep, if significant; by default 0.5, or 100 with --focus",
             [&](const std::string& rank) {
               wanted.coenrichment = {FlagSet::parse<double>("--coenrichment-percentile", rank, percentiles)};
             });
  flags.number("--domain-height", wanted.domain_height, shares, "More gives fewer, broader domains");
  flags
      .number("--enterotypes", wanted.enterotypes, {0, 100},
              "Also find this many classic enterotypes, usually 3")
      ->needs("--table");
  if (!can_rebuild) return;
  flags.number("--stability", wanted.stability.repeats, {0, 1e6},
               "Build and score this many nearby networks, such as 20");
  flags.number("--subsample", wanted.stability.subsample, {0.01, 1}, "The share of the samples in each")
      ->needs("--stability");
  flags.number("--jitter", wanted.stability.jitter, {0, 0.9}, "How far their parameters stray")
      ->needs("--stability");
}

void add_sweep(FlagSet& flags, tmap::Sweep& sweep) {
  flags.heading("Settings to try, with commas between them");
  flags.numbers<Index>("--resolution", sweep.resolutions, counts,
                       "By default five, around 1.2 times the root of the samples");
  flags.numbers<double>("--overlap", sweep.overlaps, {}, "Interval widths added on both sides")
      ->default_str("0.5,0.75,0.9");
  const auto add_eps = [&](const std::string& name, bool is_percentile, const std::string& help) {
    const auto store = [=, &sweep](const tmap::Names& words) {
      sweep.eps.clear();
      for (const std::string& word : words) {
        const auto value = FlagSet::parse<double>(name, word, is_percentile ? percentiles : Range{});
        sweep.eps.push_back(is_percentile ? tmap::Radius(tmap::Percentile{value}) : value);
      }
    };
    return flags.texts(name, "X", help, store)->delimiter(',');
  };
  add_eps("--eps-percentile", true, "Among the distances to nearest neighbours")->default_str("90,95,99");
  add_eps("--eps", false, "Distances, in their place")->excludes("--eps-percentile");
  flags.numbers<Index>("--min-samples", sweep.min_samples, counts, "Neighbours that a core needs")
      ->default_str("2,3,5");
  flags.heading("Nodes and edges");
}

void add_axis_selection(FlagSet& flags, Request& request) {
  flags.heading("Selection");
  flags.texts("--target", "NAME", "Variables or text columns; by default all metadata",
              [&](const tmap::Names& chosen) { request.settings.findings.focus = chosen; });
  flags.number("--share", request.axis_share, {0.01, 1},
               "Of the merit of all axes, which are by default the first 10");
}

void add_comparison(FlagSet& flags, Request& request) {
  flags
      .texts("RANKING", "", "Folders of results, or tables with names in the first column, best first",
             [&](const tmap::Names& paths) { request.rankings.assign(paths.begin(), paths.end()); })
      ->required()
      ->expected(2, -1);
  flags.choice("--source", request.ranked, {"all", "metadata", "table"},
               "Which variables of a run's summary");
  flags.number("--top", request.top, {1, 1000}, "The names that all rankings are checked to share");
}

void add_running(FlagSet& flags, Request& request) {
  flags.heading("Running");
  flags.number("--seed", request.settings.seed, {0, 9e15}, "The same seed gives the same results");
  flags.number("--threads", request.execution.threads, {0, 4096},
               "0 uses all that are available; results do not depend on it");
  constexpr double gigabyte = 1U << 30U;
  flags
      .text("--memory", "GB", "The most to spend on keeping distances; results do not depend on it",
            [&](const std::string& size) {
              request.execution.memory_budget =
                  static_cast<Index>(FlagSet::parse<double>("--memory", size, {0, 1e6}) * gigabyte);
            })
      ->default_str(tmap::detail::message(static_cast<double>(request.execution.memory_budget) / gigabyte));
  tmap::Names sets;
  for (const auto set : tmap::simd::supported()) sets.emplace_back(tmap::simd::name(set));
  flags.text(
      "--instruction-set", "NAME",
      "By default the widest; results do not depend on it" + FlagSet::listed(sets),
      [=](const std::string& name) {
        tmap::simd::select(tmap::simd::supported()[FlagSet::find_word("--instruction-set", name, sets)]);
      });
  flags.toggle("--quiet", request.is_quiet, "Print nothing but errors");
}

void add_inspection(FlagSet& flags, Request& request) {
  flags.path("FILE", request.inspected, "Any file that tmap reads")->required()->type_name("");
  flags.choice<tmap::Kind>("--as", request.inspected_kind, {tmap::kind_names.begin(), tmap::kind_names.end()},
                           "By default, what the file looks like");
  add_table_reading(flags, request.settings, "The rank to take from a MetaPhlAn table");
}

void add_simulation(FlagSet& flags, Request& request) {
  flags.number("--samples", request.simulation.samples, {1, 1e7}, "Rows of the table");
  flags.number("--features", request.simulation.features, {1, 1e6}, "Columns of the table");
  flags.choice("--format", request.simulated_format, {"tsv", "biom"}, "The table's format");
}

void add_output(FlagSet& flags, Command command, tmap::RunSettings& settings) {
  const bool is_file = command == Command::distances;
  flags
      .path("--out", settings.out,
            is_file ? "The matrix to write" : "Folder for the results; earlier results in it are replaced")
      ->type_name(is_file ? "FILE" : "DIR")
      ->required();
}

void add_study(FlagSet& flags, tmap::RunSettings& settings, bool scores) {
  flags.texts("--metadata", "FILE",
              scores ? "Host factors, a row per sample with its id first"
                     : "Used only for its ids, which show which way round the table lies",
              [&](const tmap::Names& paths) { settings.files.metadata.assign(paths.begin(), paths.end()); });
  add_table(flags, settings);
}

void add_flags(FlagSet flags, Command command, const PolicyNames& names, Request& request) {
  using enum Command;
  const auto is = [&](std::initializer_list<Command> commands) {
    return std::ranges::count(commands, command) > 0;
  };
  tmap::RunSettings& settings = request.settings;
  if (is({inspect})) return add_inspection(flags, request);
  add_output(flags, command, settings);
  if (is({run, network, enrich}))
    flags.opt_out("--no-sample-data", settings.reports_samples,
                  "Leave all that is about single samples out of report.html");
  if (is({compare})) return add_comparison(flags, request);
  if (is({simulate})) add_simulation(flags, request);
  if (is({enrich}))
    flags
        .path("--network", settings.files.network,
              "The results of 'tmap run' or 'tmap network', or their network.json")
        ->type_name("DIR")
        ->required();
  if (!is({simulate})) add_study(flags, settings, is({run, enrich, test, select_axes}));
  if (is({run, network, test, tune, select_axes, distances})) add_metric(flags, settings, names);
  if (is({run, network, tune, select_axes})) add_cluster_metric(flags, settings, names);
  if (is({run, network, test, tune, select_axes})) add_lens(flags, settings, names);
  if (is({run, network, select_axes})) {
    add_cover(flags, settings.cover, names);
    add_clusterer(flags, settings, names);
  }
  if (is({tune})) add_sweep(flags, request.sweep);
  if (is({run, network, tune})) add_nerve(flags, settings);
  if (is({run, network}))
    flags.toggle("--fidelity", settings.findings.fidelity,
                 "Measure how well the network keeps the lens's distances");
  if (is({run, enrich, test, select_axes})) add_testing(flags, settings);
  if (is({run, enrich, select_axes})) add_enrichment(flags, settings);
  if (is({run, enrich})) add_findings(flags, settings, is({run}));
  if (is({select_axes})) add_axis_selection(flags, request);
  add_running(flags, request);
}

bool has_flag(const CLI::App& command, const std::string& flag) {
  const CLI::Option* option = command.get_option_no_throw(flag);
  return option != nullptr && option->count() > 0;
}

/// Refuses a flag that the chosen policies would ignore.
void refuse_idle_flags(const CLI::App& command, const tmap::RunSettings& settings) {
  const auto is_given = [&](const std::string& flag) { return has_flag(command, flag); };
  const auto only_with = [&](const tmap::Names& flags, const std::string& chooser, const tmap::Names& chosen,
                             const tmap::Names& users) {
    const auto idle = std::ranges::find_if(flags, is_given);
    if (idle == flags.end() || std::ranges::find_first_of(chosen, users) != chosen.end()) return;
    throw CLI::ValidationError(*idle + " has no effect without " + chooser + " " +
                               CLI::detail::join(users, "|"));
  };
  const tmap::Names metrics{settings.metric.for_lens, settings.metric.for_clusters};
  const tmap::Names& filters = settings.filter.names;
  const tmap::Names clusterer{settings.clusterer.name};
  only_with({"--minkowski-p"}, "--metric", metrics, {"minkowski"});
  only_with({"--unifrac-alpha"}, "--metric", metrics, {"generalized_unifrac"});
  only_with({"--axes"}, "--filter", filters, {"pcoa"});
  only_with({"--columns"}, "--filter", filters, {"columns"});
  only_with({"--perplexity"}, "--filter", filters, {"tsne"});
  only_with({"--min-distance"}, "--filter", filters, {"umap"});
  only_with({"--neighbours"}, "--filter", filters, {"umap", "knn_density"});
  only_with({"--bandwidth"}, "--filter", filters, {"gaussian_density"});
  only_with({"--resolution", "--overlap"}, "--cover", {settings.cover.name}, {"grid", "balanced"});
  only_with({"--ball-radius"}, "--cover", {settings.cover.name}, {"ball"});
  only_with({"--eps", "--eps-percentile"}, "--clusterer", clusterer, {"dbscan"});
  only_with({"--min-samples"}, "--clusterer", clusterer, {"dbscan", "hdbscan"});
  only_with({"--min-cluster-size"}, "--clusterer", clusterer, {"hdbscan"});
  only_with({"--height", "--bins"}, "--clusterer", clusterer, {"single", "average", "complete"});
  only_with({"--clusters"}, "--clusterer", clusterer, {"kmedoids"});
  only_with({"--subject", "--strata", "--adjust", "--time"}, "--shuffle",
            {settings.safe.null.moves_nodes ? "nodes" : "samples"}, {"samples"});
}

/// Checks that the inputs are enough, and settles the defaults that depend on other flags.
void reconcile(const CLI::App& command, Request& request) {
  tmap::RunSettings& settings = request.settings;
  const auto is_given = [&](const std::string& flag) { return has_flag(command, flag); };
  request.simulation.seed = settings.seed;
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
    if (!is_given("--components")) settings.filter.components = 10;
    if (!is_given("--score") && !is_given("--target")) settings.scored = tmap::Scored::metadata;
  }
  settings.files.lens_axes = is_given("--components")
                                 ? tmap::detail::first_indices(settings.filter.components)
                                 : settings.filter.pcoa_axes;
}

}  // namespace

std::optional<int> parse_flags(int argc, const char* const* argv, const PolicyNames& names,
                               Request& request) {
  CLI::App app(
      "Turns a microbiome table into a Mapper network, and finds the host factors and taxa tied to its "
      "regions.",
      "tmap");
  app.set_version_flag("--version", "tmap " + std::string(tmap::version));
  app.get_formatter()->column_width(30);
  app.footer(
      "To try it:\n  tmap simulate --out cohort\n"
      "  tmap run --table cohort/table.tsv --metadata cohort/metadata.tsv --out results");
  app.require_subcommand(0, 1);
  const auto add_command = [&](const std::string& name, Command command, const std::string& help) {
    add_flags(
        FlagSet(app.add_subcommand(name, help)->callback([&request, command] { request.command = command; })),
        command, names, request);
  };
  add_command("run", Command::run, "Build the network and score every variable on it");
  add_command("network", Command::network, "Build the network alone");
  add_command("enrich", Command::enrich, "Score more variables on a saved network");
  add_command("test", Command::test, "Run envfit, PERMANOVA and ANOSIM on every metadata column");
  add_command("tune", Command::tune, "Try many covers and clusterings, and recommend one");
  add_command("select-axes", Command::select_axes,
              "Choose the lens axes on which target variables stand out");
  add_command("compare", Command::compare, "Compare rankings of variables");
  add_command("inspect", Command::inspect, "Say, as JSON, what is understood of a file");
  add_command("distances", Command::distances, "Write a square matrix of distances");
  add_command("simulate", Command::simulate, "Write a synthetic cohort with planted effects");

  constexpr int usage_error = 2;
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return usage_error;
    }
    reconcile(*app.get_subcommands()[0], request);
    return {};
  } catch (const CLI::Success& request_for_text) {
    return app.exit(request_for_text);
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    std::cerr << "tmap: " << error.what() << "\nSee 'tmap "
              << (commands.empty() ? "" : commands[0]->get_name() + " ") << "--help'.\n";
    return usage_error;
  }
}

}  // namespace cli
