#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <ostream>
#include <string>

#include <tmap/workflow/run_result.hpp>
#include <tmap/workflow/settings.hpp>

/// The few lines that a run ends with.
namespace cli {

using tmap::detail::counted;

inline void print_what_was_read(std::ostream& out, const tmap::RunResult& result) {
  const tmap::Study& study = result.study;
  out << "Read " << counted(std::ssize(study.samples), "sample");
  if (study.table) out << " x " << counted(study.table->feature_count(), "feature");
  if (study.metadata) out << " and " << counted(std::ssize(study.metadata->columns), "metadata column");
  out << ".\n";
  if (study.shallow_samples > 0) {
    out << "Kept " << counted(study.shallow_samples, "sample")
        << " with under a tenth of the median depth; --min-depth leaves such samples out.\n";
  }
}

inline void print_network(std::ostream& out, const tmap::Network& network) {
  const tmap::Parameters& parameters = tmap::origin(network).parameters;
  out << "Network: " << counted(tmap::node_count(network), "node") << ", "
      << counted(static_cast<tmap::Index>(num_edges(network)), "edge") << ", "
      << counted(tmap::component_count(network), "component") << "; "
      << tmap::sample_count(network) - std::ssize(tmap::samples_left_out(network)) << " samples covered ("
      << std::lround(100 * tmap::coverage(network)) << "%); resolution "
      << std::get<tmap::Index>(parameters.at("resolution")) << ", eps " << std::setprecision(4)
      << std::get<double>(parameters.at("eps")) << ".\n";
}

inline void print_left_out(std::ostream& out, const tmap::RunResult& result) {
  std::map<std::string, tmap::Names> by_kind;
  for (const tmap::Omission& omission : result.left_out()) by_kind[omission.kind].push_back(omission.name);
  if (!by_kind.empty()) out << "Left out (run.json says why):\n";
  for (const auto& [kind, names] : by_kind)
    out << "  " << kind << ": " << tmap::detail::quote_some(names, 3) << '\n';
}

inline void print_leaders(std::ostream& out, const tmap::Summary& summary, tmap::Source source) {
  constexpr tmap::Index most = 5;
  tmap::Summary rows = summary;
  std::erase_if(rows, [&](const tmap::SummaryRow& row) { return row.source != source; });
  const tmap::Index scored = std::ssize(rows);
  if (scored == 0) return;
  std::erase_if(rows, [](const tmap::SummaryRow& row) { return row.enriched_nodes == 0; });

  const bool is_table = source == tmap::Source::table;
  out << '\n'
      << rows.size() << " of " << counted(scored, is_table ? "feature" : "metadata variable")
      << (rows.size() == 1 ? " is" : " are") << " enriched somewhere"
      << (is_table ? " (features built the network, so they describe it)" : "")
      << (rows.empty() ? ".\n" : ":\n");
  if (!rows.empty()) out << "    score  nodes  samples  name\n";
  rows.resize(std::min(most, std::ssize(rows)));
  for (const tmap::SummaryRow& row : rows) {
    out << std::fixed << std::setprecision(1) << std::setw(9) << row.enriched_score << std::setw(7)
        << row.enriched_nodes << std::setw(9) << row.enriched_samples << "  " << row.name << '\n';
  }
}

inline void print_closing_lines(std::ostream& out, const tmap::RunResult& result,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, result);
  print_network(out, result.analysis.network);
  print_left_out(out, result);
  print_leaders(out, result.analysis.enriched, tmap::Source::metadata);
  print_leaders(out, result.analysis.enriched, tmap::Source::table);
  if (result.variables && settings.safe.alpha * static_cast<double>(settings.safe.permutations + 1) < 1) {
    out << "\nWith so few permutations no p-value can reach alpha; raise --permutations.\n";
  }
  out << "\nResults are in " << settings.out.string()
      << (result.variables ? "; start with summary.tsv.\n" : ".\n");
}

}  // namespace cli
