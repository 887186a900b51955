#pragma once

#include <vector>

#include <tmap/analysis/select_axes.hpp>
#include <tmap/io/write_analyses.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/job_inputs.hpp>
#include <tmap/workflow/single_file.hpp>

namespace tmap::inline v0 {

/// Writes `axes.tsv`. The targets are those in focus, or else all that would be scored.
inline std::vector<AxisMerit> save_axes(const RunSettings& settings, double share,
                                        const Execution& execution = {}) {
  const auto work = [&] {
    const Study study = detail::load_for(settings, detail::metrics_used(settings, false), execution);
    const Variables all = detail::variables_to_score(study, settings, execution);
    const Names& focus = settings.findings.focus;
    Parameters ignored;
    const auto mapper = detail::chosen_mapper(settings);
    return select_axes(detail::study_lens(study, settings, ignored, execution),
                       detail::cluster_space(study, settings), mapper.cover, mapper.clusterer,
                       detail::chosen_scorer(settings, false),
                       focus.empty() ? all : all.select(Among(focus).in(all)), share, execution);
  };
  return detail::save_one(settings.out, "axes.tsv", execution, work, write_axes);
}

}  // namespace tmap::inline v0
