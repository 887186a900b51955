#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/analysis/coenrichment.hpp>
#include <tmap/figure/drawing/order.hpp>
#include <tmap/figure/variable_marks.hpp>
#include <tmap/network/layout.hpp>

namespace tmap::inline v0 {

namespace detail::drawing {

struct Link {
  Index first;
  Index second;
  double weight;
};

/// Between variables that may be shown, heaviest first.
inline std::vector<Link> links_of(const CoenrichmentNetwork& graph, const FigureOptions& options) {
  std::vector<Link> links;
  for (const auto& edge : boost::make_iterator_range(edges(graph))) {
    const Link link{static_cast<Index>(source(edge, graph)), static_cast<Index>(target(edge, graph)),
                    graph[edge].weight};
    const auto is_wanted = [&](Index end) {
      return is_in_focus(graph[end].name, options) ||
             (options.shows_partners && is_shown(graph[end].source, options));
    };
    if (is_wanted(link.first) && is_wanted(link.second)) links.push_back(link);
  }
  std::ranges::sort(links, {},
                    [](const Link& link) { return std::tuple(-link.weight, link.first, link.second); });
  return links;
}

inline std::vector<Index> by_falling_score(const CoenrichmentNetwork& graph) {
  return rising_order(static_cast<Index>(num_vertices(graph)),
                      [&](Index i) { return -graph[i].enriched_score; });
}

/// Up to `most` variables. Those in focus take turns to bring their next heaviest partner. With no focus, the
/// leaders of the two sources take turns to come, each with its heaviest.
inline std::set<Index> chosen_variables(const CoenrichmentNetwork& graph, const std::vector<Link>& links,
                                        Index most, const FigureOptions& options) {
  IndexLists partners(num_vertices(graph));
  for (const Link& link : links) {
    partners[link.first].push_back(link.second);
    partners[link.second].push_back(link.first);
  }
  std::multimap<Index, std::pair<Index, Index>> turns;
  for (std::map<Source, Index> ranks; const Index leader : by_falling_score(graph)) {
    if (options.focus.empty() && !partners[leader].empty())
      turns.emplace(ranks[graph[leader].source]++, std::pair(leader, partners[leader][0]));
    if (!is_in_focus(graph[leader].name, options)) continue;
    for (Index turn = 0; const Index partner : partners[leader])
      turns.emplace(turn++, std::pair(leader, partner));
  }
  std::set<Index> chosen;
  for (const auto& [turn, pair] : turns) {
    const auto newcomers = static_cast<Index>(2 - chosen.count(pair.first) - chosen.count(pair.second));
    if (std::ssize(chosen) + newcomers <= most) chosen.insert({pair.first, pair.second});
  }
  return chosen;
}

/// The part of a co-enrichment network that can be read on a page: the chosen variables by falling score,
/// with each one's three heaviest pairs among them, and all pairs of those in focus.
inline CoenrichmentNetwork legible_part(const CoenrichmentNetwork& graph, Index most,
                                        const FigureOptions& options) {
  const std::vector<Link> links = links_of(graph, options);
  const std::set<Index> chosen = chosen_variables(graph, links, most, options);
  CoenrichmentNetwork part;
  std::map<Index, std::size_t> vertex_of;
  for (const Index variable : by_falling_score(graph))
    if (chosen.contains(variable)) vertex_of[variable] = add_vertex(graph[variable], part);
  for (const auto& [first, second, weight] : links) {
    if (!chosen.contains(first) || !chosen.contains(second)) continue;
    const auto wants = [&](Index end) {
      return out_degree(vertex_of[end], part) < 3 || is_in_focus(graph[end].name, options);
    };
    if (wants(first) || wants(second)) add_edge(vertex_of[first], vertex_of[second], {weight}, part);
  }
  return part;
}

/// Moves each point halfway to where its rank along each axis would put it, which opens up crowds and closes
/// gaps, so that labels find room.
inline Eigen::MatrixX2d evened_out(Eigen::MatrixX2d points) {
  for (auto axis : points.colwise()) {
    const Interval range{axis.minCoeff(), axis.maxCoeff()};
    for (double rank = 0; const Index i : rising_order(axis.size(), [&](Index k) { return axis[k]; }))
      axis[i] = range.share(axis[i]) + rank++ / static_cast<double>(axis.size());
  }
  return points;
}

inline void draw_links(Canvas& canvas, const std::vector<Link>& links, const Eigen::MatrixX2d& points,
                       const Frame& frame, Legend& legend) {
  const double heaviest = links.front().weight;
  const auto paint_of = [&](double weight) {
    return Paint{"none", "#8496ab", std::lerp(0.4, 2.4, Interval{0, heaviest}.share(weight)), 0.55};
  };
  for (const auto& [first, second, weight] : links)
    canvas.line(frame.at(points.row(first)), frame.at(points.row(second)), paint_of(weight));
  Legend::Examples examples;
  for (const double weight : {links.back().weight, heaviest})
    examples.emplace_back(with_decimals(weight, weight < 10 ? 1 : 0), paint_of(weight).stroke_width);
  legend.add_strokes(message(minus_sign, "log10 q"), examples, paint_of(heaviest));
}

}  // namespace detail::drawing

/// An SVG document with up to `top` labelled variables of `graph`: those in focus and their heaviest
/// partners, or else the leading ones. A line at its foot says how much was left out.
inline std::string coenrichment_figure(const CoenrichmentNetwork& graph, const FigureOptions& options = {},
                                       const Execution& execution = {}) {
  using namespace detail::drawing;
  Canvas canvas(options.width, options.title);
  const Index most = std::max<Index>(2, top_or(std::lround(canvas.width() / 13), options));
  const CoenrichmentNetwork part = legible_part(graph, most, options);
  if (num_edges(part) == 0) {
    canvas.notice(num_edges(graph) == 0 ? "No pair of variables is co-enriched."
                                        : "No co-enriched pair has the chosen variables.");
    return canvas.finish();
  }
  std::vector<VariableMark> marks;
  for (const auto vertex : boost::make_iterator_range(vertices(part)))
    marks.push_back({part[vertex].name, part[vertex].source, part[vertex].enriched_score, true});

  const NodePositions points =
      evened_out(force_layout(part, {.iterations = 200, .aspect_ratio = 1, .seed = options.seed}, execution));
  const double height = 40 + 4400 * static_cast<double>(marks.size()) / canvas.width();
  const Frame frame = Frame::around(points, canvas.take(height), {0.15 * canvas.width(), 16}, false);

  Legend legend(canvas.width());
  draw_links(canvas, links_of(part, options), points, frame, legend);
  const std::string remark = draw_variables(canvas, marks, points, frame, legend, options);
  legend.draw(canvas);
  canvas.paragraph(detail::message(
      "Shows ", marks.size(), " of ", num_vertices(graph), " variables and ", num_edges(part), " of ",
      detail::counted(static_cast<Index>(num_edges(graph)), "co-enriched pair"), '.', remark));
  return canvas.finish();
}

}  // namespace tmap::inline v0
