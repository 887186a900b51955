// The tmap command. It parses flags, calls the library, and prints.

#include <atomic>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <ostream>
#include <sstream>
#include <string_view>

#include <tmap/formats/inspect.hpp>
#include <tmap/workflow/plot.hpp>
#include <tmap/workflow/run.hpp>
#include <tmap/workflow/side_jobs.hpp>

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

/// Does the work, and prints the closing lines to `out`.
void carry_out(const cli::Request& request, const tmap::Execution& execution, std::ostream& out) {
  using cli::print_closing_lines;
  using enum cli::Command;
  const tmap::RunSettings& settings = request.settings;
  switch (request.command) {
    case run:
    case enrich:
      return print_closing_lines(out, tmap::run(tmap::Job::enrichment, settings, execution), settings);
    case network:
      return print_closing_lines(out, tmap::run(tmap::Job::network, settings, execution), settings);
    case plot:
      return print_closing_lines(out, tmap::save_plot(request.plot, execution), request.plot);
    case test:
      return print_closing_lines(out, tmap::save_tests(settings, execution), settings);
    case tune:
      return print_closing_lines(out, tmap::save_tuning(settings, request.sweep, execution), settings);
    case select_axes:
      return print_closing_lines(out, tmap::save_axes(settings, request.axis_share, execution), settings);
    case compare:
      return print_closing_lines(out,
                                 tmap::save_comparison(request.rankings, source_of(request.ranked),
                                                       request.top, settings.out, execution),
                                 request.top, settings);
    case distances:
      return print_closing_lines(out, tmap::save_distances(settings, execution), settings);
    case inspect: {
      const tmap::TableOptions options{.samples_in = settings.files.samples_in,
                                       .rank = settings.preparation.rank};
      const auto understood = tmap::inspect(request.inspected, request.inspected_kind, options, execution);
      return std::println(out, "{}",
                          understood.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    case simulate:
      tmap::save_cohort(tmap::simulate(request.simulation, execution), settings.out, request.simulated_format,
                        execution);
      std::println(out, "Wrote {}, metadata.tsv and truth.tsv to {}.",
                   table_file_name(request.simulated_format), settings.out.string());
  }
}

void carry_out(const cli::Request& request, cli::ProgressBar& bar) {
  tmap::Execution execution = request.execution;
  execution.cancel = &is_interrupted;
  if (!request.is_quiet)
    execution.progress = [&](std::string_view stage, double done) { bar.show(stage, done); };
  std::ostringstream closing_lines;
  carry_out(request, execution, closing_lines);
  bar.clear();
  if (!request.is_quiet) std::cout << closing_lines.view();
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
