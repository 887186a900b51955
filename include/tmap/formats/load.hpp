#pragma once

#include <optional>
#include <string>
#include <utility>

#include <tmap/formats/biom/hdf5_reader.hpp>
#include <tmap/formats/biom/json_reader.hpp>
#include <tmap/formats/payload.hpp>
#include <tmap/io/delimited.hpp>
#include <tmap/io/newick.hpp>

/// Readers of every format. Each takes all that its namesake in <tmap/io/delimited.hpp> or
/// <tmap/io/newick.hpp> does, and also BIOM, QIIME 2 archives, Excel workbooks, gzip and zip. A file's
/// content decides, never its name. They need the `tmap::formats` target.
namespace tmap::inline v0 {

namespace detail {

inline TableFile load_table_file(Payload& payload, const TableOptions& options, const Execution& execution) {
  TableFile file = payload.read_as(Kind::table, [&](Input input) {
    if (payload.encoding == Encoding::text) return read_table_file(std::move(input), options, execution);
    TableFile biom = payload.encoding == Encoding::json ? BiomJsonReader(input, execution).read()
                                                        : read_biom_hdf5(input, execution);
    blaming(input.name(), [&] { take_one_rank(biom, options.rank); });
    return biom;
  });
  file.left_out.insert(file.left_out.end(), payload.left_out.begin(), payload.left_out.end());
  return file;
}

/// `reader`'s result, or for a BIOM table its `annotation`.
template <class Result>
Result load_annotation(Payload& payload, Kind kind, Result (*reader)(Input),
                       std::optional<Result> TableFile::* annotation) {
  if (payload.encoding == Encoding::text) return payload.read_as(kind, reader);
  const std::string file_name = payload.input.name();
  std::optional<Result> found = load_table_file(payload, {}, {}).*annotation;
  if (!found)
    throw FileError(message(file_name, ": this is a BIOM table, and holds no ", name(kind),
                            "; check which file goes where"));
  return *std::move(found);
}

/// For what only comes as text.
template <class Reader>
auto load_text(Payload& payload, Kind kind, Reader reader) {
  return payload.read_as(kind, [&](Input input) {
    if (payload.encoding == Encoding::text) return reader(std::move(input));
    input.fail("this is ", payload.encoding == Encoding::json ? "JSON" : "HDF5", ", where ", name(kind),
               " in text or a .qza is needed; check which file goes where");
  });
}

inline Metadata load_metadata(Payload& payload) {
  return load_annotation(payload, Kind::metadata, read_metadata, &TableFile::metadata);
}

inline Taxonomy load_taxonomy(Payload& payload) {
  return load_annotation(payload, Kind::taxonomy, read_taxonomy, &TableFile::taxonomy);
}

inline DistanceMatrix load_distances(Payload& payload, const Execution& execution) {
  return load_text(payload, Kind::distances,
                   [&](Input input) { return read_distances(std::move(input), execution); });
}

inline LensFile load_lens(Payload& payload, const Execution& execution) {
  return load_text(payload, Kind::ordination,
                   [&](Input input) { return read_lens(std::move(input), execution); });
}

inline Tree load_tree(Payload& payload) { return load_text(payload, Kind::tree, read_tree); }

}  // namespace detail

/// Sparse files stay sparse: memory follows the cells that are not zero.
inline TableFile load_table_file(Input input, const TableOptions& options = {},
                                 const Execution& execution = {}) {
  detail::Payload payload(std::move(input));
  return detail::load_table_file(payload, options, execution);
}

inline Table load_table(Input input, const TableOptions& options = {}, const Execution& execution = {}) {
  return load_table_file(std::move(input), options, execution).table;
}

/// From a BIOM table, what it says of its samples.
inline Metadata load_metadata(Input input) {
  detail::Payload payload(std::move(input));
  return detail::load_metadata(payload);
}

/// From a BIOM table, the lineages that it holds.
inline Taxonomy load_taxonomy(Input input) {
  detail::Payload payload(std::move(input));
  return detail::load_taxonomy(payload);
}

inline DistanceMatrix load_distances(Input input, const Execution& execution = {}) {
  detail::Payload payload(std::move(input));
  return detail::load_distances(payload, execution);
}

inline LensFile load_lens(Input input, const Execution& execution = {}) {
  detail::Payload payload(std::move(input));
  return detail::load_lens(payload, execution);
}

inline Tree load_tree(Input input) {
  detail::Payload payload(std::move(input));
  return detail::load_tree(payload);
}

}  // namespace tmap::inline v0
