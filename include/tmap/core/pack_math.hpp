#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include <tmap/core/pack.hpp>

/// Functions of packs of doubles, good to about 1e-15. Unlike the standard library's they work on whole
/// registers, and give the same bits on every processor.
namespace tmap::inline v0::simd {

template <int Lanes, int Bytes>
using Doubles = Pack<double, Lanes, Bytes>;

template <int Lanes, int Bytes>
[[gnu::always_inline]] inline Doubles<Lanes, Bytes> abs(const Doubles<Lanes, Bytes>& x) {
  const auto all_but_sign = Pack<std::uint64_t, Lanes, Bytes>::all(~std::uint64_t{0} >> 1U);
  return (x.template bit_cast<std::uint64_t>() & all_but_sign).template bit_cast<double>();
}

/// The coefficients come highest power first.
template <int Lanes, int Bytes, std::size_t Count>
[[gnu::always_inline]] inline Doubles<Lanes, Bytes> polynomial(
    const Doubles<Lanes, Bytes>& x, const std::array<double, Count>& coefficients) {
  auto sum = Doubles<Lanes, Bytes>::all(coefficients[0]);
#pragma GCC unroll 16
  for (std::size_t i = 1; i < Count; ++i) sum = sum * x + Doubles<Lanes, Bytes>::all(coefficients[i]);
  return sum;
}

/// For x of 0 or more. Below the smallest normal number it gives that number's logarithm, so 0 * log 0 is 0.
template <int Lanes, int Bytes>
[[gnu::always_inline]] inline Doubles<Lanes, Bytes> log(const Doubles<Lanes, Bytes>& x) {
  using Real = Doubles<Lanes, Bytes>;
  using Bits = Pack<std::uint64_t, Lanes, Bytes>;
  constexpr auto root_half = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  constexpr std::array series{2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                              2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3,  2.0};

  // x = 2^exponent * mantissa, with the mantissa between the roots of 1/2 and 2.
  const Bits bits = max(x, Real::all(std::numeric_limits<double>::min())).template bit_cast<std::uint64_t>() +
                    Bits::all(std::bit_cast<std::uint64_t>(1.0) - root_half);
  const Bits field = (bits >> Bits::all(52)) + Bits::all(std::bit_cast<std::uint64_t>(0x1p52));
  const Real exponent = field.template bit_cast<double>() - Real::all(0x1p52 + 1023);
  const Real mantissa =
      ((bits & Bits::all((std::uint64_t{1} << 52U) - 1)) + Bits::all(root_half)).template bit_cast<double>();
  const Real ratio = (mantissa - Real::all(1)) / (mantissa + Real::all(1));
  return exponent * Real::all(std::numbers::ln2) + ratio * polynomial(ratio * ratio, series);
}

/// x is first held to the range whose results are normal numbers.
template <int Lanes, int Bytes>
[[gnu::always_inline]] inline Doubles<Lanes, Bytes> exp(const Doubles<Lanes, Bytes>& x) {
  using Real = Doubles<Lanes, Bytes>;
  using Bits = Pack<std::uint64_t, Lanes, Bytes>;
  constexpr double rounder = 0x1.8p52;  // Adding it leaves the nearest integer in the lowest bits.
  // NOLINTNEXTLINE(modernize-use-std-numbers): log 2 in two parts, the first short enough to multiply exactly
  constexpr double ln2_head = 0x1.62e42fee00000p-1;
  constexpr double ln2_tail = 0x1.a39ef35793c76p-33;
  constexpr std::array series{
      1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
      1.0 / 120,       1.0 / 24,       1.0 / 6,       1.0 / 2,      1.0,         1.0};

  const Real held = min(max(x, Real::all(-708)), Real::all(709));
  const Real rounded = held * Real::all(std::numbers::log2e) + Real::all(rounder);
  const Real doublings = rounded - Real::all(rounder);
  const Real rest = held - doublings * Real::all(ln2_head) - doublings * Real::all(ln2_tail);
  const Bits scale = (rounded.template bit_cast<std::uint64_t>() + Bits::all(1023)) << Bits::all(52);
  return polynomial(rest, series) * scale.template bit_cast<double>();
}

}  // namespace tmap::inline v0::simd
