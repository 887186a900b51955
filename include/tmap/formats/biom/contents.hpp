#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/io/layout.hpp>
#include <tmap/io/table_file.hpp>

namespace tmap::inline v0::detail {

/// What both versions of BIOM hold.
struct BiomContents {
  Names samples;
  Names features;
  /// Sample `i` has the cells from `starts[i]` up to `starts[i + 1]`, in any order.
  std::vector<Index> starts;
  std::vector<int> cell_features;
  std::vector<double> cell_values;
  /// One for each feature, or none.
  Names lineages;
  std::vector<Metadata::Column> sample_columns;
};

inline void check_biom_shape(const BiomContents& biom) {
  for (const Names* ids : {&biom.samples, &biom.features}) {
    if (const auto blank = std::ranges::find(*ids, ""); blank != ids->end())
      throw InvalidArgument(message(ids == &biom.samples ? "sample " : "feature ", blank - ids->begin() + 1,
                                    " has no id; give it one"));
  }
  if (biom.samples.empty() && biom.cell_values.empty()) return;
  if (biom.starts.size() != biom.samples.size() + 1 || biom.starts[0] != 0 ||
      !std::ranges::is_sorted(biom.starts) || biom.starts.back() != std::ssize(biom.cell_values) ||
      biom.cell_features.size() != biom.cell_values.size())
    throw InvalidArgument("the matrix does not fit the ids; write the table again");
}

inline Table::Builder biom_cells(const BiomContents& biom, const Execution& execution) {
  Table::Builder cells;
  cells.reserve(std::ssize(biom.cell_values));
  std::vector<std::pair<int, double>> row;
  for (Index sample = 0; sample < std::ssize(biom.samples); ++sample) {
    execution.stop_if_cancelled();
    row.clear();
    for (Index k = biom.starts[sample]; k < biom.starts[sample + 1]; ++k)
      row.emplace_back(biom.cell_features[k], biom.cell_values[k]);
    if (const auto feature = &std::pair<int, double>::first; !std::ranges::is_sorted(row, {}, feature))
      std::ranges::sort(row, {}, feature);
    for (int previous = -1; const auto& [feature, value] : row) {
      if (feature < 0 || feature >= std::ssize(biom.features))
        throw InvalidArgument(message("sample ", quote(biom.samples[sample]), " has a value for feature ",
                                      feature, ", which has no id; write the table again"));
      if (feature == std::exchange(previous, feature))
        throw InvalidArgument(message("sample ", quote(biom.samples[sample]), " has two values for ",
                                      quote(biom.features[feature]), "; write the table again"));
      cells.add(feature, value);
    }
    cells.end_sample();
  }
  return cells;
}

/// Throws `InvalidArgument` if the parts do not fit together.
inline TableFile biom_table(BiomContents biom, std::string format, const Execution& execution) {
  check_biom_shape(biom);
  Table::Builder cells = biom_cells(biom, execution);
  biom.cell_values = std::vector<double>();
  biom.cell_features = std::vector<int>();
  TableFile file{Table(std::move(cells), std::move(biom.samples), std::move(biom.features)),
                 std::move(format),
                 {SamplesIn::columns}};
  if (!std::ranges::all_of(biom.lineages, &std::string::empty)) {
    biom.lineages.resize(file.table.feature_count());
    file.taxonomy = Taxonomy{file.table.features(), std::move(biom.lineages)};
  }
  if (file.table.sample_count() * std::ssize(biom.sample_columns) > limits::metadata_cells)
    throw InvalidArgument(message("the metadata has more cells than the limit of ", limits::metadata_cells));
  for (Metadata::Column& column : biom.sample_columns) column.cells.resize(file.table.sample_count());
  if (!biom.sample_columns.empty())
    file.metadata = Metadata{file.table.samples(), std::move(biom.sample_columns)};
  return file;
}

}  // namespace tmap::inline v0::detail
