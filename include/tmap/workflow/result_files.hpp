#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <tmap/formats/saved_network.hpp>
#include <tmap/io/graphml.hpp>
#include <tmap/io/write.hpp>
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
  for (const Source source : {Source::metadata, Source::table}) {
    for (Index taken = 0; const SummaryRow& row : result.analysis.enriched) {
      if (row.source != source || taken++ >= most) continue;
      attributes.add("mean " + row.name, node_means(network, result.variables->values(row.variable)));
      attributes.add("SAFE " + row.name, result.analysis.enrichment.enriched.score.col(row.variable));
    }
  }
  return attributes;
}

inline std::vector<ResultFile> result_files(Job job, const RunSettings& settings) {
  const auto of_network = [](void (*write)(std::ostream&, const Network&)) {
    return [write](std::ostream& out, const RunResult& result) { write(out, result.analysis.network); };
  };
  const auto by_node = [](Direction direction, Eigen::MatrixXd Significance::* matrix) {
    return [=](std::ostream& out, const RunResult& result) {
      write_by_node(out, result.analysis.enrichment[direction].*matrix, result.variables.value());
    };
  };
  const auto ranked = [](Summary Analysis::* summary) {
    return [summary](std::ostream& out, const RunResult& result) {
      write_summary(out, result.analysis.*summary, result.study.taxonomy);
    };
  };
  const auto graphml = [](std::ostream& out, const RunResult& result) {
    write_graphml(out, result.analysis.network, node_attributes(result));
  };

  std::vector<ResultFile> files{
      {"network.graphml", graphml},           {"network.json", of_network(save_network)},
      {"lens.tsv", of_network(write_lens)},   {"members.tsv", of_network(write_members)},
      {"nodes.tsv", of_network(write_nodes)}, {"edges.tsv", of_network(write_edges)}};
  if (job == Job::network) return files;
  files.push_back({"scores.tsv", by_node(Direction::enriched, &Significance::score)});
  files.push_back({"scores_declined.tsv", by_node(Direction::declined, &Significance::score)});
  files.push_back({"summary.tsv", ranked(&Analysis::enriched)});
  files.push_back({"summary_declined.tsv", ranked(&Analysis::declined)});
  if (!settings.write_p_values) return files;
  files.push_back({"p_enriched.tsv", by_node(Direction::enriched, &Significance::p)});
  files.push_back({"p_declined.tsv", by_node(Direction::declined, &Significance::p)});
  return files;
}

}  // namespace tmap::inline v0::detail
