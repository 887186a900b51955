#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <tmap/enrich/summary.hpp>
#include <tmap/figure/variable_marks.hpp>
#include <tmap/stats/envfit.hpp>

namespace tmap::inline v0 {

namespace detail::drawing {

/// Those in focus; or else the leading rows of the chosen source, which by default is the metadata if it
/// was scored.
inline Summary ranked_rows(Summary rows, const FigureOptions& options) {
  const bool has_metadata = std::ranges::count(rows, Source::metadata, &SummaryRow::source) > 0;
  const Source source = options.source.value_or(has_metadata ? Source::metadata : Source::table);
  std::erase_if(rows, [&](const SummaryRow& row) {
    return options.focus.empty() ? row.source != source : !is_in_focus(row.name, options);
  });
  rows.resize(std::min(std::ssize(rows), top_or(options.focus.empty() ? 25 : std::ssize(rows), options)));
  return rows;
}

/// A bar for each row, with its value at its end.
struct BarColumn {
  std::string heading;
  int decimals = 0;
  std::vector<double> values{};

  void draw(Canvas& canvas, const Box& box, const Names& colours) const {
    double highest = 0;
    for (const double value : values) highest = std::fmax(highest, value);
    const double room = box.sizes().x() - text_width(with_decimals(highest, decimals), quiet_font) - 9;
    const Names lines = wrapped(heading, heading_font, box.sizes().x() - 3);
    for (Index i = 0; i < std::ssize(lines); ++i)
      canvas.text(box.min() - Point(0, 10 * static_cast<double>(std::ssize(lines) - i) - 2), lines[i],
                  heading_font);
    const double step = box.sizes().y() / static_cast<double>(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Point foot = box.min() + Point(0, step * (static_cast<double>(i) + 0.5));
      const double length = values[i] > 0 ? std::max(0.0, room) * values[i] / highest : 0;
      if (length > 0) canvas.rectangle({foot - Point(0, 3.3), foot + Point(length, 3.3)}, {colours[i]});
      canvas.text(foot + Point(length + 2.5, 0),
                  std::isnan(values[i]) ? en_dash : with_decimals(values[i], decimals), quiet_font);
    }
    canvas.line(box.min(), {box.min().x(), box.max().y()}, {.stroke = "#8c8c8c"});
  }
};

inline std::string spelled_q(double q) {
  if (std::isnan(q)) return en_dash;
  return q < 0.001 ? "<0.001" : with_decimals(q, 3);
}

/// The scores and association tests of `rows`, and then `more` columns.
inline std::string ranking_figure(const Summary& rows, const std::vector<BarColumn>& more,
                                  const FigureOptions& options) {
  Canvas canvas(options.width, options.title);
  if (rows.empty()) {
    canvas.notice("There is no variable to rank.");
    return canvas.finish();
  }
  GroupColours groups(options);
  Names labels;
  Names colours;
  std::vector<BarColumn> columns{{"SAFE enriched score", 1}, {"Effect size", 3}};
  double label_width = 0;
  for (const SummaryRow& row : rows) {
    labels.push_back(shortened(label_of(row.name, options), body_font, 0.36 * canvas.width()));
    label_width = std::max(label_width, text_width(labels.back(), body_font) + 7);
    colours.push_back(groups.of(row.name, row.source));
    columns[0].values.push_back(row.enriched_score);
    columns[1].values.push_back(row.association.effect);
  }
  // The association tests give way on a narrow page.
  const bool has_tests = canvas.width() > 300 && std::ranges::any_of(columns[1].values, [](double value) {
                           return !std::isnan(value);
                         });
  if (!has_tests) columns.pop_back();
  columns.insert(columns.end(), more.begin(), more.end());

  constexpr double row_height = 10.5;
  const double q_width = has_tests ? 38 : 0;
  const double width = (canvas.width() - label_width - q_width) / static_cast<double>(columns.size());
  canvas.take(3 + 10 * static_cast<double>(wrapped(columns[0].heading, heading_font, width - 3).size()));
  Box table;
  const double q_edge = label_width + 2 * width + q_width - 14;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Box strip = canvas.take(row_height);
    const Point start(strip.min().x(), strip.center().y());
    table.extend(strip);
    if (i % 2 == 0) canvas.rectangle(strip, {"#f5f5f5"});
    canvas.text(start + Point(label_width - 4, 0), labels[i], body_font, Anchor::end);
    if (has_tests)
      canvas.text(start + Point(q_edge, 0), spelled_q(rows[i].association.q), quiet_font, Anchor::end);
  }
  if (has_tests) canvas.text(table.min() + Point(q_edge, -8), "q", heading_font, Anchor::end);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Point corner =
        table.min() + Point(label_width + width * static_cast<double>(i) + (i > 1 ? q_width : 0), 0);
    columns[i].draw(canvas, {corner, corner + Point(width, table.sizes().y())}, colours);
  }
  Legend legend(canvas.width());
  groups.explain(legend);
  legend.draw(canvas);
  return canvas.finish();
}

}  // namespace detail::drawing

/// An SVG document with bars for the leading variables: their enriched scores, and their association tests.
inline std::string ranking_figure(const Summary& summary, const FigureOptions& options = {}) {
  return detail::drawing::ranking_figure(detail::drawing::ranked_rows(summary, options), {}, options);
}

/// The same beside envfit's R^2 on `lens`. A level is fitted as 0 or 1, as it was scored.
inline std::string ranking_figure(const Summary& summary, const Lens& lens, const Variables& variables,
                                  const FigureOptions& options = {}) {
  const Summary rows = detail::drawing::ranked_rows(summary, options);
  detail::drawing::BarColumn fits{detail::message("envfit R", detail::drawing::squared_sign), 3};
  for (const SummaryRow& row : rows) {
    Variables alone(variables.length());
    alone.add(row.name, variables.values(variables.index_of(row.name)));
    fits.values.push_back(envfit(lens, alone, {.permutations = 1}, {.threads = 1}).at(0).statistic);
  }
  return detail::drawing::ranking_figure(rows, {fits}, options);
}

}  // namespace tmap::inline v0
