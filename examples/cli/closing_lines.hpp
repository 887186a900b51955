#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <iomanip>
#include <iterator>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tmap/workflow/design_note.hpp>
#include <tmap/workflow/plot.hpp>
#include <tmap/workflow/run.hpp>
#include <tmap/workflow/side_jobs.hpp>

/// The few lines that each command ends with.
namespace cli {

using tmap::detail::counted;

inline void print_what_was_read(std::ostream& out, const tmap::Study& study) {
  // Beside a saved network, a sample that the table lacks is still used.
  const tmap::Index dropped =
      study.network ? 0 : std::ranges::count(study.left_out, "sample", &tmap::Omission::kind);
  out << "Read " << counted(std::ssize(study.samples) + dropped, "sample");
  if (study.tables) out << " x " << counted(study.tables->counts.feature_count(), "feature");
  if (study.metadata) out << " and " << counted(std::ssize(study.metadata->columns), "metadata column");
  if (dropped > 0) out << "; " << study.samples.size() << " samples are used";
  out << ".\n";
  if (study.orientation.is_assumed) {
    out << "Took the table's rows, such as " << tmap::detail::quote(study.samples[0])
        << ", for the samples; if they are not, add --samples-in columns.\n";
  }
  if (study.tables && study.tables->shallow_samples > 0) {
    out << "Kept " << counted(study.tables->shallow_samples, "sample")
        << " with under a tenth of the median depth; --min-depth leaves such samples out.\n";
  }
}

inline void print_network(std::ostream& out, const tmap::Network& network) {
  out << "Network: " << counted(tmap::node_count(network), "node") << ", "
      << counted(static_cast<tmap::Index>(num_edges(network)), "edge") << ", "
      << counted(tmap::component_count(network), "component") << "; "
      << tmap::sample_count(network) - std::ssize(tmap::samples_left_out(network)) << " samples covered ("
      << std::lround(100 * tmap::coverage(network)) << "%)" << std::setprecision(4);
  const tmap::Parameters& parameters = tmap::origin(network).parameters;
  for (const std::string name : {"resolution", "ball_radius", "eps"})
    if (parameters.contains(name))
      std::visit([&](const auto& value) { out << "; " << name << ' ' << value; }, parameters.at(name));
  if (parameters.contains("eps") && parameters.contains("min_samples") &&
      parameters.at("min_samples") != tmap::Parameters::mapped_type(tmap::Index{3}))
    std::visit([&](const auto& value) { out << "; min samples " << value; }, parameters.at("min_samples"));
  out << ".\n";
  if (parameters.contains("landmarks") || parameters.contains("eps_samples"))
    out << "With so many samples, the lens or eps is a close approximation; --exact-up-to sets the limit.\n";
}

inline void print_left_out(std::ostream& out, const std::vector<tmap::Omission>& left_out,
                           std::string_view heading) {
  std::map<std::string, tmap::Names> by_kind;
  for (const tmap::Omission& omission : left_out) by_kind[omission.kind].push_back(omission.name);
  if (!by_kind.empty()) out << heading << ":\n";
  for (const auto& [kind, names] : by_kind)
    out << "  " << kind << ": " << tmap::detail::quote_some(names, 3) << '\n';
}

/// A long id, such as a sequence, is cut short, and a feature's lowest named rank follows it.
inline std::string label(const tmap::SummaryRow& row, const tmap::Taxonomy& taxonomy) {
  const auto feature = std::ranges::find(taxonomy.features, row.name);
  if (row.source != tmap::Source::table || feature == taxonomy.features.end()) return row.name;
  const std::string taxon = tmap::detail::lowest_name(taxonomy.lineages[feature - taxonomy.features.begin()]);
  const bool is_sequence = row.name.size() > 32 && row.name.find_first_not_of("ACGTN") == std::string::npos;
  return (is_sequence ? row.name.substr(0, 29) + "..." : row.name) + (taxon.empty() ? "" : "  " + taxon);
}

inline void print_leaders(std::ostream& out, const tmap::RunResult& result, tmap::Source source) {
  constexpr tmap::Index most = 5;
  const bool is_table = source == tmap::Source::table;
  tmap::Summary rows = is_table ? result.ranking() : result.analysis.enriched;
  std::erase_if(rows, [&](const tmap::SummaryRow& row) { return row.source != source; });
  const auto is_subject = [&](const tmap::SummaryRow& row) {
    return result.variables->design.has_subjects_in(result.variables->column(row.variable));
  };
  const bool skips_subjects = !is_table && std::erase_if(rows, is_subject) > 0;
  const tmap::Index scored = std::ssize(rows);
  if (scored == 0) return;
  std::erase_if(rows, [](const tmap::SummaryRow& row) { return row.enriched_nodes == 0; });

  out << '\n'
      << rows.size() << " of " << counted(scored, is_table ? "feature" : "metadata variable")
      << (rows.size() == 1 ? " is" : " are") << " enriched somewhere"
      << (is_table ? " (features built the network, so they describe it)" : "")
      << (skips_subjects ? " (not counting the subjects themselves)" : "") << (rows.empty() ? ".\n" : ":\n");
  if (!rows.empty()) out << "    score  nodes  samples  name\n";
  rows.resize(std::min(most, std::ssize(rows)));
  for (const tmap::SummaryRow& row : rows) {
    out << std::fixed << std::setprecision(1) << std::setw(9) << row.enriched_score << std::setw(7)
        << row.enriched_nodes << std::setw(9) << row.enriched_samples << "  "
        << label(row, result.study.taxonomy) << '\n';
  }
}

inline void print_associations(std::ostream& out, const tmap::Enrichment& enrichment,
                               const tmap::Design& design) {
  constexpr std::size_t most = 5;
  if (enrichment.columns.empty()) return;
  std::vector<tmap::ColumnAssociation> found = enrichment.columns;
  std::erase_if(found, [&](const auto& column) { return column.q > enrichment.alpha; });
  out << '\n'
      << found.size() << " of " << counted(std::ssize(enrichment.columns), "metadata column")
      << (found.size() == 1 ? " is" : " are") << " associated with the microbiome, against a shuffle of "
      << design.description() << (found.empty() ? ".\n" : ":\n        q  effect  pattern  name\n");
  found.resize(std::min(most, found.size()));
  for (const tmap::ColumnAssociation& column : found)
    out << std::fixed << std::setprecision(4) << std::setw(9) << column.q << std::setprecision(3)
        << std::setw(8) << column.effect << std::setw(9) << name(column.pattern) << "  " << column.name
        << '\n';
}

inline void print_findings(std::ostream& out, const tmap::Findings& found, const tmap::Variables& variables) {
  const std::vector<tmap::StratumSize> strata = tmap::stratum_sizes(found.strata);
  out << '\n';
  if (!found.ordination.variables.empty()) {
    out << "Found " << strata.size() << (strata.size() == 1 ? " stratum, " : " strata, ")
        << counted(std::ssize(found.subnetworks), "enriched subnetwork") << " and "
        << counted(static_cast<tmap::Index>(num_edges(found.coenrichment)), "co-enriched pair") << ".\n";
  }
  if (!strata.empty())
    out << "The largest stratum has " << counted(strata[0].nodes, "node") << ": "
        << variables.name(strata[0].variable) << '\n';
  if (!found.stability.empty()) {
    const auto enriched =
        std::ranges::count_if(found.stability, [](const auto& entry) { return !entry.samples.empty(); });
    const auto stable = std::ranges::count_if(found.stability, [](const auto& entry) {
      return !entry.samples.empty() && entry.significant >= 0.8;
    });
    out << stable << " of the " << enriched
        << " enriched variables that were tested again stay so in 80% of the repeats.\n";
  }
  for (const std::string& note : found.notes) out << note << '\n';
}

inline void print_closing_lines(std::ostream& out, const tmap::RunResult& result,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, result.study);
  print_network(out, result.analysis.network);
  if (const auto& fidelity = result.findings.fidelity)
    out << std::setprecision(3) << "Fidelity: " << fidelity->network << ", against " << fidelity->lens
        << " for the lens alone.\n";
  print_left_out(out, result.left_out(), "Left out (run.json says why)");
  if (result.variables) print_associations(out, result.analysis.enrichment, result.variables->design);
  print_leaders(out, result, tmap::Source::metadata);
  print_leaders(out, result, tmap::Source::table);
  if (result.variables) print_findings(out, result.findings, *result.variables);
  // After the adjustment, a region is significant only if it has this many nodes at the smallest p-value.
  const auto nodes = static_cast<double>(num_vertices(result.analysis.network));
  const double smallest_region =
      nodes / (settings.safe.alpha * static_cast<double>(settings.safe.permutations + 1));
  if (result.variables && smallest_region > std::min(nodes, 20.0) &&
      settings.safe.correction != tmap::Correction::none) {
    out << "\nWith " << settings.safe.permutations << " permutations, a region of fewer than "
        << std::lround(std::ceil(smallest_region))
        << " nodes cannot be significant; raise --permutations to find smaller ones.\n";
  }
  out << "\nResults are in " << settings.out.string()
      << (result.variables ? "; start with summary.tsv.\n" : ".\n");
  if (const std::filesystem::path report = settings.out / "report.html"; exists(report))
    out << "To explore them, open " << report.string() << " in a browser.\n";
}

