#pragma once

#include <optional>

#include <tmap/core/execution.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/workflow/settings.hpp>

namespace cli {

enum class Command { run, network, simulate };

/// What the command line asks for.
struct Request {
  Command command = Command::run;
  tmap::RunSettings settings;
  tmap::Simulation simulation;
  tmap::Execution execution;
  bool is_quiet = false;
};

/// Fills `request` in. Returns an exit status instead if it has printed help, the version, or a usage error.
std::optional<int> parse_flags(int argc, const char* const* argv, Request& request);

}  // namespace cli
