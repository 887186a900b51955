#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <tmap/figure.hpp>
#include <tmap/figure/variable_names.hpp>
#include <tmap/workflow/plot/label_file.hpp>
#include <tmap/workflow/plot/run_inputs.hpp>
#include <tmap/workflow/single_file.hpp>

/// From a run's files to a figure: the job of `tmap plot`. It needs the `tmap::formats` target.
namespace tmap::inline v0 {

struct Plot {
  FigureKind kind = FigureKind::enrichment;
  std::string svg{};
  /// Names in the file of labels that are no variable of the run.
  Names unused_labels{};
};

namespace detail {

class Plotter {
 public:
  /// Both must outlive it.
  Plotter(const PlotSettings& settings, const Execution& execution)
      : settings_(&settings),
        execution_(&execution),
        results_(settings.results,
                 settings.kind == FigureKind::decline ? Direction::declined : Direction::enriched),
        options_(settings.figure) {}

  Plot plot() && {
    const FigureKind unscored = options_.focus.empty() ? FigureKind::size : FigureKind::mean;
    Plot made{settings_->kind.value_or(results_.is_scored() ? FigureKind::enrichment : unscored)};
    options_.seed = settings_->seed.value_or(results_.seed());
    drawing::add_taxon_labels(options_, results_.taxonomy());
    if (!settings_->labels.empty()) made.unused_labels = add_label_file(options_, settings_->labels);
    std::erase_if(made.unused_labels,
                  [&](const std::string& name) { return !results_.is_scored() || !scored_as(name).empty(); });
    made.svg = draw(made.kind);
    return made;
  }

 private:
  [[nodiscard]] std::string draw(FigureKind kind) const {
    using enum FigureKind;
    if (kind != mean && kind != levels)
      for (const std::string& name : options_.focus) require_scored(name);
    if (kind == ranking) return draw_ranking();
    if ((kind == ordination || kind == coenrichment) && !options_.focus.empty())
      results_.require_kept(panel_variables());
    if (kind == ordination) return ordination_figure(results_.ordination(), results_.summary(), options_);
    if (kind == coenrichment) return coenrichment_figure(results_.coenrichment(), options_, *execution_);
    const Network network = results_.network();
    std::vector<Colouring> colourings;
    if (kind == enrichment || kind == decline)
      colourings = results_.scores(panel_variables(), node_count(network));
    if (kind == mean) colourings = means(network);
    if (kind == levels) colourings = commonest_levels(network);
    if (kind == strata) colourings = all_strata(network);
    return network_figure(network, std::move(colourings), options_, *execution_);
  }

  /// The variable of that name, or the levels of that column, by rank.
  [[nodiscard]] Names scored_as(const std::string& name) const {
    Names names;
    for (const SummaryRow& row : results_.summary())
      if (drawing::stands_for(name, row.name)) names.push_back(row.name);
    return names;
  }

  void require_scored(const std::string& name) const {
    if (!scored_as(name).empty()) return;
    Names alike;
    for (const SummaryRow& row : results_.summary())
      if (fold(row.name).find(fold(name)) != std::string::npos) alike.push_back(row.name);
    throw FileError(message(
        results_.path("summary.tsv").string(), ": no variable is called ", quote(name),
        alike.empty() ? "; take a name from its first column" : "; the nearest are " + quote_some(alike, 3)));
  }

  /// Those in focus; or else the leaders that are significant somewhere, of the metadata if it has any.
  [[nodiscard]] Names panel_variables() const {
    Names names;
    for (const std::string& name : options_.focus) {
      Names levels = scored_as(name);
      levels.resize(std::min(std::ssize(levels), drawing::top_or(12, options_)));
      names.insert(names.end(), levels.begin(), levels.end());
    }
    if (!options_.focus.empty()) return names;
    Summary rows = results_.summary();
    std::erase_if(rows, [&](const SummaryRow& row) { return !drawing::is_shown(row.source, options_); });
    if (rows.empty())
      throw FileError(results_.path("summary.tsv").string() +
                      ": no variable has that source; leave --source out");
    const std::string first = drawing::ranked_rows(rows, options_).at(0).name;
    std::erase_if(rows, [](const SummaryRow& row) { return row.enriched_nodes == 0; });
    FigureOptions leading = options_;
    leading.top = drawing::top_or(6, options_);
    for (const SummaryRow& row : drawing::ranked_rows(rows, leading)) names.push_back(row.name);
    return names.empty() ? Names{first} : names;
  }