inline void print_closing_lines(std::ostream& out, const tmap::Study& study,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, study);
  print_left_out(out, study.left_out, "Left out");
  out << "Wrote their " << settings.metric.for_lens << " distances to " << settings.out.string() << ".\n";
}

inline void print_closing_lines(std::ostream& out, const tmap::ClassicTests& found,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, found.study);
  std::vector<tmap::Omission> left_out = found.study.left_out;
  std::ranges::copy_if(found.variables.left_out, std::back_inserter(left_out),
                       [](const tmap::Omission& omission) { return omission.kind != "level"; });
  print_left_out(out, left_out, "Left out");
  const auto significant = [](const std::vector<tmap::ColumnTest>& tests) {
    return std::ranges::count_if(tests, [](const tmap::ColumnTest& test) { return test.p <= 0.05; });
  };
  out << "Tested " << counted(std::ssize(found.envfit), "column") << " against a shuffle of "
      << found.variables.design.description() << ".\nWith p <= 0.05: " << significant(found.envfit)
      << " by envfit, " << significant(found.permanova) << " by PERMANOVA and " << significant(found.anosim)
      << " by ANOSIM.\n";
  if (!found.variables.design.confounders.empty())
    out << "The p-values are adjusted; R2, F and R are of each column alone.\n";
  if (const auto note = tmap::detail::design_note(found.variables)) out << *note << '\n';
  out << "All are in " << (settings.out / "tests.tsv").string() << ".\n";
}

