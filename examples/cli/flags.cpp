#include "flags.hpp"

#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <tmap/core/simd.hpp>
#include <tmap/data/number.hpp>
#include <tmap/version.hpp>

namespace cli {
namespace {

constexpr double unbounded = std::numeric_limits<double>::max();

/// Adds flags to one subcommand, under the heading that was last given.
class Flags {
 public:
  explicit Flags(CLI::App* command) : command_(command) {}

  void heading(std::string text) { heading_ = std::move(text); }

  CLI::Option* path(const std::string& name, std::filesystem::path& target, const std::string& help) {
    return text(name, "FILE", help, [&target](const std::string& value) { target = value; });
  }

  CLI::Option* paths(const std::string& name, std::vector<std::filesystem::path>& target,
                     const std::string& help) {
    const auto store = [&target](const std::vector<std::string>& values) {
      target.assign(values.begin(), values.end());
    };
    return command_->add_option_function<std::vector<std::string>>(name, store, help)
        ->type_name("FILE")
        ->group(heading_);
  }

  CLI::Option* toggle(const std::string& name, bool& target, const std::string& help) {
    return command_->add_flag(name, target, help)->group(heading_);
  }

  /// Hands `store` a number from `lowest` to `highest`, so that a slip is caught before any work is done.
  template <class Number>
  CLI::Option* number(const std::string& name, double lowest, double highest, const std::string& help,
                      const std::function<void(Number)>& store) {
    constexpr bool is_whole = std::is_integral_v<Number>;
    return text(name, is_whole ? "N" : "X", help, [=](const std::string& spelled) {
      tmap::detail::NumberReader reader;
      const auto value = reader.read(spelled);
      if (value && !reader.doubt() && *value >= lowest && *value <= highest &&
          (!is_whole || *value == std::trunc(*value))) {
        return store(static_cast<Number>(*value));
      }
      using tmap::detail::message;
      throw CLI::ValidationError(message(name, " is ", tmap::detail::quote(spelled), ", but must be a ",
                                         is_whole ? "whole " : "", "number ",
                                         highest == unbounded ? message("of at least ", lowest)
                                                              : message("from ", lowest, " to ", highest)));
    });
  }

  template <class Number>
  CLI::Option* number(const std::string& name, Number& target, double lowest, double highest,
                      const std::string& help) {
    return number<Number>(name, lowest, highest, help, [&target](Number value) { target = value; })
        ->default_str(tmap::detail::message(target));
  }

  /// The first choice is the default, if the target starts with one.
  template <class Target, class Value = Target>
  CLI::Option* choice(const std::string& name, Target& target,
                      const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::string words;
    for (const auto& [word, value] : choices) words += (words.empty() ? "" : "|") + word;
    CLI::Option* option = text(name, words, help, [=, &target](const std::string& spelled) {
      const auto found = std::ranges::find(choices, spelled, &std::pair<std::string, Value>::first);
      if (found == choices.end()) {
        throw CLI::ValidationError(name + " is " + tmap::detail::quote(spelled) + ", but must be one of " +
                                   words);
      }
      target = found->second;
    });
    for (const auto& [word, value] : choices)
      if (value == target) option->default_str(word);
    return option;
  }

  CLI::Option* text(const std::string& name, const std::string& kind, const std::string& help,
                    const std::function<void(const std::string&)>& store) {
    return command_->add_option_function<std::string>(name, store, help)->type_name(kind)->group(heading_);
  }

