#pragma once

#include <algorithm>
#include <cmath>
#include <ostream>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/data/metadata.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/data/table.hpp>
#include <tmap/data/taxonomy.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/io/tsv_writer.hpp>
#include <tmap/network/network.hpp>
#include <tmap/space/space.hpp>

/// Writers of tab-separated UTF-8 tables with one header row.
namespace tmap::inline v0 {

namespace detail {

inline void add_axis_names(TsvWriter& tsv, const Lens& lens) {
  for (const std::string& name : lens.axis_names()) tsv.add(name);
}

inline void add_association(TsvWriter& tsv, const Association& found) {
  tsv.add(Rounded(found.p), Rounded(found.q), Rounded(found.effect),
          std::isnan(found.p) ? "" : name(found.pattern), found.null);
}

}  // namespace detail

/// `sample`, then a column per feature.
inline void write_table(std::ostream& out, const Table& table) {
  detail::TsvWriter tsv(out);
  tsv.add("sample");
  for (const std::string& feature : table.features()) tsv.add(feature);
  tsv.row();
  Eigen::VectorXd values;
  for (Index sample = 0; sample < table.sample_count(); ++sample) {
    values.setZero(table.feature_count());
    table.for_each_cell(sample, [&](Index feature, double value) { values[feature] = value; });
    tsv.add(table.samples()[sample]);
    for (const double value : values) tsv.add(value);
    tsv.row();
  }
}

/// A square matrix with ids along both sides and an empty corner, as scikit-bio and QIIME read it. Rows are
/// measured a strip at a time, so memory is proportional to the samples.
inline void write_distances(std::ostream& out, const AnySpace& space, const Execution& execution = {}) {
  const Names names = space.samples();
  detail::TsvWriter header(out);
  header.add("");
  for (const std::string& name : names) header.add(name);
  header.row();

  constexpr Index strip = 32;
  const std::vector<Index> all = detail::first_indices(space.size());
  std::vector<std::ostringstream> texts(4 * Index{thread_count(execution)});
  for (Index done = 0; done < space.size() && out; done += strip * std::ssize(texts)) {
    execution.report("distances", static_cast<double>(done) / static_cast<double>(space.size()));
    parallel_for(execution, "", std::ssize(texts), [&](Index task) {
      const Index first = std::min(space.size(), done + task * strip);
      const RowMatrix rows =
          distances(space, Ids(all).subspan(first, std::min(strip, space.size() - first)), all);
      detail::TsvWriter tsv(texts[task]);
      for (Index r = 0; r < rows.rows(); ++r) {
        tsv.add(names[first + r]);
        for (const double value : rows.row(r)) tsv.add(value);
        tsv.row();
      }
    });
    for (std::ostringstream& text : texts) out << std::exchange(text, {}).str();
  }
}

/// `sample-id`, then the columns as they are.
inline void write_metadata(std::ostream& out, const Metadata& metadata) {
  detail::TsvWriter tsv(out);
  tsv.add("sample-id");
  for (const Metadata::Column& column : metadata.columns) tsv.add(column.name);
  tsv.row();
  for (Index sample = 0; sample < std::ssize(metadata.samples); ++sample) {
    tsv.add(metadata.samples[sample]);
    for (const Metadata::Column& column : metadata.columns) tsv.add(column.cells.at(sample));
    tsv.row();
  }
}

/// `name`, `effect`, `description`.
inline void write_truth(std::ostream& out, std::span<const PlantedEffect> truth) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "effect", "description");
  for (const PlantedEffect& planted : truth) tsv.row(planted.column, planted.effect, planted.description);
}

/// `sample`, then a column per axis.
inline void write_lens(std::ostream& out, const Network& network) {
  const Lens& lens = origin(network).lens;
  detail::TsvWriter tsv(out);
  tsv.add("sample");
  detail::add_axis_names(tsv, lens);
  tsv.row();
  for (Index sample = 0; sample < lens.rows(); ++sample) {
    tsv.add(origin(network).samples[sample]);
    for (const double coordinate : lens.row(sample)) tsv.add(coordinate);
    tsv.row();
  }
}

