#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <tmap/formats/saved_network.hpp>
#include <tmap/io/graphml.hpp>
#include <tmap/io/write.hpp>
#include <tmap/io/write_analyses.hpp>
#include <tmap/workflow/run_report.hpp>
#include <tmap/workflow/run_result.hpp>
#include <tmap/workflow/settings.hpp>

/// The files that a run writes, but for its record.
namespace tmap::inline v0::detail {

/// What the files are written from. It lasts for one call.
struct FinishedRun {
  // NOLINTBEGIN(*-avoid-const-or-ref-data-members): it stands for arguments
  const RunResult& result;
  const RunSettings& settings;
  const Execution& execution;
  // NOLINTEND(*-avoid-const-or-ref-data-members)

  [[nodiscard]] const Network& network() const { return result.analysis.network; }
  [[nodiscard]] const Enrichment& enrichment() const { return result.analysis.enrichment; }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only the files of a scored run ask
  [[nodiscard]] const Variables& variables() const { return result.variables.value(); }
  [[nodiscard]] const Findings& found() const { return result.findings; }
};

struct ResultFile {
  const char* name;
  void (*write)(std::ostream&, const FinishedRun&);
};

/// What to colour nodes by: the mean and the SAFE score of the leading variables of each source.
inline NodeVariables node_attributes(const RunResult& result) {
  constexpr Index most = 25;
  const Network& network = result.analysis.network;
  NodeVariables attributes(node_count(network));
  if (!result.variables) return attributes;
  for (const Index variable : leading_variables(result.analysis.enriched, most)) {
    const std::string& name = result.variables->name(variable);
    attributes.add("mean " + name, node_means(network, result.variables->values(variable)));
    attributes.add("SAFE " + name, result.analysis.enrichment.enriched.score.col(variable));
  }
  return attributes;
}

inline void write_node_strata(std::ostream& out, const FinishedRun& run) {
  const Findings& found = run.found();
  TsvWriter tsv(out);
  tsv.row("node", "variable", "score", "metadata variable", "metadata score", "domain");
  for (Index node = 0; node < found.shape.nodes; ++node) {
    tsv.add(node);
    for (const Index variable : {found.strata.of_node[node], found.metadata_strata.of_node[node]})
      tsv.add(name_or_none(run.variables(), variable),
              Rounded(variable == unassigned ? missing : run.enrichment().enriched.score(node, variable)));
    tsv.row(ordinal(found.domains.of_node[node]));
  }
}

inline void write_sample_strata(std::ostream& out, const FinishedRun& run) {
  const Findings& found = run.found();
  const Names& samples = run.result.study.samples;
  TsvWriter tsv(out);
  tsv.add("sample", "variable", "metadata variable");
  if (found.enterotypes) tsv.add("enterotype");
  tsv.row();
  for (Index sample = 0; sample < std::ssize(samples); ++sample) {
    tsv.add(samples[sample], name_or_none(run.variables(), found.strata.of_sample[sample]),
            name_or_none(run.variables(), found.metadata_strata.of_sample[sample]));
    if (found.enterotypes) tsv.add(ordinal(found.enterotypes->of_sample[sample]));
    tsv.row();
  }
}

/// The slowest come first, so that threads end together.
inline std::vector<ResultFile> network_files() {
  return {{"report.html",
           [](auto& out, auto& run) { write_run_report(out, run.settings, run.result, run.execution); }},
          {"network.graphml",
           [](auto& out, auto& run) { write_graphml(out, run.network(), node_attributes(run.result)); }},
          {"network.json", [](auto& out, auto& run) { save_network(out, run.network()); }},
          {"lens.tsv", [](auto& out, auto& run) { write_lens(out, run.network()); }},
          {"members.tsv", [](auto& out, auto& run) { write_members(out, run.network()); }},
          {"nodes.tsv", [](auto& out, auto& run) { write_nodes(out, run.network()); }},
          {"edges.tsv", [](auto& out, auto& run) { write_edges(out, run.network()); }}};
}

inline std::vector<ResultFile> result_files(Job job, const RunSettings& settings) {
  std::vector<ResultFile> files = network_files();
  if (job == Job::network) return files;
  const auto add = [&](const char* name, decltype(ResultFile::write) write) {
    files.push_back({name, write});
  };
  add("scores.tsv",
      [](auto& out, auto& run) { write_by_node(out, run.enrichment().enriched.score, run.variables()); });
  add("scores_declined.tsv",
      [](auto& out, auto& run) { write_by_node(out, run.enrichment().declined.score, run.variables()); });
  add("summary.tsv", [](auto& out, auto& run) {
    write_summary(out, run.result.ranking(Direction::enriched), run.result.study.taxonomy);
  });
  add("summary_declined.tsv", [](auto& out, auto& run) {
    write_summary(out, run.result.ranking(Direction::declined), run.result.study.taxonomy);
  });
  add("associations.tsv", [](auto& out, auto& run) { write_associations(out, run.enrichment().columns); });
  add("subnetwork_samples.tsv", [](auto& out, auto& run) {
    write_subnetwork_samples(out, run.found().subnetworks, run.variables(), run.network());
  });
  add("subnetworks.tsv",
      [](auto& out, auto& run) { write_subnetworks(out, run.found().subnetworks, run.variables()); });
  add("subnetwork_markers.tsv",
      [](auto& out, auto& run) { write_markers(out, run.found().subnetworks, run.variables()); });
  add("strata.tsv", write_node_strata);
  add("sample_strata.tsv", write_sample_strata);
  add("ordination.tsv",
      [](auto& out, auto& run) { write_ordination(out, run.found().ordination, run.variables()); });
  add("coenrichment.tsv", [](auto& out, auto& run) { write_coenrichment(out, run.found().coenrichment); });
  add("coenrichment.graphml", [](auto& out, auto& run) { write_graphml(out, run.found().coenrichment); });
  add("domains.tsv", [](auto& out, auto& run) { write_domains(out, run.found().domains, run.variables()); });
  if (settings.findings.enterotypes > 0) {
    add("enterotypes.tsv", [](auto& out, auto& run) {
      write_enterotypes(out, run.found().strata, run.found().enterotypes.value(), run.variables());
    });
  }
  if (settings.findings.stability.repeats > 0) {
    add("stability.tsv", [](auto& out, auto& run) {
      write_stability(out, run.found().stability, run.found().retested.value());
    });
    add("sample_stability.tsv", [](auto& out, auto& run) {
      write_sample_stability(out, run.found().stability, run.found().retested.value(), run.network());
    });
  }
  if (settings.write_p_values) {
    add("p_enriched.tsv",
        [](auto& out, auto& run) { write_by_node(out, run.enrichment().enriched.p, run.variables()); });
    add("p_declined.tsv",
        [](auto& out, auto& run) { write_by_node(out, run.enrichment().declined.p, run.variables()); });
  }
  return files;
}

}  // namespace tmap::inline v0::detail