 private:
  CLI::App* command_;
  std::string heading_ = "Options";
};

void add_out(Flags& flags, Request& request) {
  flags.path("--out", request.settings.out, "Folder for the results; earlier results in it are replaced")
      ->type_name("DIR")
      ->required();
}

void add_input(Flags& flags, Request& request) {
  tmap::StudyFiles& files = request.settings.files;
  flags.heading("Input and output");
  flags.path("--table", files.table, "Counts or abundances: CSV or TSV, either way round, gzipped or not");
  flags.paths("--metadata", files.metadata, "Host factors, a row per sample with its id first; repeatable");
  add_out(flags, request);
  flags.path("--distances", files.distances,
             "A square matrix with ids, used for the lens in place of --metric");
  flags.path("--lens", files.lens, "A row per sample and a column per axis, used in place of PCoA");
  flags.choice("--samples-in", files.samples_in,
               {{"rows", tmap::SamplesIn::rows}, {"columns", tmap::SamplesIn::columns}},
               "By default from the format, else from the metadata's ids, else rows");
  flags.choice("--normalize", files.normalization,
               {{"relative", tmap::Normalization::relative}, {"none", tmap::Normalization::none}},
               "relative divides each sample by its sum");
  flags.number("--min-depth", files.min_depth, 0, unbounded, "Leave out samples with fewer reads");
}

void add_network(Flags& flags, tmap::RunSettings& settings) {
  flags.heading("Network");
  flags
      .choice("--metric", settings.metric, {{"braycurtis", "braycurtis"}, {"euclidean", "euclidean"}},
              "Distance for the lens")
      ->excludes("--distances")
      ->excludes("--lens");
  flags.choice("--cluster-metric", settings.cluster_metric,
               {{"euclidean", "euclidean"}, {"braycurtis", "braycurtis"}, {"given", "given"}},
               "Distance for clustering; given is --distances, which also serves without a table");
  flags
      .text("--filter", "pcoa", "How the lens is made",
            [](const std::string& name) {
              if (name != "pcoa")
                throw CLI::ValidationError("--filter is " + tmap::detail::quote(name) + ", but must be pcoa");
            })
      ->excludes("--lens");
  flags.number("--components", settings.pcoa.components, 1, 100, "Axes of the lens")->excludes("--lens");
  flags.number<tmap::Index>("--resolution", 1, 1e9,
                            "Intervals per axis; by default the finest that keeps 80% of the samples",
                            [&](tmap::Index value) { settings.cover.resolution = value; });
  flags.number("--overlap", settings.cover.overlap, 0, unbounded,
               "Interval widths added on both sides; more gives more edges");
  flags
      .number<double>("--eps-percentile", 0, 100,
                      "Sets eps among the distances to nearest neighbours; more joins clusters",
                      [&](double value) { settings.dbscan.eps = tmap::Percentile{value}; })
      ->default_str("95");
  flags
      .number<double>("--eps", 0, unbounded, "Samples this close are neighbours",
                      [&](double value) { settings.dbscan.eps = value; })
      ->excludes("--eps-percentile");
  flags.number("--min-samples", settings.dbscan.min_samples, 1, 1e9,
               "Neighbours that a cluster's core needs, itself included");
  flags.toggle("--keep-noise", settings.keep_noise,
               "Give each sample that joins no cluster a node of its own");
}

void add_enrichment(Flags& flags, tmap::RunSettings& settings) {
  auto& safe = settings.safe;
  flags.heading("Enrichment");
  flags.choice(
      "--score", settings.scored,
      {{"all", tmap::Scored::all}, {"metadata", tmap::Scored::metadata}, {"table", tmap::Scored::table}},
      "Which variables to score");
  flags.number("--permutations", safe.permutations, 1, 1e9, "More resolve smaller p-values");
  flags.number("--alpha", safe.alpha, 1e-9, 0.999, "False discovery rate among one variable's nodes");
  flags.choice("--correction", safe.correction,
               {{"bh", tmap::Correction::benjamini_hochberg}, {"none", tmap::Correction::none}},
               "Adjustment over nodes; bh is Benjamini-Hochberg");
  flags.choice("--shuffle", safe.null.moves_nodes, {{"samples", false}, {"nodes", true}},
               "nodes reproduces the paper, but finds enrichment in pure noise");
  flags.number("--radius-percentile", safe.radius.rank, 0, 100,
               "Sets the reach of neighbourhoods among all hop distances");
  flags
      .number<tmap::Index>("--radius", 0, 1e9, "The reach of neighbourhoods, in hops",
                           [&](tmap::Index value) { safe.hops = value; })
      ->excludes("--radius-percentile");
  flags.toggle("--weight-by-size", safe.weight_by_size, "Count each node in proportion to its samples");
  flags.number("--min-completeness", settings.encoding.min_completeness, 0, 1,
               "Leave out columns observed in a smaller share");
  flags.toggle("--fill-with-median", settings.encoding.fill_with_median,
               "Fill gaps as the paper does; can invent findings");
  flags.toggle("--write-p-values", settings.write_p_values, "Also write unadjusted p-values for every node");
}

void add_running(Flags& flags, Request& request, std::uint64_t& seed) {
  flags.heading("Running");
  flags.number("--seed", seed, 0, 9e15, "The same seed gives the same results");
  flags.number<int>("--threads", 0, 4096, "By default all that are available; results do not depend on it",
                    [&](int value) { request.execution.threads = value; });
  flags.text("--instruction-set", "baseline|avx2|avx512",
             "By default the widest; results do not depend on it", [](const std::string& name) {
               for (const auto set : tmap::simd::supported())
                 if (tmap::simd::name(set) == name) return tmap::simd::select(set);
               throw CLI::ValidationError("--instruction-set is " + tmap::detail::quote(name) +
                                          ", which this processor lacks");
             });
  flags.toggle("--quiet", request.is_quiet, "Print nothing but errors");
}

}  // namespace

std::optional<int> parse_flags(int argc, const char* const* argv, Request& request) {
  CLI::App app(
      "Turns a microbiome table into a Mapper network, and finds the host factors and taxa tied to its "
      "regions.",
      "tmap");
  app.set_version_flag("--version", "tmap " + std::string(tmap::version));
  app.get_formatter()->column_width(34);
  app.footer(
      "To try it:\n  tmap simulate --out cohort\n  tmap run --table cohort/table.tsv --metadata "
      "cohort/metadata.tsv --out results");
  app.require_subcommand(0, 1);
  const auto add_command = [&](const std::string& name, Command command, const std::string& help) {
    return Flags(
        app.add_subcommand(name, help)->callback([&request, command] { request.command = command; }));
  };

  Flags run = add_command("run", Command::run, "Build the network and score every variable on it");
  add_input(run, request);
  add_network(run, request.settings);
  add_enrichment(run, request.settings);
  add_running(run, request, request.settings.safe.seed);

  Flags network = add_command("network", Command::network, "Build the network alone");
  add_input(network, request);
  add_network(network, request.settings);
  add_running(network, request, request.settings.safe.seed);

  Flags simulate =
      add_command("simulate", Command::simulate, "Write a synthetic cohort with planted effects");
  add_out(simulate, request);
  simulate.number("--samples", request.simulation.samples, 1, 1e7, "Rows of the table");
  simulate.number("--features", request.simulation.features, 1, 1e6, "Columns of the table");
  simulate.text("--format", "tsv", "The table's format", [](const std::string& name) {
    if (name != "tsv")
      throw CLI::ValidationError("--format is " + tmap::detail::quote(name) + ", but must be tsv");
  });
  add_running(simulate, request, request.simulation.seed);

  constexpr int usage_error = 2;
  try {
    app.parse(argc, argv);
    const tmap::StudyFiles& files = request.settings.files;
    if (!app.get_subcommands().empty() && request.command != Command::simulate && files.table.empty() &&
        files.distances.empty()) {
      throw CLI::RequiredError("--table or --distances");
    }
  } catch (const CLI::Success& request_for_text) {
    return app.exit(request_for_text);
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    std::cerr << "tmap: " << error.what() << "\nSee 'tmap "
              << (commands.empty() ? "" : commands[0]->get_name() + " ") << "--help'.\n";
    return usage_error;
  }
  if (!app.get_subcommands().empty()) return {};
  std::cerr << app.help();
  return usage_error;
}

}  // namespace cli
