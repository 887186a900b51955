#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <tmap/analysis/score_ordination.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/figure/variable_marks.hpp>

namespace tmap::inline v0 {

/// An SVG document with a point for each variable of `ordination`, on its first two axes. Those in focus are
/// labelled, or else the `top` of each source in `summary`.
inline std::string ordination_figure(const ScoreOrdination& ordination, const Summary& summary,
                                     const FigureOptions& options = {}) {
  using namespace detail::drawing;
  Canvas canvas(options.width, options.title);
  const Lens& positions = ordination.positions;
  detail::require(positions.rows() == std::ssize(ordination.variables) && positions.allFinite(),
                  "the ordination", detail::message(positions.rows(), " x ", positions.cols()),
                  "finite, with a row for each variable");
  std::map<Index, Index> row_of;
  for (Index row = 0; row < positions.rows(); ++row) row_of[ordination.variables[row]] = row;

  const Index top = top_or(canvas.width() > 300 ? 10 : 5, options);
  const Index axes = std::min<Index>(2, positions.cols());
  std::vector<VariableMark> marks;
  Eigen::MatrixX2d points = Eigen::MatrixX2d::Zero(std::ssize(summary), 2);
  for (std::map<Source, Index> ranks; const SummaryRow& row : summary) {
    if (!row_of.contains(row.variable) || !is_shown(row.source, options)) continue;
    points.row(std::ssize(marks)).head(axes) = positions.row(row_of[row.variable]).head(axes);
    marks.push_back({row.name, row.source, row.enriched_score,
                     options.focus.empty() ? ranks[row.source]++ < top : is_in_focus(row.name, options)});
  }
  if (marks.empty()) {
    canvas.notice("No variable is enriched anywhere, so there is nothing to ordinate.");
    return canvas.finish();
  }
  points.conservativeResize(std::ssize(marks), 2);

  const Box box = within_axes(canvas.take(25 + (canvas.width() - 38) * height_ratio(points, 0.55, 0.8)));
  const Frame frame = Frame::around(points, box, 0.08 * box.sizes(), true);
  if (const Point zero = frame.at({0, 0}); box.contains(zero)) {
    canvas.line({box.min().x(), zero.y()}, {box.max().x(), zero.y()}, {.stroke = "#e3e3e3"});
    canvas.line({zero.x(), box.min().y()}, {zero.x(), box.max().y()}, {.stroke = "#e3e3e3"});
  }
  draw_axes(canvas, frame, axis_title(positions, 0), axis_title(positions, 1));
  Legend legend(canvas.width());
  const std::string remark = draw_variables(canvas, marks, points, frame, legend, options);
  legend.draw(canvas);
  canvas.paragraph("Principal components of SAFE scores, with " +
                   detail::counted(std::ssize(marks), "enriched variable") + '.' + remark);
  return canvas.finish();
}

}  // namespace tmap::inline v0
