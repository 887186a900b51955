#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/analysis.hpp>
#include <tmap/io/graphml_writer.hpp>
#include <tmap/io/tsv_writer.hpp>
#include <tmap/stats/classic/column_test.hpp>
#include <tmap/stats/false_discovery.hpp>

/// Writers of what <tmap/analysis.hpp> finds. docs/analyses.md describes the columns.
namespace tmap::inline v0 {

namespace detail {

/// Empty for `unassigned`.
inline std::string_view name_or_none(const Variables& variables, Index variable) {
  return variable == unassigned ? std::string_view() : variables.name(variable);
}

/// Counted from 1, or `missing`.
inline double ordinal(Index position) {
  return position == unassigned ? missing : static_cast<double>(position + 1);
}

inline std::string_view yes_or_no(bool answer) { return answer ? "yes" : "no"; }

/// Calls `visit(subnetwork, number)`, numbering each variable's from 1.
template <class Visitor>
void for_each_numbered(std::span<const EnrichedSubnetwork> subnetworks, Visitor visit) {
  Index number = 0;
  for (Index previous = unassigned; const EnrichedSubnetwork& part : subnetworks) {
    number = std::exchange(previous, part.variable) == part.variable ? number + 1 : 1;
    visit(part, number);
  }
}

/// The first `most` markers of one source.
inline std::vector<Marker> leading_markers(const EnrichedSubnetwork& part, const Variables& variables,
                                           Source source, Index most) {
  std::vector<Marker> markers;
  for (const Marker& marker : part.markers)
    if (variables.source(marker.variable) == source && std::ssize(markers) < most) markers.push_back(marker);
  return markers;
}

}  // namespace detail

inline void write_subnetworks(std::ostream& out, std::span<const EnrichedSubnetwork> subnetworks,
                              const Variables& variables) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "source", "subnetwork", "score", "number of nodes", "number of samples", "marking features",
          "marking factors", "nodes");
  detail::for_each_numbered(subnetworks, [&](const EnrichedSubnetwork& part, Index number) {
    tsv.add(variables.name(part.variable), name(variables.source(part.variable)), number,
            detail::Rounded(part.score), part.nodes.size(), part.samples.size());
    for (const Source source : {Source::table, Source::metadata}) {
      std::string names;
      for (const Marker& marker : detail::leading_markers(part, variables, source, 3))
        names.append(names.empty() ? "" : ", ").append(variables.name(marker.variable));
      tsv.add(names);
    }
    std::string nodes;
    for (const Index node : part.nodes) nodes.append(nodes.empty() ? "" : ", ").append(std::to_string(node));
    tsv.row(nodes);
  });
}

inline void write_subnetwork_samples(std::ostream& out, std::span<const EnrichedSubnetwork> subnetworks,
                                     const Variables& variables, const Network& network) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "subnetwork", "sample");
  detail::for_each_numbered(subnetworks, [&](const EnrichedSubnetwork& part, Index number) {
    for (const Index sample : part.samples)
      tsv.row(variables.name(part.variable), number, origin(network).samples[sample]);
  });
}

/// Up to `most` of each source for each subnetwork.
inline void write_markers(std::ostream& out, std::span<const EnrichedSubnetwork> subnetworks,
                          const Variables& variables, Index most = 25) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "subnetwork", "marker", "source", "shared nodes", "weight", "specificity");
  detail::for_each_numbered(subnetworks, [&](const EnrichedSubnetwork& part, Index number) {
    for (const Source source : {Source::table, Source::metadata}) {
      for (const Marker& marker : detail::leading_markers(part, variables, source, most)) {
        tsv.row(variables.name(part.variable), number, variables.name(marker.variable), name(source),
                marker.nodes, detail::Rounded(marker.weight), detail::Rounded(marker.specificity));
      }
    }
  });
}

inline void write_ordination(std::ostream& out, const ScoreOrdination& ordination,
                             const Variables& variables) {
  detail::TsvWriter tsv(out);
  tsv.add("name");
  for (const std::string& axis : ordination.positions.axis_names()) tsv.add(axis);
  tsv.row("source");
  for (Index row = 0; const Index variable : ordination.variables) {
    tsv.add(variables.name(variable));
    for (const double coordinate : ordination.positions.row(row++)) tsv.add(coordinate);
    tsv.row(name(variables.source(variable)));
  }
}

inline void write_coenrichment(std::ostream& out, const CoenrichmentNetwork& graph) {
  detail::TsvWriter tsv(out);
  tsv.row("source", "target", "weight", "shared nodes");
  for (const auto& edge : boost::make_iterator_range(edges(graph)))
    tsv.row(graph[source(edge, graph)].name, graph[target(edge, graph)].name,
            detail::Rounded(graph[edge].weight), graph[edge].shared);
}

/// Nodes have `name`, `label` (the same, for Gephi), `kind` (their source), `enriched nodes` and `enriched
/// score`. Edges have `weight` and `shared nodes`.
inline void write_graphml(std::ostream& out, const CoenrichmentNetwork& graph) {
  using Type = detail::GraphmlWriter::Type;
  detail::GraphmlWriter graphml(out);
  for (const char* text : {"name", "label", "kind"}) graphml.declare("node", text, Type::text);
  graphml.declare("node", "enriched nodes", Type::integer);
  graphml.declare("node", "enriched score", Type::real);
  graphml.declare("edge", "weight", Type::real);
  graphml.declare("edge", "shared nodes", Type::integer);
  for (const auto vertex : boost::make_iterator_range(vertices(graph))) {
    const CoenrichedVariable& variable = graph[vertex];
    graphml.start_node(static_cast<Index>(vertex));
    for (const std::string_view text :
         {std::string_view(variable.name), std::string_view(variable.name), name(variable.source)})
      graphml.add(text);
    graphml.add(variable.enriched_nodes);
    graphml.add(variable.enriched_score);
  }
  for (const auto& edge : boost::make_iterator_range(edges(graph))) {
    graphml.start_edge(static_cast<Index>(source(edge, graph)), static_cast<Index>(target(edge, graph)));
    graphml.add(graph[edge].weight);
    graphml.add(graph[edge].shared);
  }
  graphml.finish();
}

