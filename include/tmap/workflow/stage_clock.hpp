#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>

namespace tmap::inline v0 {

/// Times the stages of a run by listening to its progress.
class StageClock {
 public:
  using Seconds = std::vector<std::pair<std::string, double>>;

  /// `execution`, with this clock listening too. The clock must outlive it.
  [[nodiscard]] Execution watching(Execution execution) {
    execution.progress = [this, inner = std::move(execution.progress)](std::string_view stage, double done) {
      enter(stage);
      if (inner) inner(stage, done);
    };
    return execution;
  }

  /// Up to now, in order of first appearance.
  [[nodiscard]] const Seconds& seconds() {
    if (!seconds_.empty()) enter(seconds_[current_].first);
    return seconds_;
  }

 private:
  void enter(std::string_view stage) {
    const auto now = std::chrono::steady_clock::now();
    if (!seconds_.empty()) seconds_[current_].second += std::chrono::duration<double>(now - since_).count();
    since_ = now;
    current_ = std::ranges::find(seconds_, stage, &Seconds::value_type::first) - seconds_.begin();
    if (current_ == std::ssize(seconds_)) seconds_.emplace_back(stage, 0);
  }

  Seconds seconds_;
  Index current_ = 0;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace tmap::inline v0
