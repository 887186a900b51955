#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

#include <tmap/core/execution.hpp>

namespace tmap::inline v0 {

/// The most threads that `execution` will use.
inline int thread_count(const Execution& execution) {
  detail::require(execution.threads >= 0, "threads", execution.threads, "0 (all available) or more");
  if (execution.threads > 0) return execution.threads;
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

namespace detail {

/// The context for one of `tasks` that run side by side: silent, and with its share of the threads.
inline Execution one_of(const Execution& execution, int tasks) {
  Execution own = execution.nested();
  own.threads = std::max(1, thread_count(execution) / tasks);
  return own;
}

}  // namespace detail

/// Calls `body(task)` for each task in [0, tasks), several at once, and returns when all are done.
///
/// Progress is reported under `stage`, unless that is empty. Cancellation is checked between tasks. If tasks
/// throw, the earliest task's exception is the one rethrown, so even errors do not depend on threads.
inline void parallel_for(const Execution& execution, std::string_view stage, Index tasks,
                         const std::function<void(Index)>& body) {
  std::atomic<Index> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  Index failed_task = tasks;

  const auto work = [&](bool reports) {
    for (Index task = next++; task < tasks; task = next++) {
      try {
        if (reports) execution.report(stage, static_cast<double>(task) / static_cast<double>(tasks));
        execution.stop_if_cancelled();
        body(task);
      } catch (...) {
        next = tasks;
        const std::scoped_lock lock(failure_mutex);
        if (task < failed_task) {
          failed_task = task;
          failure = std::current_exception();
        }
      }
    }
  };

  if (!stage.empty()) execution.report(stage, 0);
  const Index helper_count = std::clamp<Index>(tasks, 1, thread_count(execution)) - 1;
  std::vector<std::thread> helpers;
  helpers.reserve(helper_count);
  try {
    while (std::ssize(helpers) < helper_count) helpers.emplace_back(work, false);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that started do the work
  }
  work(!stage.empty());
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
  if (!stage.empty()) execution.report(stage, 1);
}

}  // namespace tmap::inline v0
