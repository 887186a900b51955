#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <map>
#include <ostream>
#include <ranges>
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
using tmap::detail::quote_some;

/// The most rows of a ranking that are printed.
inline constexpr int leading_rows = 5;

inline void print_what_was_read(std::ostream& out, const tmap::Study& study) {
  // Beside a saved network, a sample that the table lacks is still used.
  const tmap::Index dropped =
      study.network ? 0 : std::ranges::count(study.left_out, "sample", &tmap::Omission::kind);
  std::print(out, "Read {}", counted(std::ssize(study.samples) + dropped, "sample"));
  if (study.tables) std::print(out, " x {}", counted(study.tables->counts.feature_count(), "feature"));
  if (study.metadata)
    std::print(out, " and {}", counted(std::ssize(study.metadata->columns), "metadata column"));
  if (dropped > 0) std::print(out, "; {} samples are used", study.samples.size());
  std::println(out, ".");
  if (study.orientation.is_assumed) {
    std::println(
        out, "Took the table's rows, such as {}, for the samples; if they are not, add --samples-in columns.",
        tmap::detail::quote(study.samples[0]));
  }
  if (study.tables && study.tables->shallow_samples > 0) {
    std::println(out, "Kept {} with under a tenth of the median depth; --min-depth leaves such samples out.",
                 counted(study.tables->shallow_samples, "sample"));
  }
}

inline void print_network(std::ostream& out, const tmap::Network& network) {
  std::print(out, "Network: {}, {}, {}; {} samples covered ({}%)", counted(tmap::node_count(network), "node"),
             counted(static_cast<tmap::Index>(num_edges(network)), "edge"),
             counted(tmap::component_count(network), "component"),
             tmap::sample_count(network) - std::ssize(tmap::samples_left_out(network)),
             std::lround(100 * tmap::coverage(network)));
  const tmap::Parameters& parameters = tmap::origin(network).parameters;
  const auto print_parameter = [&](const std::string& name, std::string_view label) {
    if (!parameters.contains(name)) return;
    if (const double* real = std::get_if<double>(&parameters.at(name)))
      return std::print(out, "; {} {:.4}", label, *real);
    std::visit([&](const auto& value) { std::print(out, "; {} {}", label, value); }, parameters.at(name));
  };
  for (const char* name : {"resolution", "ball_radius", "eps"}) print_parameter(name, name);
  if (parameters.contains("eps") && parameters.contains("min_samples") &&
      parameters.at("min_samples") != tmap::Parameters::mapped_type(tmap::Index{3}))
    print_parameter("min_samples", "min samples");
  std::println(out, ".");
  if (parameters.contains("landmarks") || parameters.contains("eps_samples"))
    std::println(
        out, "With so many samples, the lens or eps is a close approximation; --exact-up-to sets the limit.");
}

inline void print_left_out(std::ostream& out, const std::vector<tmap::Omission>& left_out,
                           std::string_view heading) {
  std::map<std::string, tmap::Names> by_kind;
  for (const tmap::Omission& omission : left_out) by_kind[omission.kind].push_back(omission.name);
  if (!by_kind.empty()) std::println(out, "{}:", heading);
  for (const auto& [kind, names] : by_kind) std::println(out, "  {}: {}", kind, quote_some(names, 3));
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

  std::println(out, "\n{} of {} {} enriched somewhere{}{}{}", rows.size(),
               counted(scored, is_table ? "feature" : "metadata variable"), rows.size() == 1 ? "is" : "are",
               is_table ? " (features built the network, so they describe it)" : "",
               skips_subjects ? " (not counting the subjects themselves)" : "",
               rows.empty() ? "." : ":\n    score  nodes  samples  name");
  for (const tmap::SummaryRow& row : rows | std::views::take(leading_rows)) {
    std::println(out, "{:9.1f}{:7}{:9}  {}", row.enriched_score, row.enriched_nodes, row.enriched_samples,
                 label(row, result.study.taxonomy));
  }
}

inline void print_associations(std::ostream& out, const tmap::Enrichment& enrichment,
                               const tmap::Design& design) {
  if (enrichment.columns.empty()) return;
  std::vector<tmap::ColumnAssociation> found = enrichment.columns;
  std::erase_if(found, [&](const auto& column) { return column.q > enrichment.alpha; });
  std::println(out, "\n{} of {} {} associated with the microbiome, against a shuffle of {}{}", found.size(),
               counted(std::ssize(enrichment.columns), "metadata column"), found.size() == 1 ? "is" : "are",
               design.description(), found.empty() ? "." : ":\n        q  effect  pattern  name");
  for (const tmap::ColumnAssociation& column : found | std::views::take(leading_rows))
    std::println(out, "{:9.4f}{:8.3f}{:>9}  {}", column.q, column.effect, name(column.pattern), column.name);
}

inline void print_findings(std::ostream& out, const tmap::Findings& found, const tmap::Variables& variables) {
  const std::vector<tmap::StratumSize> strata = tmap::stratum_sizes(found.strata);
  std::println(out);
  if (!found.ordination.variables.empty()) {
    std::println(out, "Found {} {}, {} and {}.", strata.size(), strata.size() == 1 ? "stratum" : "strata",
                 counted(std::ssize(found.subnetworks), "enriched subnetwork"),
                 counted(static_cast<tmap::Index>(num_edges(found.coenrichment)), "co-enriched pair"));
  }
  if (!strata.empty()) {
    std::println(out, "The largest stratum has {}: {}", counted(strata[0].nodes, "node"),
                 variables.name(strata[0].variable));
  }
  if (!found.stability.empty()) {
    const auto enriched =
        std::ranges::count_if(found.stability, [](const auto& entry) { return !entry.samples.empty(); });
    const auto stable = std::ranges::count_if(found.stability, [](const auto& entry) {
      return !entry.samples.empty() && entry.significant >= 0.8;
    });
    std::println(out, "{} of the {} enriched variables that were tested again stay so in 80% of the repeats.",
                 stable, enriched);
  }
  for (const std::string& note : found.notes) std::println(out, "{}", note);
}

