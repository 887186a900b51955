#pragma once

#include <cmath>
#include <string_view>

#include <tmap/core/execution.hpp>

namespace tmap::inline v0::detail {

/// The context for the part of `stage` between the shares `from` and `to`. Whatever it is told is reported
/// as progress through that part. `execution` must outlive it.
inline Execution phase(const Execution& execution, std::string_view stage, double from, double to) {
  Execution part = execution;
  part.progress = [&execution, stage, from, to](std::string_view /*step*/, double done) {
    execution.report(stage, std::lerp(from, to, done));
  };
  return part;
}

}  // namespace tmap::inline v0::detail
