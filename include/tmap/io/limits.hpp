#pragma once

#include <cstddef>

#include <tmap/core/types.hpp>

/// The most that a reader takes. Each is far above real files, and keeps a damaged one from using up time and
/// memory.
namespace tmap::inline v0::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Of one line of text.
inline constexpr std::size_t line_bytes = 256 * mebibyte;
inline constexpr Index lines = 50'000'000;
inline constexpr Index columns = 5'000'000;
/// Samples, or features.
inline constexpr Index ids = 20'000'000;
inline constexpr Index metadata_cells = 250'000'000;
/// Of a file that is held whole while it is read: HDF5, a zip archive or a saved network.
inline constexpr std::size_t held_bytes = 4095 * mebibyte;
inline constexpr std::size_t tree_bytes = 512 * mebibyte;
inline constexpr Index tree_nodes = 10'000'000;
inline constexpr std::size_t xml_value_bytes = 8 * mebibyte;
/// Of brackets in JSON, and elements in XML.
inline constexpr Index nesting = 64;
/// Archives within archives.
inline constexpr Index wrappers = 3;
/// Packed data may grow to `freely_unpacked_bytes`, and beyond that to `unpacking_ratio` times its size.
inline constexpr std::size_t freely_unpacked_bytes = 64 * mebibyte;
inline constexpr std::size_t unpacking_ratio = 950;

}  // namespace tmap::inline v0::limits
