#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

namespace tmap::inline v0::detail {

/// What a value of 1 at each unit adds to the scores. A footprint is a few patches, each of which covers one
/// row of scores. Units that lie in the same nodes share a footprint.
struct Footprints {
  struct Range {
    std::int32_t start;
    std::int32_t end;
  };

  std::vector<Range> of_unit;      ///< Its patches.
  std::vector<std::int32_t> rows;  ///< For each patch.
  simd::Buffer<float> weights;     ///< `scores_per_row` for each patch.
  Index row_count;
  double mean_patches = 0;  ///< Over units.
  Index most_patches = 0;

  explicit Footprints(const ScoreModel& model) : row_count(block_count(model.score_count(), scores_per_row)) {
    const DistinctLists kinds(invert(model.members(), model.unit_count()));
    const IndexLists scores_of_node = invert(model.neighbourhoods(), model.node_count());
    std::vector<double> added(row_count * scores_per_row);
    std::vector<char> is_touched(row_count);
    std::vector<Range> ranges;
    for (const auto& nodes : kinds.lists) {
      const auto start = static_cast<std::int32_t>(rows.size());
      for (const Index node : nodes) {
        for (const Index score : scores_of_node[node]) {
          added[score] += model.weight(node);
          const auto row = static_cast<std::int32_t>(score / scores_per_row);
          if (std::exchange(is_touched[row], 1) == 0) rows.push_back(row);
        }
      }
      ranges.push_back({start, static_cast<std::int32_t>(rows.size())});
      for (const Index row : std::span(rows).subspan(start)) {
        is_touched[row] = 0;
        for (double& weight : std::span(added).subspan(row * scores_per_row, scores_per_row))
          weights.push_back(static_cast<float>(std::exchange(weight, 0)));
      }
    }
    for (const Index kind : kinds.places) {
      const Index patches = of_unit.emplace_back(ranges[kind]).end - ranges[kind].start;
      mean_patches += static_cast<double>(patches) / static_cast<double>(model.unit_count());
      most_patches = std::max(most_patches, patches);
    }
  }
};

}  // namespace tmap::inline v0::detail
