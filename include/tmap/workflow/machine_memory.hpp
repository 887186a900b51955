#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// The machine's bytes, or fewer if a container or a batch job is held to fewer. Unlimited where it is
/// unknown, as on Windows.
inline Index machine_memory() {
  Index bytes = std::numeric_limits<Index>::max();
#ifdef _SC_PHYS_PAGES
  if (const Index pages = sysconf(_SC_PHYS_PAGES); pages > 0) bytes = pages * sysconf(_SC_PAGESIZE);
#endif
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // Linux's control groups, in their second version and their first. Each group above this one limits it
    // too.
    const bool is_unified = line.starts_with("0::/");
    if (!is_unified && line.find(":memory:/") == std::string::npos) continue;
    std::filesystem::path group = is_unified ? "/sys/fs" : "/sys/fs/cgroup";
    for (const auto& part :
         std::filesystem::path((is_unified ? "cgroup" : "memory") + line.substr(line.find('/')))) {
      group /= part;
      std::ifstream file(group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (Index limit = 0; file >> limit) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

}  // namespace tmap::inline v0::detail
