#pragma once

#include <optional>
#include <vector>

#include <tmap/workflow/findings.hpp>

namespace tmap::inline v0 {

struct RunResult {
  Analysis analysis;
  Study study;
  /// Empty when only the network was asked for. The analysis then holds nothing else.
  std::optional<Variables> variables;
  Findings findings{};

  /// All that the run left out: of the files, of the network, and of the variables.
  [[nodiscard]] std::vector<Omission> left_out() const {
    std::vector<Omission> all = study.left_out;
    for (const Index sample : samples_left_out(analysis.network))
      all.push_back({"sample outside the network", study.samples[sample], "noise in each of its cells"});
    if (variables) all.insert(all.end(), variables->left_out.begin(), variables->left_out.end());
    return all;
  }
};

}  // namespace tmap::inline v0
