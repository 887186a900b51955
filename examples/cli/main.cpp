// The tmap command. It parses flags, calls the library, and prints.

#include <atomic>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <sstream>

#include <tmap/formats/inspect.hpp>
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

  const tmap::RunSettings& settings = request.settings;
  std::ostringstream closing_lines;
  if (request.command == cli::Command::inspect) {
    const tmap::TableOptions options{.samples_in = settings.files.samples_in,
                                     .rank = settings.preparation.rank};
    closing_lines << tmap::inspect(request.inspected, request.inspected_kind, options, execution)
                         .dump(2, ' ', false, nlohmann::json::error_handler_t::replace)
                  << '\n';
  } else if (request.command == cli::Command::simulate) {
    tmap::save_cohort(tmap::simulate(request.simulation, execution), settings.out, request.simulated_format,
                      execution);
    closing_lines << "Wrote " << table_file_name(request.simulated_format)
                  << ", metadata.tsv and truth.tsv to " << settings.out.string() << ".\n";
  } else if (request.command == cli::Command::distances) {
    cli::print_closing_lines(closing_lines, tmap::save_distances(settings, execution), settings);
  } else {
    const tmap::Job job =
        request.command == cli::Command::network ? tmap::Job::network : tmap::Job::enrichment;
    cli::print_closing_lines(closing_lines, tmap::run(job, settings, execution), settings);
  }
  bar.clear();
  if (!request.is_quiet) std::cout << closing_lines.str();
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
    const cli::PolicyNames names{names_of(tmap::metric_choices()), names_of(tmap::filter_choices()),
                                 names_of(tmap::cover_choices()), names_of(tmap::clusterer_choices())};
    cli::Request request;
    if (const auto status = cli::parse_flags(argc, argv, names, request)) return *status;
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
