#pragma once

#include <cstddef>
#include <string>

#include <tmap/core/error.hpp>
#include <tmap/io/limits.hpp>

namespace tmap::inline v0::detail {

/// Throws if data grows more in unpacking than real data does.
inline void check_unpacking(const std::string& name, std::size_t packed, std::size_t unpacked) {
  if (unpacked <= limits::freely_unpacked_bytes || unpacked / limits::unpacking_ratio <= packed) return;
  throw FileError(message(name, ": the data unpacks to more than the limit of ", limits::unpacking_ratio,
                          " times its size; if it is sound, unpack it first"));
}

/// C libraries take bytes as unsigned.
inline const unsigned char* as_unsigned(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);  // NOLINT(*-reinterpret-cast): bytes may alias
}

}  // namespace tmap::inline v0::detail
