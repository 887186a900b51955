#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/analysis/coenrichment.hpp>
#include <tmap/analysis/score_ordination.hpp>
#include <tmap/analysis/strata.hpp>
#include <tmap/analyze.hpp>
#include <tmap/report/network_data.hpp>

/// What follows from the scores, as the page's data. `places` gives each variable's place in the page, or
/// `absent`. page/data.d.ts describes each field.
namespace tmap::inline v0::detail {

inline Json tally_data(const Summary& ranking, const Enrichment& enrichment) {
  Json tally = Json::object();
  for (const Source source : {Source::metadata, Source::table}) {
    const auto is_enriched = [&](const SummaryRow& row) {
      return row.source == source && row.enriched_nodes > 0;
    };
    tally[std::string(name(source))] = {{"all", std::ranges::count(ranking, source, &SummaryRow::source)},
                                        {"found", std::ranges::count_if(ranking, is_enriched)}};
  }
  const auto is_associated = [&](const Association& column) { return column.q <= enrichment.alpha; };
  tally["columns"] = {{"all", enrichment.columns.size()},
                      {"found", std::ranges::count_if(enrichment.columns, is_associated)}};
  return tally;
}

inline Json strata_data(const Strata& strata, Ids places, const ReportExtent& extent) {
  Json sizes = Json::array();
  for (const StratumSize& size : stratum_sizes(strata))
    if (places[size.variable] != absent)
      sizes.push_back(
          {{"variable", places[size.variable]}, {"nodes", size.nodes}, {"samples", size.samples}});
  const auto leader = [&](Index node) {
    const Index variable = strata.of_node.at(node);
    return variable == unassigned ? missing : static_cast<double>(places[variable]);
  };
  return {{"sizes", std::move(sizes)}, {"ofNode", packed_each(extent.nodes, leader)}};
}

inline Json ordination_data(const ScoreOrdination& ordination, Ids places) {
  std::vector<Index> rows = first_indices(std::ssize(ordination.variables));
  std::erase_if(rows, [&](Index row) { return places[ordination.variables[row]] == absent; });
  return {{"variables", packed_each(rows, [&](Index row) { return places[ordination.variables[row]]; })},
          {"positions", points_data(ordination.positions, rows)},
          {"axes", axes_data(ordination.positions)}};
}

/// The heaviest `most` pairs whose variables are both in the page.
inline CoenrichmentNetwork pairs_in_page(const CoenrichmentNetwork& all, Ids places, Index most) {
  CoenrichmentNetwork kept;
  std::vector<Index> copies(num_vertices(all), absent);
  const auto copy_of = [&](std::size_t vertex) {
    if (copies[vertex] == absent) copies[vertex] = static_cast<Index>(add_vertex(all[vertex], kept));
    return copies[vertex];
  };
  for (const auto& pair : boost::make_iterator_range(edges(all))) {
    if (std::cmp_equal(num_edges(kept), most)) break;
    const std::size_t first = source(pair, all);
    const std::size_t second = target(pair, all);
    if (places[all[first].variable] == absent || places[all[second].variable] == absent) continue;
    const Index from = copy_of(first);
    add_edge(from, copy_of(second), all[pair], kept);
  }
  return kept;
}

inline Json coenrichment_data(const CoenrichmentNetwork& all, Ids places, const ReportOptions& options,
                              const Execution& execution) {
  const CoenrichmentNetwork graph = pairs_in_page(all, places, options.limits.pairs);
  const std::vector<CoenrichmentNetwork::edge_descriptor> pairs(edges(graph).first, edges(graph).second);
  const std::vector<Index> vertices = first_indices(static_cast<Index>(num_vertices(graph)));
  return {{"all", num_edges(all)},
          {"variables", packed_each(vertices, [&](Index vertex) { return places[graph[vertex].variable]; })},
          {"positions", points_data(force_layout(graph, {.seed = options.seed}, execution))},
          {"source", packed_each(pairs, [&](const auto& pair) { return source(pair, graph); })},
          {"target", packed_each(pairs, [&](const auto& pair) { return target(pair, graph); })},
          {"weight", packed_each(pairs, [&](const auto& pair) { return graph[pair].weight; })}};
}

}  // namespace tmap::inline v0::detail
