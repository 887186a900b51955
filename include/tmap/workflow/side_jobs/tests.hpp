#pragma once

#include <ostream>
#include <utility>
#include <vector>

#include <tmap/io/write_analyses.hpp>
#include <tmap/space/kept_space.hpp>
#include <tmap/stats/anosim.hpp>
#include <tmap/stats/envfit.hpp>
#include <tmap/stats/permanova.hpp>
#include <tmap/workflow/build_network.hpp>
#include <tmap/workflow/job_inputs.hpp>
#include <tmap/workflow/single_file.hpp>

namespace tmap::inline v0 {

struct ClassicTests {
  Study study;
  Variables variables;
  std::vector<ColumnTest> envfit;
  std::vector<ColumnTest> permanova;
  std::vector<ColumnTest> anosim;
};

/// Writes `tests.tsv`: envfit on the lens, and PERMANOVA and ANOSIM on the lens's distances, for each
/// metadata column.
inline ClassicTests save_tests(RunSettings settings, const Execution& execution = {}) {
  settings.scored = Scored::metadata;
  settings.encoding.min_level_size = 2;  // A column is tested as a whole, so a pair of samples is a group.
  const auto work = [&] {
    Study study = detail::load_for(
        settings, settings.files.distances.empty() ? Names{settings.metric.for_lens} : Names{}, execution);
    Variables variables = detail::variables_to_score(study, settings, execution);
    Parameters ignored;
    const Lens lens = detail::study_lens(study, settings, ignored, execution);
    const AnySpace space =
        study.distances ? *study.distances : keep_distances(detail::lens_space(study, settings), execution);
    const TestOptions options{settings.safe.permutations, settings.seed};
    ClassicTests found{std::move(study), std::move(variables), {}, {}, {}};
    // ANOSIM needs the most memory, so it fails first.
    found.anosim = anosim(space, found.variables, options, execution);
    found.permanova = permanova(space, found.variables, options, execution);
    found.envfit = envfit(lens, found.variables, options, execution);
    return found;
  };
  return detail::save_one(settings.out, "tests.tsv", execution, work,
                          [](std::ostream& out, const ClassicTests& found) {
                            write_tests(out, found.envfit, found.permanova, found.anosim);
                          });
}

}  // namespace tmap::inline v0
