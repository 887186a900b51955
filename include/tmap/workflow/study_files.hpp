#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tmap/io/table_file.hpp>

namespace tmap::inline v0 {

/// A table, distances or a saved network must be given. An empty path is a file that is not.
struct StudyFiles {
  std::filesystem::path table{};
  /// With none, what a BIOM table says of its samples.
  std::vector<std::filesystem::path> metadata{};
  std::filesystem::path distances{};
  std::filesystem::path lens{};
  std::filesystem::path tree{};
  /// Left out, lineages come from the table's file, or else are the features' names.
  std::filesystem::path taxonomy{};
  /// A saved network, or the folder of results that holds one.
  std::filesystem::path network{};
  std::optional<SamplesIn> samples_in{};
  /// Of `lens`, as `LensFile::select` takes them.
  std::vector<Index> lens_axes{};
  /// With no `lens_axes`, an ordination gives its first so many, or all that it has.
  Index ordination_axes = 2;
  /// Only the samples are used that have, in each of these metadata columns, one of its levels here.
  std::map<std::string, Names> where{};
};

}  // namespace tmap::inline v0
