#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <tmap/core/names.hpp>
#include <tmap/core/parameters.hpp>
#include <tmap/data/taxonomy.hpp>

namespace tmap::inline v0 {

/// What keeps a report small enough to mail, and quick to write and to open. The page says which it met.
struct ReportLimits {
  /// With more, it holds the nodes' means in place of the samples.
  Index samples = 50'000;
  /// The same, for the sum of the nodes' sizes.
  Index members = 1'000'000;
  /// With more, it holds the largest, at their places on the lens.
  Index nodes = 50'000;
  /// With more, it holds those that share most samples.
  Index edges = 250'000;
  /// Variables go in by rank, each source and direction in turn, until there are this many,
  Index variables = 4'000;
  /// or their values and scores take this much,
  Index variable_bytes = 10'000'000;
  /// or this many values have been read for them: for each, the samples and the nodes' members.
  Index variable_reads = 500'000'000;
  /// With more co-enriched pairs, it holds the heaviest.
  Index pairs = 50'000;
};

struct ReportOptions {
  std::string title = "Mapper network";
  /// If false, the page has no sample's id, place or value, no subject's id, and no mean of under five
  /// samples.
  bool holds_samples = true;
  /// For the layouts.
  std::uint64_t seed = 0;
  /// For the methods, beside those that the network and the enrichment record.
  Parameters parameters{};
  /// Beside the samples outside the network, and what the variables list.
  std::vector<Omission> left_out{};
  Names notes{};
  /// Gives readable names to features that are called by an id. It must outlive the call.
  const Taxonomy* taxonomy = nullptr;
  ReportLimits limits{};
};

}  // namespace tmap::inline v0