inline void print_closing_lines(std::ostream& out, const tmap::Tuning& tuning,
                                const tmap::RunSettings& settings) {
  const tmap::Trial& best = tuning.trials[tuning.recommended];
  out << "Of " << counted(std::ssize(tuning.trials), "setting") << ", the best is\n  --resolution "
      << best.resolution << " --overlap " << best.overlap;
  if (const auto percentile = best.eps.percentile()) {
    out << " --eps-percentile " << percentile->rank;
  } else {
    out << " --eps " << tmap::detail::message(best.eps.distance().value_or(0));
  }
  out << " --min-samples " << best.min_samples << "\nwith " << counted(best.shape.nodes, "node") << ", "
      << counted(best.shape.components, "component") << " and " << std::lround(100 * best.shape.coverage)
      << "% of the samples covered";
  if (!std::isnan(best.fidelity)) out << std::setprecision(2) << ", at a fidelity of " << best.fidelity;
  out << ".\nAll are in " << (settings.out / "tuning.tsv").string() << ".\n";
}

inline void print_closing_lines(std::ostream& out, const std::vector<tmap::AxisMerit>& axes,
                                const tmap::RunSettings& settings) {
  std::string selected;
  for (const tmap::AxisMerit& axis : axes)
    if (axis.is_selected) selected += tmap::detail::message(selected.empty() ? "" : ",", axis.axis + 1);
  if (selected.empty()) {
    out << "No target is enriched along any one axis, so none is selected.\n";
  } else {
    out << "The selected axes are\n  --axes " << selected
        << "\nThe targets chose this lens, so their p-values on it will be too small.\n";
  }
  out << "All are in " << (settings.out / "axes.tsv").string() << ".\n";
}

inline void print_closing_lines(std::ostream& out, const tmap::RankingComparison& found, tmap::Index top,
                                const tmap::RunSettings& settings) {
  const tmap::RankingStep& whole = found.steps.back();
  out << std::setprecision(3) << "The first two rankings have " << counted(std::ssize(found.steps), "name")
      << " in common";
  if (!std::isnan(whole.tau)) out << "; Kendall's tau is " << whole.tau << " (p = " << whole.p << ')';
  out << ".\nEvery top " << top << " has " << counted(std::ssize(found.top.names), "name")
      << " in common (p = " << found.top.p << ')' << (found.top.names.empty() ? "" : ": ")
      << tmap::detail::quote_some(found.top.names, 10) << ".\nEach step is in "
      << (settings.out / "rankings.tsv").string() << ".\n";
}

inline void print_closing_lines(std::ostream& out, const tmap::Plot& plot,
                                const tmap::PlotSettings& settings) {
  if (!plot.unused_labels.empty())
    out << settings.labels.string()
        << " names what the run did not score: " << tmap::detail::quote_some(plot.unused_labels, 3) << ".\n";
  out << "Wrote the " << name(plot.kind) << " figure to " << settings.out.string() << ".\n";
}

}  // namespace cli
