#pragma once

#include <tmap/core/lens.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/space/space.hpp>

namespace tmap::inline v0 {

/// A lens that was computed earlier or elsewhere, with its rows in the order of the samples.
struct GivenLens {
  Lens lens;

  template <Space S>
  Lens operator()(const S& /*space*/) const {
    return lens;
  }

  [[nodiscard]] static Parameters parameters() { return {{"filter", "given"}}; }
};

}  // namespace tmap::inline v0
