#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <tmap/core/types.hpp>

/// Colours that people with any common colour blindness can tell apart.
namespace tmap::inline v0::detail::drawing {

inline constexpr const char* missing_colour = "#cccccc";
inline constexpr const char* other_colour = "#707070";
inline constexpr const char* ink_colour = "#222222";

/// Okabe and Ito's seven, then three of Tol's.
inline constexpr std::array class_colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                          "#d55e00", "#f0e442", "#332288", "#882255", "#999933"};

/// Evenly spaced colours whose lightness runs one way, so that they keep their order in grey.
using Ramp = std::array<unsigned, 9>;

inline constexpr Ramp viridis{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                              0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
inline constexpr Ramp warm_ramp{0xFBF3E2, 0xFDDCA4, 0xFDB877, 0xF98E5C, 0xEC6256,
                                0xCD4068, 0xA02E75, 0x701F76, 0x42125F};
inline constexpr Ramp cool_ramp{0xF1F7EC, 0xCFEBCD, 0x9FD9BE, 0x66C2BD, 0x3AA5BF,
                                0x2683B6, 0x255EA3, 0x263B88, 0x171F5A};

/// The colour at `share` of the way along, from 0 to 1.
inline std::string colour_at(const Ramp& ramp, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  constexpr std::string_view digits = "0123456789abcdef";
  std::string colour = "#";
  for (const unsigned shift : {16U, 8U, 0U}) {
    const long level =
        std::lround(std::lerp((ramp.at(below) >> shift) & 0xFFU, (ramp.at(below + 1) >> shift) & 0xFFU,
                              place - static_cast<double>(below)));
    colour += {digits[level / 16], digits[level % 16]};
  }
  return colour;
}

/// Classes beyond the palette share one colour.
inline std::string class_colour(Index rank) {
  return rank < std::ssize(class_colours) ? class_colours.at(rank) : other_colour;
}

}  // namespace tmap::inline v0::detail::drawing
