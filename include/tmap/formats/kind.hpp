#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace tmap::inline v0 {

/// What a file holds, whatever its format.
enum class Kind { table, metadata, taxonomy, distances, ordination, tree, network };

inline constexpr std::array<std::string_view, 7> kind_names{"table",      "metadata", "taxonomy", "distances",
                                                            "ordination", "tree",     "network"};

constexpr std::string_view name(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

}  // namespace tmap::inline v0
