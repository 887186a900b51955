#pragma once

#include <cmath>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/core/lens.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// `filter(space)` gives a `Lens`: finite numbers, a row per sample, and at least one axis.
///
/// Optional: it takes an `Execution` as well; `parameters()` is recorded with the network.
template <class F>
concept Filter = detail::ReturnsWithOptionalContext<Lens, F, AnySpace>;

/// Runs `filter` and holds it to its contract.
template <Filter F, Space S>
Lens apply_filter(const F& filter, const S& space, const Execution& execution = {}) {
  auto lens = detail::call_with_optional_context<Lens>(execution, filter, space);
  if (lens.rows() != static_cast<Index>(space.size()) || lens.cols() < 1) {
    throw PolicyError(detail::message("the Filter gave a ", lens.rows(), " x ", lens.cols(), " lens for ",
                                      detail::counted(space.size(), "sample"),
                                      ", but it must have a row per sample and at least one axis"));
  }
  for (Index i = 0; i < lens.rows(); ++i) {
    if (!lens.row(i).allFinite()) {
      throw PolicyError(detail::message("the Filter gave sample ", detail::quote(sample_names(space)[i]),
                                        " a position that is not finite"));
    }
  }
  return lens;
}

}  // namespace tmap::inline v0
