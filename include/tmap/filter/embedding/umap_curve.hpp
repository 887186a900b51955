#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <tmap/filter/embedding/positions.hpp>

namespace tmap::inline v0::detail {

/// How alike two samples count as in a UMAP layout: 1 / (1 + a s^b), at a squared distance of s.
struct UmapCurve {
  float a;
  float b;

  /// The least-squares fit, by damped Gauss-Newton steps, to a likeness of 1 up to `min_distance` that then
  /// decays exponentially. Rounding to floats hides the last bits of `std::exp`, which vary by machine.
  static UmapCurve fit(double min_distance) {
    constexpr int points = 300;
    double log_a = 0;
    double b = 1;
    for (int step = 0; step < 60; ++step) {
      double aa = 0;
      double ab = 0;
      double bb = 0;
      double a_error = 0;
      double b_error = 0;
      for (int i = 1; i < points; ++i) {
        const double distance = 3.0 * i / (points - 1);
        const double log_square = 2 * std::log(distance);
        const double likeness = 1 / (1 + std::exp(log_a + b * log_square));
        const double error = std::exp(std::min(0.0, min_distance - distance)) - likeness;
        const double by_a = likeness * (likeness - 1);
        const double by_b = by_a * log_square;
        aa += by_a * by_a;
        ab += by_a * by_b;
        bb += by_b * by_b;
        a_error += by_a * error;
        b_error += by_b * error;
      }
      const double damped = 0.5 / (aa * bb - ab * ab);
      log_a += damped * (bb * a_error - ab * b_error);
      b += damped * (aa * b_error - ab * a_error);
    }
    return {static_cast<float>(std::exp(log_a)), static_cast<float>(b)};
  }

  /// a s^b for s between 1e-12 and 1e12, to a few parts in a thousand. That is ample for a stochastic step,
  /// and several times as quick as `simd::log` and `simd::exp`.
  template <int Bytes>
  [[nodiscard, gnu::always_inline]] Floats<Bytes> unlikeness(const Floats<Bytes>& s) const {
    using Real = Floats<Bytes>;
    using Bits = simd::Pack<std::uint32_t, layout_lanes, Bytes>;
    const Bits mantissa_width = Bits::all(23);
    const Real rounder = Real::all(0x1.8p23F);  // Adding it leaves the nearest integer in the lowest bits.

    const Bits bits = s.template bit_cast<std::uint32_t>();
    const Bits field = (bits >> mantissa_width) + rounder.template bit_cast<std::uint32_t>();
    const Real exponent = field.template bit_cast<float>() - Real::all(0x1.8p23F + 127);
    const Bits mantissa = (bits & Bits::all(0x7FFFFF)) + Real::all(1).template bit_cast<std::uint32_t>();
    const Real t = mantissa.template bit_cast<float>() - Real::all(1);
    const Real log2 =
        exponent + t * (Real::all(1.4228F) + t * (Real::all(-0.5829F) + t * Real::all(0.1601F)));

    const Real doublings = Real::all(b) * log2;
    const Real rounded = doublings + rounder;
    const Real r = doublings - (rounded - rounder);
    const Bits scale = (rounded.template bit_cast<std::uint32_t>() << mantissa_width) +
                       Real::all(a).template bit_cast<std::uint32_t>();
    return scale.template bit_cast<float>() *
           (Real::all(1) + r * (Real::all(0.7036F) + r * Real::all(0.2426F)));
  }
};

}  // namespace tmap::inline v0::detail
