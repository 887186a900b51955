#pragma once

#include <atomic>
#include <concepts>
#include <functional>
#include <string_view>

#include <tmap/core/error.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// How work is carried out. Nothing here changes a result.
struct Execution {
  /// 0 uses every processor that this process may run on.
  int threads = 0;
  /// Told the stage's name and the share of it that is done, always on the thread that made the call.
  std::function<void(std::string_view stage, double done)> progress{};
  /// Set the flag, from any thread or a signal handler, and the running call throws `Cancelled`.
  const std::atomic<bool>* cancel = nullptr;
  /// Bytes that a stage may spend on keeping distances. What does not fit is computed again when needed.
  Index memory_budget = Index{4} << 30;

  void stop_if_cancelled() const {
    if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) throw Cancelled();
  }

  /// Reports progress, and is also a point of cancellation.
  void report(std::string_view stage, double done) const {
    if (progress) progress(stage, done);
    stop_if_cancelled();
  }

  /// The context for work inside a parallel task: one thread, silent, and cancelled with this one.
  [[nodiscard]] Execution nested() const {
    return {.threads = 1, .cancel = cancel, .memory_budget = memory_budget};
  }
};

namespace detail {

/// A policy may take the execution context as its last argument, or leave it out.
template <class Result, class Policy, class... Arguments>
concept ReturnsWithOptionalContext = requires(const Policy& policy, const Arguments&... arguments) {
  { policy(arguments...) } -> std::convertible_to<Result>;
} || requires(const Policy& policy, const Arguments&... arguments, const Execution& execution) {
  { policy(arguments..., execution) } -> std::convertible_to<Result>;
};

template <class Result, class Policy, class... Arguments>
Result call_with_optional_context(const Execution& execution, const Policy& policy,
                                  const Arguments&... arguments) {
  if constexpr (requires { policy(arguments..., execution); }) {
    return policy(arguments..., execution);
  } else {
    return policy(arguments...);
  }
}

}  // namespace detail
}  // namespace tmap::inline v0