/// `node`, `sample`.
inline void write_members(std::ostream& out, const Network& network) {
  detail::TsvWriter tsv(out);
  tsv.row("node", "sample");
  for (Index node = 0; node < node_count(network); ++node)
    for (const Index sample : network[node].members) tsv.row(node, origin(network).samples[sample]);
}

/// `node`, `size`, `cell`, then its position on each axis.
inline void write_nodes(std::ostream& out, const Network& network) {
  detail::TsvWriter tsv(out);
  tsv.add("node", "size", "cell");
  detail::add_axis_names(tsv, origin(network).lens);
  tsv.row();
  for (Index node = 0; node < node_count(network); ++node) {
    tsv.add(node, network[node].members.size(), network[node].cell);
    for (const double coordinate : network[node].position) tsv.add(coordinate);
    tsv.row();
  }
}

/// `source`, `target`, `shared`.
inline void write_edges(std::ostream& out, const Network& network) {
  detail::TsvWriter tsv(out);
  tsv.row("source", "target", "shared");
  for (const auto& edge : boost::make_iterator_range(edges(network)))
    tsv.row(source(edge, network), target(edge, network), network[edge].shared);
}

/// `node`, then a column per variable: one of the matrices of an `Enrichment`.
template <VariableUnit Unit>
void write_by_node(std::ostream& out, const Eigen::MatrixXd& matrix, const VariablesOf<Unit>& variables) {
  detail::require(matrix.cols() == variables.size(), "the number of columns", matrix.cols(),
                  "one for each variable");
  detail::TsvWriter tsv(out);
  tsv.add("node");
  for (Index variable = 0; variable < variables.size(); ++variable) tsv.add(variables.name(variable));
  tsv.row();
  // Spelling a number is slow, and adjusting gives a variable the same score at most of its nodes.
  std::vector<detail::Rounded> above(matrix.cols(), detail::Rounded(0));
  for (Index node = 0; node < matrix.rows(); ++node) {
    tsv.add(node);
    for (Index variable = 0; variable < matrix.cols(); ++variable) {
      if (matrix(node, variable) != above[variable].value())
        above[variable] = detail::Rounded(matrix(node, variable));
      tsv.add(above[variable]);
    }
    tsv.row();
  }
}

/// A row for each metadata column as a whole.
inline void write_associations(std::ostream& out, std::span<const ColumnAssociation> columns) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "number of variables", "number of observed samples", "association p", "association q",
          "effect size", "pattern", "null");
  for (const ColumnAssociation& column : columns) {
    tsv.add(column.name, column.variables, column.observed_samples);
    detail::add_association(tsv, column);
    tsv.row();
  }
}

/// Under the column names of the original tmap, so that scripts written for it keep working. With a taxonomy,
/// a last column has each feature's `lineage`.
inline void write_summary(std::ostream& out, const Summary& summary, const Taxonomy& taxonomy = {}) {
  using detail::Rounded;
  detail::TsvWriter tsv(out);
  const bool has_lineages = !taxonomy.features.empty();
  tsv.add("name", "source", "SAFE total score", "number of enriched nodes", "number of enriched samples",
          "SAFE enriched score", "enriched abundance ratio", "enriched SAFE score ratio",
          "number of observed samples", "association p", "association q", "effect size", "pattern", "null");
  if (has_lineages) tsv.add("lineage");
  tsv.row();
  Names names;
  for (const SummaryRow& row : summary) names.push_back(row.source == Source::table ? row.name : "");
  const std::vector<Index> features = detail::find_each(names, taxonomy.features);
  for (Index i = 0; const SummaryRow& row : summary) {
    tsv.add(row.name, name(row.source), Rounded(row.total_score), row.enriched_nodes, row.enriched_samples,
            Rounded(row.enriched_score), Rounded(row.abundance_ratio), Rounded(row.score_ratio),
            row.observed_samples);
    detail::add_association(tsv, row.association);
    if (const Index feature = features[i++]; has_lineages)
      tsv.add(feature == detail::absent ? "" : taxonomy.lineages.at(feature));
    tsv.row();
  }
}

}  // namespace tmap::inline v0
