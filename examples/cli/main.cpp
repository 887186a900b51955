// The tmap command. It parses flags, calls the library, and prints.

#include <atomic>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include <tmap/workflow/run.hpp>

#include "closing_lines.hpp"
#include "flags.hpp"
#include "progress_bar.hpp"

namespace {

std::atomic<bool> is_interrupted = false;  // NOLINT(*-non-const-global-variables): a signal handler sets it

/// The first signal asks the library to stop tidily. A second one ends the process at once.
extern "C" void interrupt(int signal) {
  is_interrupted = true;
  static_cast<void>(std::signal(signal, SIG_DFL));
}

void carry_out(const cli::Request& request, cli::ProgressBar& bar) {
  tmap::Execution execution = request.execution;
  execution.cancel = &is_interrupted;
  if (!request.is_quiet)
    execution.progress = [&](std::string_view stage, double done) { bar.show(stage, done); };

  if (request.command == cli::Command::simulate) {
    tmap::save_cohort(tmap::simulate(request.simulation, execution), request.settings.out, execution);
    bar.clear();
    if (!request.is_quiet)
      std::cout << "Wrote table.tsv, metadata.tsv and truth.tsv to " << request.settings.out.string()
                << ".\n";
    return;
  }
  const tmap::Job job = request.command == cli::Command::run ? tmap::Job::enrichment : tmap::Job::network;
  const tmap::RunResult result = tmap::run(job, request.settings, execution);
  bar.clear();
  if (!request.is_quiet) cli::print_closing_lines(std::cout, result, request.settings);
}

}  // namespace

int main(int argc, char** argv) {
  cli::ProgressBar bar;
  const auto fail = [&](int status, const char* reason) {
    bar.clear();
    std::cerr << "tmap: " << reason << '\n';
    return status;
  };
  try {
    cli::Request request;
    if (const auto status = cli::parse_flags(argc, argv, request)) return *status;
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, interrupt));
    carry_out(request, bar);
    return 0;
  } catch (const tmap::Cancelled&) {
    return fail(128 + SIGINT, "interrupted; nothing was written");
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory; use fewer samples or variables, or a lower resolution");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}