  /// From the results if they hold them all, and else from the inputs.
  [[nodiscard]] std::vector<Colouring> means(const Network& network) const {
    const bool is_scored =
        options_.focus.empty() ||
        (results_.is_scored() && std::ranges::none_of(options_.focus, [&](const std::string& name) {
           return scored_as(name).empty();
         }));
    const Names names = is_scored ? panel_variables() : options_.focus;
    std::vector<Colouring> colourings;
    if (is_scored && settings_->metadata.empty() && settings_->table.empty()) {
      const auto saved = results_.means(names, node_count(network));
      for (const std::string& name : names)
        if (saved.contains(name)) colourings.emplace_back(NodeAmounts{name, saved.at(name)});
      if (colourings.size() == names.size()) return colourings;
      colourings.clear();
    }
    const Variables variables = RunInputs(results_, *settings_).variables(names, *execution_);
    for (const std::string& name : names)
      for (const Index variable : Among(Names{name}).in(variables))
        colourings.emplace_back(by_mean(network, variables, variables.name(variable)));
    return colourings;
  }

  /// Of the columns in focus, or else of the one that has the leading level.
  [[nodiscard]] std::vector<Colouring> commonest_levels(const Network& network) const {
    Names columns = options_.focus;
    if (columns.empty()) {
      const auto level = std::ranges::find_if(results_.summary(), [](const SummaryRow& row) {
        return row.source == Source::metadata && row.name.find('=') != std::string::npos;
      });
      if (level == results_.summary().end())
        throw FileError(results_.path("summary.tsv").string() +
                        ": no text column was scored; try --kind mean");
      columns.push_back(level->name.substr(0, level->name.find('=')));
    }
    const Variables variables = RunInputs(results_, *settings_).variables(columns, *execution_);
    std::vector<Colouring> colourings;
    for (const std::string& column : columns) colourings.emplace_back(by_level(network, variables, column));
    return colourings;
  }

  /// The metadata's strata get a panel if there are any, and they are not the main ones over again.
  [[nodiscard]] std::vector<Colouring> all_strata(const Network& network) const {
    const NodeClasses main = results_.strata("variable", "Strata", node_count(network));
    const NodeClasses of_metadata =
        results_.strata("metadata variable", "Strata by metadata", node_count(network));
    if (options_.source) return {options_.source == Source::table ? main : of_metadata};
    std::vector<Colouring> colourings{main};
    if (of_metadata.values != main.values && of_metadata.values != Names(main.values.size()))
      colourings.emplace_back(of_metadata);
    if (const Metadata types = results_.enterotypes(); !types.columns.empty()) {
      const Variables levels = encode(types, origin(network).samples, {.min_level_size = 1});
      if (levels.size() > 0) colourings.emplace_back(by_level(network, levels, types.columns[0].name));
    }
    return colourings;
  }

  [[nodiscard]] std::string draw_ranking() const {
    Names names;
    for (const SummaryRow& row : drawing::ranked_rows(results_.summary(), options_))
      names.push_back(row.name);
    if (!settings_->has_envfit || names.empty()) return ranking_figure(results_.summary(), options_);
    const Variables variables =
        RunInputs(results_, *settings_, ", or add --no-envfit").variables(names, *execution_);
    return ranking_figure(results_.summary(), origin(results_.network()).lens, variables, options_);
  }

  const PlotSettings* settings_;
  const Execution* execution_;
  SavedResults results_;
  FigureOptions options_;
};

}  // namespace detail

/// Draws a figure from a finished run's files, and writes it to `settings.out`. If it fails or is cancelled,
/// an earlier figure there is left whole.
inline Plot save_plot(const PlotSettings& settings, const Execution& execution = {}) {
  const std::string ending = detail::fold(settings.out.extension().string());
  if (detail::is_one_of(ending, {"png", "pdf", "jpg", "jpeg", "tif", "tiff", "eps"})) {
    throw FileError(
        settings.out.string() +
        ": figures are SVG; end the name in .svg, and convert the file with rsvg-convert or Inkscape");
  }
  return detail::save_as(
      settings.out, "the figure", execution, [&] { return detail::Plotter(settings, execution).plot(); },
      [](std::ostream& out, const Plot& plot) { out << plot.svg; });
}

}  // namespace tmap::inline v0
