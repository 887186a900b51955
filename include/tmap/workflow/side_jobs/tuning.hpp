#pragma once

#include <tmap/analysis/tune.hpp>
#include <tmap/io/write_analyses.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/job_inputs.hpp>
#include <tmap/workflow/single_file.hpp>

namespace tmap::inline v0 {

/// Writes `tuning.tsv`.
inline Tuning save_tuning(const RunSettings& settings, Sweep sweep, const Execution& execution = {}) {
  sweep.nerve = settings.nerve;
  sweep.exact_up_to = settings.exact_up_to;
  const auto work = [&] {
    const Study study = detail::load_for(settings, detail::metrics_used(settings, true), execution);
    Parameters ignored;
    return tune(detail::study_lens(study, settings, ignored, execution), detail::lens_space(study, settings),
                detail::cluster_space(study, settings), sweep, execution);
  };
  return detail::save_one(settings.out, "tuning.tsv", execution, work, write_tuning);
}

}  // namespace tmap::inline v0
