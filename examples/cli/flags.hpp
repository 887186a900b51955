#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <tmap/analysis/tune.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/formats/kind.hpp>
#include <tmap/workflow/plot/settings.hpp>
#include <tmap/workflow/settings.hpp>

namespace cli {

enum class Command {
  run,
  network,
  enrich,
  plot,
  test,
  tune,
  select_axes,
  compare,
  distances,
  inspect,
  simulate
};

/// What the command line asks for.
struct Request {
  Command command = Command::run;
  tmap::RunSettings settings;
  tmap::PlotSettings plot;
  tmap::Simulation simulation;
  tmap::TableFormat simulated_format = tmap::TableFormat::tsv;
  std::filesystem::path inspected;
  std::optional<tmap::Kind> inspected_kind;
  tmap::Sweep sweep;
  double axis_share = 0.7;
  std::vector<std::filesystem::path> rankings;
  tmap::Scored ranked = tmap::Scored::metadata;
  tmap::Index top = 10;
  tmap::Execution execution;
  bool is_quiet = false;
};

/// The names that policies go by.
struct PolicyNames {
  tmap::Names metrics;
  tmap::Names filters;
  tmap::Names covers;
  tmap::Names clusterers;
};

/// Fills `request` in. Returns an exit status instead if it has printed help, the version, or a usage error.
std::optional<int> parse_flags(int argc, const char* const* argv, const PolicyNames& names, Request& request);

}  // namespace cli
