#pragma once

#include <ostream>

#include <tmap/io/write.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/job_inputs.hpp>
#include <tmap/workflow/single_file.hpp>

namespace tmap::inline v0 {

/// Writes the distances under the lens's metric to the file `settings.out`.
inline Study save_distances(const RunSettings& settings, const Execution& execution = {}) {
  return detail::save_as(
      settings.out, "the distances", execution,
      [&] { return detail::load_for(settings, {settings.metric.for_lens}, execution); },
      [&](std::ostream& out, const Study& study) {
        write_distances(out, named_space(study, settings.metric.for_lens, settings), execution);
      });
}

}  // namespace tmap::inline v0