inline void print_closing_lines(std::ostream& out, const tmap::RunResult& result,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, result.study);
  print_network(out, result.analysis.network);
  if (const auto& fidelity = result.findings.fidelity)
    std::println(out, "Fidelity: {:.3}, against {:.3} for the lens alone.", fidelity->network,
                 fidelity->lens);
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
    std::println(out,
                 "\nWith {} permutations, a region of fewer than {:.0f} nodes cannot be significant; raise "
                 "--permutations to find smaller ones.",
                 settings.safe.permutations, std::ceil(smallest_region));
  }
  std::println(out, "\nResults are in {}{}.", settings.out.string(),
               result.variables ? "; start with summary.tsv" : "");
  if (const std::filesystem::path report = settings.out / "report.html"; exists(report))
    std::println(out, "To explore them, open {} in a browser.", report.string());
}

inline void print_closing_lines(std::ostream& out, const tmap::Study& study,
                                const tmap::RunSettings& settings) {
  print_what_was_read(out, study);
  print_left_out(out, study.left_out, "Left out");
  std::println(out, "Wrote their {} distances to {}.", settings.metric.for_lens, settings.out.string());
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
  std::println(out, "Tested {} against a shuffle of {}.", counted(std::ssize(found.envfit), "column"),
               found.variables.design.description());
  std::println(out, "With p <= 0.05: {} by envfit, {} by PERMANOVA and {} by ANOSIM.",
               significant(found.envfit), significant(found.permanova), significant(found.anosim));
  if (!found.variables.design.confounders.empty())
    std::println(out, "The p-values are adjusted; R2, F and R are of each column alone.");
  if (const auto note = tmap::detail::design_note(found.variables)) std::println(out, "{}", *note);
  std::println(out, "All are in {}.", (settings.out / "tests.tsv").string());
}

inline void print_closing_lines(std::ostream& out, const tmap::Tuning& tuning,
                                const tmap::RunSettings& settings) {
  const tmap::Trial& best = tuning.trials[tuning.recommended];
  const auto percentile = best.eps.percentile();
  std::println(out, "Of {}, the best is", counted(std::ssize(tuning.trials), "setting"));
  std::println(out, "  --resolution {} --overlap {} {} {} --min-samples {}", best.resolution, best.overlap,
               percentile ? "--eps-percentile" : "--eps",
               percentile ? percentile->rank : best.eps.distance().value_or(0), best.min_samples);
  std::print(out, "with {}, {} and {}% of the samples covered", counted(best.shape.nodes, "node"),
             counted(best.shape.components, "component"), std::lround(100 * best.shape.coverage));
  if (!std::isnan(best.fidelity)) std::print(out, ", at a fidelity of {:.2}", best.fidelity);
  std::println(out, ".\nAll are in {}.", (settings.out / "tuning.tsv").string());
}

inline void print_closing_lines(std::ostream& out, const std::vector<tmap::AxisMerit>& axes,
                                const tmap::RunSettings& settings) {
  const auto selected = axes | std::views::filter(&tmap::AxisMerit::is_selected) |
                        std::views::transform([](const tmap::AxisMerit& merit) { return merit.axis + 1; }) |
                        std::ranges::to<std::vector>();
  if (selected.empty()) {
    std::println(out, "No target is enriched along any one axis, so none is selected.");
  } else {
    std::println(out, "The selected axes are\n  --axes {}", tmap::detail::joined(selected, ","));
    std::println(out, "The targets chose this lens, so their p-values on it will be too small.");
  }
  std::println(out, "All are in {}.", (settings.out / "axes.tsv").string());
}

inline void print_closing_lines(std::ostream& out, const tmap::RankingComparison& found, tmap::Index top,
                                const tmap::RunSettings& settings) {
  const tmap::RankingStep& whole = found.steps.back();
  std::print(out, "The first two rankings have {} in common", counted(std::ssize(found.steps), "name"));
  if (!std::isnan(whole.tau)) std::print(out, "; Kendall's tau is {:.3} (p = {:.3})", whole.tau, whole.p);
  std::println(out, ".\nEvery top {} has {} in common (p = {:.3}){}{}.", top,
               counted(std::ssize(found.top.names), "name"), found.top.p, found.top.names.empty() ? "" : ": ",
               quote_some(found.top.names, 10));
  std::println(out, "Each step is in {}.", (settings.out / "rankings.tsv").string());
}

inline void print_closing_lines(std::ostream& out, const tmap::Plot& plot,
                                const tmap::PlotSettings& settings) {
  if (!plot.unused_labels.empty()) {
    std::println(out, "{} names what the run did not score: {}.", settings.labels.string(),
                 quote_some(plot.unused_labels, 3));
  }
  std::println(out, "Wrote the {} figure to {}.", name(plot.kind), settings.out.string());
}

}  // namespace cli
