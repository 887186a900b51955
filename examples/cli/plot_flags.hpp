#pragma once

#include <cstdint>
#include <string>

#include "flag_set.hpp"
#include "flags.hpp"

/// The flags of `tmap plot`.
namespace cli {

inline void add_plotting(FlagSet& flags, Request& request) {
  tmap::PlotSettings& settings = request.plot;
  tmap::FigureOptions& figure = settings.figure;
  flags.path("--results", settings.results, "The folder of 'tmap run', 'tmap enrich' or 'tmap network'")
      ->type_name("DIR")
      ->required();
  flags.path("--out", settings.out, "The SVG file to write")->required();
  flags.toggle("--quiet", request.is_quiet, "Print nothing but errors");

  flags.heading("What to show");
  flags.choice<tmap::FigureKind>("--kind", settings.kind,
                                 {tmap::figure_kind_names.begin(), tmap::figure_kind_names.end()},
                                 "The first six colour the network; by default enrichment");
  flags.texts("--variable", "NAME", "Variables or text columns; by default the leading ones",
              [&](const tmap::Names& chosen) { figure.focus = chosen; });
  flags.choice<tmap::Source>("--source", figure.source, {"metadata", "table"},
                             "Only variables of this source");
  flags.number<Index>("--top", figure.top, {1, 500}, "How many panels, strata, rows or labels")
      ->default_str("");
  flags
      .opt_out("--no-partners", figure.shows_partners, "Draw co-enrichment among the chosen variables alone")
      ->needs("--variable");
  flags.opt_out("--no-envfit", settings.has_envfit,
                "Draw a ranking without envfit, which needs the run's inputs");

  flags.heading("Appearance");
  flags.choice("--positions", figure.placement, {"layout", "lens"}, "Where nodes are drawn");
  flags.number("--width", figure.width, {60, 2000}, "In millimetres; text stays 7 points");
  flags.number<Index>("--columns", figure.columns, {1, 50}, "Panels in a row")->default_str("");
  flags.text("--title", "TEXT", "Above the figure", [&](const std::string& title) { figure.title = title; });
  flags.path("--labels", settings.labels,
             "A row per variable: its name, then columns called label and group");
  flags.number<std::uint64_t>("--seed", settings.seed, {0, 9e15}, "For the layout; by default the run's");

  flags.heading("For mean, levels and ranking, if the run's inputs have moved");
  flags.texts("--metadata", "FILE", "Its metadata, or any other of the same samples",
              [&](const tmap::Names& paths) { settings.metadata.assign(paths.begin(), paths.end()); });
  flags.path("--table", settings.table, "Its table");
  flags.path("--taxonomy", settings.taxonomy, "Its taxonomy, if it summed to a rank");
}

}  // namespace cli
