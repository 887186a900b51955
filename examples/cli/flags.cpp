#include "flags.hpp"

#include <algorithm>
#include <initializer_list>
#include <iostream>
#include <optional>
#include <string>

#include <tmap/core/simd.hpp>
#include <tmap/version.hpp>

#include "flag_checks.hpp"
#include "flag_set.hpp"
#include "network_flags.hpp"
#include "plot_flags.hpp"

namespace cli {
namespace {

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
  flags.number<Index>(
      "--keep-scores", settings.kept_features, {2, 1e9},
      "The most features to keep scores by node for; by default as many as make ten million, or 1,000");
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
  flags.text(
      "--memory", "GB",
      "The most to use; by default the machine's, with 4 for keeping distances. Results do not depend on it",
      [&](const std::string& size) {
        request.execution.memory_budget =
            static_cast<Index>(FlagSet::parse<double>("--memory", size, {1e-6, 1e6}) * 0x1p30);
        request.settings.memory_limit = request.execution.memory_budget;
      });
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

void add_study(FlagSet& flags, tmap::RunSettings& settings, bool scores, bool chooses_samples) {
  flags.texts("--metadata", "FILE",
              scores ? "Host factors, a row per sample with its id first"
                     : "For --where; and its ids show which way round the table lies",
              [&](const tmap::Names& paths) { settings.files.metadata.assign(paths.begin(), paths.end()); });
  if (chooses_samples) {
    flags.texts("--where", "COLUMN=LEVEL",
                "Use only the samples that have one of the levels given for each column",
                [&](const tmap::Names& conditions) {
                  for (const std::string& condition : conditions) {
                    const std::size_t sign = condition.find('=');
                    if (sign == std::string::npos)
                      throw CLI::ValidationError("--where", "write it as COLUMN=LEVEL");
                    settings.files.where[condition.substr(0, sign)].push_back(condition.substr(sign + 1));
                  }
                });
  }
  add_table(flags, settings);
}

void add_flags(FlagSet flags, Command command, const PolicyNames& names, Request& request) {
  using enum Command;
  const auto is = [&](std::initializer_list<Command> commands) {
    return std::ranges::count(commands, command) > 0;
  };
  tmap::RunSettings& settings = request.settings;
  if (is({inspect})) return add_inspection(flags, request);
  if (is({plot})) return add_plotting(flags, request);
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
  if (!is({simulate})) add_study(flags, settings, is({run, enrich, test, select_axes}), !is({enrich}));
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
  add_command("plot", Command::plot, "Draw a figure from a finished run, as SVG");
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
