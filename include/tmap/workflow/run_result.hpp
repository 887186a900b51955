#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <tmap/report/omissions_data.hpp>
#include <tmap/workflow/findings.hpp>

namespace tmap::inline v0 {

struct RunResult {
  Analysis analysis;
  Study study;
  /// Empty when only the network was asked for. The analysis then holds nothing else.
  std::optional<Variables> variables;
  Findings findings{};
  /// For a table that was scored in blocks, the rankings of all variables. `variables` and `analysis` then
  /// hold only those that keep their scores by node.
  std::optional<Screening> screening{};

  /// Of all variables. A row's `variable` is its position among `variables` only if there is no screening.
  [[nodiscard]] const Summary& ranking(Direction direction = Direction::enriched) const {
    if (direction == Direction::enriched) return screening ? screening->enriched : analysis.enriched;
    return screening ? screening->declined : analysis.declined;
  }

  /// All that the run left out: of the files, of the network, and of the variables.
  [[nodiscard]] std::vector<Omission> left_out() const {
    std::vector<Omission> all = study.left_out;
    for (Omission& sample : detail::outside_the_network(analysis.network)) all.push_back(std::move(sample));
    if (variables) all.insert(all.end(), variables->left_out.begin(), variables->left_out.end());
    return all;
  }
};

}  // namespace tmap::inline v0
