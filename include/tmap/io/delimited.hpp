#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tmap/data/distance_matrix.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/io/metadata_sheet.hpp>
#include <tmap/io/mothur_shared.hpp>
#include <tmap/io/ordination.hpp>
#include <tmap/io/orientation.hpp>
#include <tmap/io/phylip.hpp>
#include <tmap/io/stacked_ranks.hpp>

/// Readers of delimited text, which link nothing. Each takes a path or an `Input`, keeps ids as text, and
/// throws `FileError` with the line and the cure. <tmap/formats/load.hpp> has the same for binary and packed
/// files.
namespace tmap::inline v0 {

namespace detail {

inline TableFile read_plain_table(Sheet& sheet, const TableOptions& options, const Execution& execution) {
  NumberSheet numbers = read_number_sheet(sheet, execution);
  const Orientation orientation =
      options.samples_in ? Orientation{*options.samples_in}
                         : find_orientation(numbers, options.known_samples, sheet.records().input());
  if (orientation.samples_in == SamplesIn::rows) return {numbers.table, "delimited text", orientation};
  TableFile file{transpose(numbers.table), "delimited text", orientation};
  if (numbers.lineages) file.taxonomy = Taxonomy{file.table.features(), *std::move(numbers.lineages)};
  return file;
}

/// `table` has the same ids along both sides, in any order.
inline DistanceMatrix square_distances(const Table& table) {
  if (table.sample_count() != table.feature_count()) {
    throw InvalidArgument(
        message("a distance matrix is square, but this has ", counted(table.sample_count(), "row"), " and ",
                counted(table.feature_count(), "column"), "; get the file again if it was cut off"));
  }
  const std::vector<Index> places = find_each(table.features(), table.samples());
  if (const auto lacking = std::ranges::find(places, absent); lacking != places.end()) {
    throw InvalidArgument(message("the column ", quote(table.features()[lacking - places.begin()]),
                                  " has no row; a distance matrix has the same ids along both sides"));
  }
  RowMatrix matrix = RowMatrix::Zero(table.sample_count(), table.sample_count());
  for (Index row = 0; row < matrix.rows(); ++row)
    table.for_each_cell(row, [&](Index column, double value) { matrix(row, places[column]) = value; });
  return DistanceMatrix(std::move(matrix), table.samples());
}

}  // namespace detail

/// CSV or TSV either way round, QIIME's classic table, USEARCH's, mothur's .shared or MetaPhlAn's. Memory
/// follows the cells that are not zero.
inline TableFile read_table_file(Input input, const TableOptions& options = {},
                                 const Execution& execution = {}) {
  detail::Sheet sheet(input);
  const bool is_shared = detail::is_shared_header(sheet.whole_row());
  TableFile file = is_shared ? detail::SharedReader(sheet, std::exchange(input.part, {})).read(execution)
                             : detail::read_plain_table(sheet, options, execution);
  detail::blaming(input.name(), [&] { detail::take_one_rank(file, options.rank); });
  return file;
}

/// The table in a text file, with a row per sample whichever way round the file has it.
inline Table read_table(Input input, const TableOptions& options = {}, const Execution& execution = {}) {
  return read_table_file(std::move(input), options, execution).table;
}

/// Ids are in the first column. QIIME's comments and directives are understood, and mothur's design files.
inline Metadata read_metadata(Input input) {
  detail::Sheet sheet(input);
  return detail::read_metadata_sheet(sheet);
}

/// A row for each feature, with a column called "Taxon" or "taxonomy", or a column for each rank. Without a
/// header, as from QIIME 1, lineages are in the second column.
inline Taxonomy read_taxonomy(Input input) {
  detail::Sheet sheet(input);
  if (sheet.lacks_header()) {
    Names names(sheet.columns().size());
    names[0] = "taxonomy";
    sheet.name_columns(names);
  }
  const detail::LineageColumns columns(sheet.columns());
  if (!columns.are_present())
    sheet.fail(
        "no column is called 'Taxon' or 'taxonomy', or after a rank; give the lineages' column such a name");
  Taxonomy taxonomy;
  while (sheet.next_row()) {
    if (sheet.id().starts_with("#q2:")) continue;
    taxonomy.features.emplace_back(sheet.id());
    taxonomy.lineages.push_back(columns.lineage(sheet));
  }
  return taxonomy;
}

/// A square matrix with ids along both sides, in any order; or PHYLIP's square or lower triangle.
inline DistanceMatrix read_distances(Input input, const Execution& execution = {}) {
  if (detail::is_phylip(input)) return detail::PhylipReader(input).read(execution);
  detail::Sheet sheet(input);
  return detail::blaming(input.name(), [&] {
    return detail::square_distances(detail::read_number_sheet(sheet, execution).table);
  });
}

/// The ordination results of scikit-bio and QIIME, or a row for each sample with a column for each axis.
inline LensFile read_lens(Input input, const Execution& execution = {}) {
  if (detail::is_ordination(input)) return detail::OrdinationReader(input).read();
  detail::Sheet sheet(input);
  const Table table = detail::read_number_sheet(sheet, execution).table;
  LensFile file{table.samples(), table.to_dense()};
  file.lens.axes = table.features();
  return file;
}

}  // namespace tmap::inline v0
