#pragma once

#include <chrono>
#include <cmath>
#include <cstddef>
#include <format>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace cli {

inline bool is_error_stream_a_terminal() {
#ifdef _WIN32
  return _isatty(2) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

/// Progress on standard error: a bar on a terminal; in a log, a line now and then while a stage is slow.
class ProgressBar {
 public:
  void show(std::string_view stage, double done) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_shown_ < (is_terminal_ ? 50ms : 10s)) return;
    last_shown_ = now;

    const long percent = std::lround(100 * done);
    if (!is_terminal_) return std::println(std::cerr, "{}: {}%", stage, percent);
    constexpr std::size_t bar_width = 30;
    const std::string bar(static_cast<std::size_t>(done * bar_width), '#');
    draw(std::format("{:20.20}[{:.<{}}] {}%", stage, bar, bar_width, percent));
  }

  void clear() {
    if (drawn_width_ > 0) draw("");
  }

 private:
  /// Spaces rub out the earlier line, since not every console knows the code for erasing one.
  void draw(const std::string& line) {
    std::cerr << '\r' + std::string(std::exchange(drawn_width_, line.size()), ' ') + '\r' + line;
  }

  bool is_terminal_ = is_error_stream_a_terminal();
  std::size_t drawn_width_ = 0;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace cli
