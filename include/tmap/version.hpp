#pragma once

#include <string_view>

namespace tmap::inline v0 {

/// The build reads the project's version from this line.
inline constexpr std::string_view version = "0.1.0";

}  // namespace tmap::inline v0