inline void write_domains(std::ostream& out, const Domains& found, const Variables& variables) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "source", "domain");
  for (Index domain = 0; domain < std::ssize(found.variables); ++domain)
    for (const Index variable : found.variables[domain])
      tsv.row(variables.name(variable), name(variables.source(variable)), domain + 1);
}

inline void write_enterotypes(std::ostream& out, const Strata& strata, const Enterotypes& types,
                              const Variables& variables) {
  detail::TsvWriter tsv(out);
  tsv.add("stratum");
  for (Index type = 0; const std::string& driver : types.drivers)
    tsv.add(detail::message(++type, ": ", driver));
  tsv.row();
  for (const StratumByEnterotype& row : compare(strata, types)) {
    tsv.add(row.variable == unassigned ? "(none)" : variables.name(row.variable));
    for (const Index count : row.samples) tsv.add(count);
    tsv.row();
  }
}

inline void write_stability(std::ostream& out, std::span<const VariableStability> found,
                            const Variables& variables) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "source", "is enriched", "stability", "region similarity");
  for (Index variable = 0; const VariableStability& entry : found) {
    tsv.row(variables.name(variable), name(variables.source(variable)),
            detail::yes_or_no(!entry.samples.empty()), detail::Rounded(entry.significant),
            detail::Rounded(entry.similarity));
    ++variable;
  }
}

inline void write_sample_stability(std::ostream& out, std::span<const VariableStability> found,
                                   const Variables& variables, const Network& network) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "sample", "stability");
  for (Index variable = 0; variable < std::ssize(found); ++variable) {
    for (Index k = 0; const Index sample : found[variable].samples)
      tsv.row(variables.name(variable), origin(network).samples[sample],
              detail::Rounded(found[variable].inside[k++]));
  }
}

inline void write_tuning(std::ostream& out, const Tuning& tuning) {
  using detail::Rounded;
  detail::TsvWriter tsv(out);
  tsv.row("resolution", "overlap", "eps_percentile", "eps", "min_samples", "nodes", "edges", "coverage",
          "sparseness", "components", "loops", "fidelity", "merit", "recommended");
  for (Index row = 0; const Trial& trial : tuning.trials) {
    const NetworkShape& found = trial.shape;
    tsv.row(trial.resolution, trial.overlap, trial.eps.percentile().value_or(Percentile{missing}).rank,
            trial.eps.distance().value_or(missing), trial.min_samples, found.nodes, found.edges,
            Rounded(found.coverage), Rounded(found.sparseness), found.components, found.loops,
            Rounded(trial.fidelity), Rounded(trial.merit()), detail::yes_or_no(row++ == tuning.recommended));
  }
}

inline void write_axes(std::ostream& out, std::span<const AxisMerit> axes) {
  using detail::Rounded;
  detail::TsvWriter tsv(out);
  tsv.row("axis", "explained_variance", "enriched_score", "merit", "cumulative_share", "selected");
  for (const AxisMerit& axis : axes)
    tsv.row(axis.axis + 1, Rounded(axis.explained_variance), Rounded(axis.enriched_score),
            Rounded(axis.merit), Rounded(axis.cumulative_share), detail::yes_or_no(axis.is_selected));
}

/// The three hold the same columns, in the same order. A q is adjusted over the columns that have a p.
inline void write_tests(std::ostream& out, std::span<const ColumnTest> envfit,
                        std::span<const ColumnTest> permanova, std::span<const ColumnTest> anosim) {
  using detail::Rounded;
  detail::require(envfit.size() == permanova.size() && envfit.size() == anosim.size(),
                  "the number of columns tested", envfit.size(), "the same for each test");
  const auto adjusted = [](std::span<const ColumnTest> tests) {
    Eigen::VectorXd p(tests.size());
    std::ranges::transform(tests, p.begin(), &ColumnTest::p);
    std::vector<Index> tested = detail::first_indices(p.size());
    std::erase_if(tested, [&](Index i) { return std::isnan(p[i]); });
    p(tested) = benjamini_hochberg(p(tested));
    return p;
  };
  const std::array q{adjusted(envfit), adjusted(permanova), adjusted(anosim)};
  detail::TsvWriter tsv(out);
  tsv.row("name", "envfit_r2", "envfit_p", "permanova_r2", "permanova_f", "permanova_p", "anosim_r",
          "anosim_p", "envfit_q", "permanova_q", "anosim_q", "samples", "null");
  for (Index i = 0; i < std::ssize(envfit); ++i) {
    tsv.row(envfit[i].name, envfit[i].statistic, Rounded(envfit[i].p), permanova[i].statistic,
            permanova[i].pseudo_f, Rounded(permanova[i].p), anosim[i].statistic, Rounded(anosim[i].p),
            Rounded(q[0][i]), Rounded(q[1][i]), Rounded(q[2][i]), envfit[i].samples, envfit[i].null);
  }
}

inline void write_ranking_steps(std::ostream& out, std::span<const RankingStep> steps) {
  detail::TsvWriter tsv(out);
  tsv.row("name", "rank", "other rank", "tau", "p");
  for (Index rank = 0; const RankingStep& step : steps)
    tsv.row(step.name, ++rank, step.other_rank, detail::Rounded(step.tau), detail::Rounded(step.p));
}

}  // namespace tmap::inline v0
