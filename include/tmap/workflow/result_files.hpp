#pragma once

#include <functional>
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

struct ResultFile {
  std::string name;
  std::function<void(std::ostream&, const RunResult&)> write;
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

inline void write_node_strata(std::ostream& out, const RunResult& result, const Variables& variables) {
  const Findings& found = result.findings;
  TsvWriter tsv(out);
  tsv.row("node", "variable", "score", "metadata variable", "metadata score", "domain");
  for (Index node = 0; node < found.shape.nodes; ++node) {
    tsv.add(node);
    for (const Index variable : {found.strata.of_node[node], found.metadata_strata.of_node[node]})
      tsv.add(name_or_none(variables, variable),
              Rounded(variable == unassigned ? missing
                                             : result.analysis.enrichment.enriched.score(node, variable)));
    tsv.row(ordinal(found.domains.of_node[node]));
  }
}

inline void write_sample_strata(std::ostream& out, const RunResult& result, const Variables& variables) {
  const Findings& found = result.findings;
  TsvWriter tsv(out);
  tsv.add("sample", "variable", "metadata variable");
  if (found.enterotypes) tsv.add("enterotype");
  tsv.row();
  for (Index sample = 0; sample < std::ssize(result.study.samples); ++sample) {
    tsv.add(result.study.samples[sample], name_or_none(variables, found.strata.of_sample[sample]),
            name_or_none(variables, found.metadata_strata.of_sample[sample]));
    if (found.enterotypes) tsv.add(ordinal(found.enterotypes->of_sample[sample]));
    tsv.row();
  }
}

inline void add_findings_files(std::vector<ResultFile>& files, const FindingsSettings& wanted) {
  const auto add = [&](const char* name, void (*write)(std::ostream&, const RunResult&, const Variables&)) {
    files.push_back({name, [write](std::ostream& out, const RunResult& result) {
                       write(out, result, result.variables.value());
                     }});
  };
  add("subnetwork_samples.tsv", [](auto& out, auto& run, auto& variables) {
    write_subnetwork_samples(out, run.findings.subnetworks, variables, run.analysis.network);
  });
  add("subnetworks.tsv", [](auto& out, auto& run, auto& variables) {
    write_subnetworks(out, run.findings.subnetworks, variables);
  });
  add("subnetwork_markers.tsv",
      [](auto& out, auto& run, auto& variables) { write_markers(out, run.findings.subnetworks, variables); });
  add("strata.tsv", write_node_strata);
  add("sample_strata.tsv", write_sample_strata);
  add("ordination.tsv", [](auto& out, auto& run, auto& variables) {
    write_ordination(out, run.findings.ordination, variables);
  });
  add("coenrichment.tsv",
      [](auto& out, auto& run, auto& /*variables*/) { write_coenrichment(out, run.findings.coenrichment); });
  add("coenrichment.graphml",
      [](auto& out, auto& run, auto& /*variables*/) { write_graphml(out, run.findings.coenrichment); });
  add("domains.tsv",
      [](auto& out, auto& run, auto& variables) { write_domains(out, run.findings.domains, variables); });
  if (wanted.enterotypes > 0)
    add("enterotypes.tsv", [](auto& out, auto& run, auto& variables) {
      write_enterotypes(out, run.findings.strata, run.findings.enterotypes.value(), variables);
    });
  if (wanted.stability.repeats == 0) return;
  add("stability.tsv", [](auto& out, auto& run, auto& /*variables*/) {
    write_stability(out, run.findings.stability, run.findings.retested.value());
  });
  add("sample_stability.tsv", [](auto& out, auto& run, auto& /*variables*/) {
    write_sample_stability(out, run.findings.stability, run.findings.retested.value(), run.analysis.network);
  });
}

inline std::vector<ResultFile> result_files(Job job, const RunSettings& settings,
                                            const Execution& execution) {
  const auto of_network = [](void (*write)(std::ostream&, const Network&)) {
    return [write](std::ostream& out, const RunResult& result) { write(out, result.analysis.network); };
  };
  const auto by_node = [](Direction direction, Eigen::MatrixXd Significance::* matrix) {
    return [=](std::ostream& out, const RunResult& result) {
      write_by_node(out, result.analysis.enrichment[direction].*matrix, result.variables.value());
    };
  };
  const auto ranked = [](Direction direction) {
    return [direction](std::ostream& out, const RunResult& result) {
      write_summary(out, result.ranking(direction), result.study.taxonomy);
    };
  };
  const auto graphml = [](std::ostream& out, const RunResult& result) {
    write_graphml(out, result.analysis.network, node_attributes(result));
  };

  const auto report = [&](std::ostream& out, const RunResult& result) {
    write_run_report(out, settings, result, execution);
  };

  // The slowest come first, so that threads end together.
  std::vector<ResultFile> files{{"report.html", report},
                                {"network.graphml", graphml},
                                {"network.json", of_network(save_network)},
                                {"lens.tsv", of_network(write_lens)},
                                {"members.tsv", of_network(write_members)},
                                {"nodes.tsv", of_network(write_nodes)},
                                {"edges.tsv", of_network(write_edges)}};
  if (job == Job::network) return files;
  files.push_back({"scores.tsv", by_node(Direction::enriched, &Significance::score)});
  files.push_back({"scores_declined.tsv", by_node(Direction::declined, &Significance::score)});
  files.push_back({"summary.tsv", ranked(Direction::enriched)});
  files.push_back({"summary_declined.tsv", ranked(Direction::declined)});
  files.push_back({"associations.tsv", [](std::ostream& out, const RunResult& result) {
                     write_associations(out, result.analysis.enrichment.columns);
                   }});
  add_findings_files(files, settings.findings);
  if (!settings.write_p_values) return files;
  files.push_back({"p_enriched.tsv", by_node(Direction::enriched, &Significance::p)});
  files.push_back({"p_declined.tsv", by_node(Direction::declined, &Significance::p)});
  return files;
}

}  // namespace tmap::inline v0::detail
