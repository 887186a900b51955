#pragma once

#include <tmap/cluster/clusterer.hpp>
#include <tmap/core/parameters.hpp>

namespace tmap::inline v0 {

/// Makes each cell one node, so the network shows the cover alone.
struct OneCluster {
  template <Space S>
  Labels operator()(const S& /*space*/, Ids cell) const {
    return Labels(cell.size());
  }

  [[nodiscard]] static Parameters parameters() { return {{"clusterer", "one"}}; }
};

}  // namespace tmap::inline v0
