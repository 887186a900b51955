#pragma once

#include <optional>
#include <string>

#include <tmap/data/variables.hpp>
#include <tmap/stats/layering.hpp>

namespace tmap::inline v0::detail {

/// Says so if a design leaves too few ways to shuffle subjects, or samples.
inline std::optional<std::string> design_note(const Variables& variables) {
  const Design& design = variables.design;
  const auto has_few_ways = [](const Layering::Layer& layer, double enough) {
    double ways = 1;
    for (const auto& peers : layer.classes)
      for (Index count = layer.is_shifted ? std::ssize(peers) : 2; count <= std::ssize(peers); ++count)
        ways *= static_cast<double>(count);
    return ways < enough;
  };
  if (design.subjects) {
    const Layering subjects(variables.length(), {design.subjects});
    if (!has_few_ways(subjects.layers()[0], 1000)) return {};
    return message("With only ", counted(subjects.layers()[0].units, "subject"), " in ",
                   quote(design.subjects->name),
                   ", a factor that is constant within subjects can hardly or never be significant. If they "
                   "are no subjects, add --subject none.");
  }
  if ((!design.strata && !design.times) ||
      !has_few_ways(Layering(variables.length(), design).layers().back(), 100))
    return {};
  return message("The design '", design.description(),
                 "' leaves few ways to shuffle the samples, so a factor can hardly or never be significant.");
}

}  // namespace tmap::inline v0::detail
