#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/percentile.hpp>
#include <tmap/formats/load.hpp>
#include <tmap/formats/saved_network.hpp>
#include <tmap/formats/sheet_kind.hpp>

namespace tmap::inline v0 {

namespace detail {

inline Kind find_kind(Payload& payload) {
  if (payload.kind) return *payload.kind;
  Input& input = payload.input;
  if (payload.encoding == Encoding::hdf5) return Kind::table;
  if (payload.encoding == Encoding::json) {
    const auto mentions = [&](std::string_view word) {
      return input.peek(4096).find(word) != std::string_view::npos;
    };
    return mentions(network_format) || mentions("\"directed\"") ? Kind::network : Kind::table;
  }
  if (is_ordination(input)) return Kind::ordination;
  if (is_phylip(input)) return Kind::distances;
  return is_newick(input) ? Kind::tree : find_sheet_kind(input);
}

inline Names first_few(const Names& names) {
  return {names.begin(), names.begin() + std::min<Index>(5, std::ssize(names))};
}

inline Json describe(const Metadata& metadata) {
  Names names;
  for (const Metadata::Column& column : metadata.columns) names.push_back(column.name);
  return {{"samples", metadata.samples.size()},
          {"columns", names.size()},
          {"first_samples", first_few(metadata.samples)},
          {"column_names", names}};
}

inline Json describe(const TableFile& file) {
  const Table& table = file.table;
  const std::vector<double> sums = depths(table);
  Index filled = 0;
  for (Index i = 0; i < table.sample_count(); ++i)
    filled += std::ranges::count_if(table.cells(i).values, [](double value) { return value != 0; });
  Json facts{{"format", file.format},
             {"samples", table.sample_count()},
             {"features", table.feature_count()},
             {"total", std::accumulate(sums.begin(), sums.end(), 0.0)},
             {"filled_cells", filled},
             {"samples_in", file.orientation.samples_in == SamplesIn::rows ? "rows" : "columns"},
             {"orientation_is_assumed", file.orientation.is_assumed},
             {"has_taxonomy", file.taxonomy.has_value()},
             {"first_samples", first_few(table.samples())},
             {"first_features", first_few(table.features())}};
  if (!sums.empty())
    facts["depths"] = {{"least", std::ranges::min(sums)},
                       {"median", Percentile{50}.of(sums)},
                       {"most", std::ranges::max(sums)}};
  if (file.metadata) facts["column_names"] = describe(*file.metadata)["column_names"];
  if (!file.left_out.empty()) facts["left_out"] = json_of(file.left_out);
  return facts;
}

inline Json describe(const Taxonomy& taxonomy) {
  return {{"features", taxonomy.features.size()},
          {"first_features", first_few(taxonomy.features)},
          {"first_lineages", first_few(taxonomy.lineages)}};
}

inline Json describe(const DistanceMatrix& distances) {
  return {{"samples", distances.size()},
          {"total", distances.matrix().sum() / 2},
          {"first_samples", first_few(distances.samples())}};
}

inline Json describe(const LensFile& file) {
  return {{"samples", file.samples.size()},
          {"axes", file.lens.cols()},
          {"total", file.eigenvalues.sum()},
          {"first_samples", first_few(file.samples)}};
}

inline Json describe(const Tree& tree) {
  double length = 0;
  Index root_children = 0;
  for (Index node = 0; !tree.is_root(node); ++node) {
    length += tree.length(node);
    root_children += tree.is_root(tree.parent(node)) ? 1 : 0;
  }
  const std::vector<Index> tips = tree.tips();
  Names names;
  for (const Index tip : std::span(tips).first(std::min<std::size_t>(5, tips.size())))
    names.push_back(tree.name(tip));
  return {{"format", "Newick"},
          {"tips", tips.size()},
          {"total", length},
          {"root_children", root_children},
          {"first_tips", names}};
}

inline Json describe(const Network& network) {
  return {{"format", network_format},
          {"samples", sample_count(network)},
          {"nodes", node_count(network)},
          {"edges", num_edges(network)},
          {"parameters", json_of(origin(network).parameters)}};
}

inline Json describe(Payload& payload, Kind kind, const TableOptions& options, const Execution& execution) {
  switch (kind) {
    case Kind::table:
      return describe(load_table_file(payload, options, execution));
    case Kind::metadata:
      return describe(load_metadata(payload));
    case Kind::taxonomy:
      return describe(load_taxonomy(payload));
    case Kind::distances:
      return describe(load_distances(payload, execution));
    case Kind::ordination:
      return describe(load_lens(payload, execution));
    case Kind::tree:
      return describe(load_tree(payload));
    case Kind::network:
      break;
  }
  return describe(load_network(payload));
}

}  // namespace detail

/// Reads a file as `kind`, or as what it looks like, and says what was understood; docs/command.md lists the
/// keys.
inline nlohmann::ordered_json inspect(Input input, std::optional<Kind> kind = {},
                                      const TableOptions& options = {}, const Execution& execution = {}) {
  detail::Payload payload(std::move(input));
  if (!kind) kind = detail::find_kind(payload);
  detail::Json facts{{"file", payload.input.name()}, {"kind", name(*kind)}, {"format", "delimited text"}};
  if (payload.encoding != detail::Encoding::text) facts["format"] = "BIOM";
  if (kind == Kind::distances && detail::is_phylip(payload.input)) facts["format"] = "PHYLIP";
  if (detail::is_ordination(payload.input)) facts["format"] = "scikit-bio ordination";
  if (!payload.wrappers.empty()) facts["inside"] = payload.wrappers;
  facts.update(detail::describe(payload, *kind, options, execution));
  if (!payload.left_out.empty() && kind != Kind::table) facts["left_out"] = detail::json_of(payload.left_out);
  return facts;
}

}  // namespace tmap::inline v0
