#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tmap/data/metadata.hpp>
#include <tmap/data/table.hpp>
#include <tmap/data/taxonomy.hpp>

namespace tmap::inline v0 {

enum class SamplesIn { rows, columns };

struct TableOptions {
  /// For a format that leaves it open. Left out, it follows from `known_samples`, the header and the look of
  /// the names; failing those, samples are in rows.
  std::optional<SamplesIn> samples_in{};
  /// Ids that are known to be samples, such as those of the metadata.
  Names known_samples{};
  /// The rank to take from a file that stacks them all, as MetaPhlAn's does. Left out, the lowest down to
  /// species.
  std::optional<Rank> rank{};
};

struct Orientation {
  SamplesIn samples_in = SamplesIn::rows;
  /// Nothing said which way round the table lies.
  bool is_assumed = false;
};

/// A table, and all else that its file held.
struct TableFile {
  Table table;
  std::string format;
  Orientation orientation{};
  std::optional<Taxonomy> taxonomy{};
  std::optional<Metadata> metadata{};
  /// Other sheets, labels and ranks.
  std::vector<Omission> left_out{};
};

}  // namespace tmap::inline v0
