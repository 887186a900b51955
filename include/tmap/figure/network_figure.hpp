#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/figure/drawing/order.hpp>
#include <tmap/figure/node_paints.hpp>
#include <tmap/network/layout.hpp>

namespace tmap::inline v0 {

namespace detail::drawing {

/// A network at the size of one panel, ready to be drawn in any colours.
class NetworkView {
 public:
  NetworkView(const Network& network, double width, const FigureOptions& options, const Execution& execution)
      : network_(&network),
        sizes_(by_size(network).values),
        radii_(node_radii(network)),
        is_on_lens_(options.placement == Placement::lens),
        width_(width) {
    is_on_lens_ ? fit_lens() : fit_layout(tmap::force_layout(network, {.seed = options.seed}, execution));
  }

  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] double height() const { return height_; }

  void draw(Canvas& canvas, const Point& corner, const std::vector<NodePaint>& nodes) const {
    const Box whole(corner, corner + Point(width_, height_));
    const Frame frame = Frame::around(positions_, is_on_lens_ ? within_axes(whole) : whole,
                                      {padding_, padding_}, is_to_scale_);
    if (const Lens& lens = origin(*network_).lens; is_on_lens_)
      draw_axes(canvas, frame, axis_title(lens, 0),
                lens.cols() > 1 ? axis_title(lens, 1) : "Samples in node");

    // A few scattered nodes do not show where their panel ends.
    if (!is_on_lens_ && nodes.size() < 100) canvas.rectangle(whole, {.stroke = "#dddddd"});

    std::vector<Segment> links;
    for (const auto& edge : boost::make_iterator_range(edges(*network_)))
      links.emplace_back(frame.at(positions_.row(source(edge, *network_))),
                         frame.at(positions_.row(target(edge, *network_))));
    canvas.lines(links, {.stroke = unit_ > 3 ? "#b8b8b8" : "#cfcfcf",
                         .stroke_width = std::clamp(unit_ / 11, 0.12, 0.7)});

    for (const Index node : rising_order(std::ssize(nodes), [&](Index i) { return nodes[i].height; })) {
      Paint paint = nodes[node].paint;
      paint.stroke_width *= std::clamp(unit_ / 2 - 0.3, 0.45, 2.0);
      canvas.circle(frame.at(positions_.row(node)), unit_ * radii_[node], paint);
    }
  }

  void explain_sizes(Legend& legend) const {
    legend.add_discs("Samples in node", {{message(sizes_.minCoeff()), unit_ * radii_.minCoeff()},
                                         {message(sizes_.maxCoeff()), unit_ * radii_.maxCoeff()}});
  }

 private:
  static constexpr double largest_radius = 7;

  void fit_layout(NodePositions positions) {
    positions_ = std::move(positions);
    const Eigen::RowVector2d size = positions_.colwise().maxCoeff() - positions_.colwise().minCoeff();
    // A few nodes move apart, so that their edges show, but do not grow to fill the page.
    const double scale =
        std::min({width_ / (size.x() + 3), 0.8 * width_ / (size.y() + 3), 2.5 * largest_radius});
    unit_ = std::min({scale, std::max(0.55 * scale, 4.5), largest_radius});
    padding_ = 1.5 * scale;
    height_ = scale * (size.y() + 3) + 1e-3;
  }

  /// A lens of one axis gets the nodes' sizes for its second.
  void fit_lens() {
    const Lens& lens = origin(*network_).lens;
    positions_ = lens_positions(*network_);
    require(positions_.allFinite(), "a node's position", "not finite", "finite");
    if (lens.cols() < 2) positions_.col(1) = sizes_;
    is_to_scale_ = lens.explained_variance.size() >= 2;
    height_ = width_ * (is_to_scale_ ? height_ratio(positions_, 0.6, 0.85) : 0.75);
    unit_ = std::min(5.0, 0.3 * (height_ - 25) / std::sqrt(static_cast<double>(sizes_.size())));
    padding_ = unit_ + 4;
  }

  const Network* network_;
  Eigen::VectorXd sizes_;
  Eigen::VectorXd radii_;
  bool is_on_lens_;
  bool is_to_scale_ = true;
  double width_;
  double height_ = 0;
  double padding_ = 0;
  double unit_ = 0;  // The radius of the largest node.
  NodePositions positions_;
};

inline constexpr double panel_gap = 12;

inline Index panel_columns(Index panels, double width, const FigureOptions& options) {
  require(options.columns >= 0, "columns", options.columns, "0 or more");
  const auto fitting = [&](double least) {
    return static_cast<Index>((width + panel_gap) / (least + panel_gap));
  };
  require(std::min(options.columns, panels) <= fitting(100), "the number of columns", options.columns,
          message("at most ", fitting(100), " at this width"));
  if (options.columns > 0) return std::min(options.columns, panels);
  const Index most = std::max<Index>(1, fitting(panels == 3 || panels > 4 ? 140 : 200));
  return block_count(panels, block_count(panels, most));
}

/// Scores of one direction have one scale, so the figure needs one legend.
inline bool share_a_legend(const std::vector<Colouring>& colourings) {
  const auto* first = std::get_if<NodeScores>(colourings.data());
  return colourings.size() == 1 || std::ranges::all_of(colourings, [&](const Colouring& colouring) {
           const auto* scores = std::get_if<NodeScores>(&colouring);
           return first != nullptr && scores != nullptr && scores->direction == first->direction &&
                  !scores->values.hasNaN();
         });
}

/// "a" to "z", and then numbers.
inline std::string panel_letter(Index panel) {
  return panel < 26 ? std::string(1, static_cast<char>('a' + panel)) : std::to_string(panel + 1);
}

inline void draw_heading(Canvas& canvas, const Point& corner, double width, const std::string& letter,
                         const Panel& panel) {
  const double indent = letter.empty() ? 0 : text_width(letter, title_font) + 4;
  const Font font{8};
  canvas.text(corner + Point(0, 4.3), letter, title_font);
  canvas.text(corner + Point(indent, 5), shortened(panel.title, font, width - indent), font);
  canvas.text(corner + Point(indent, 14.5), shortened(panel.remark, quiet_font, width - indent), quiet_font);
}

/// Draws the panels from `first` up to `last` on the next strip of the page.
inline void draw_row(Canvas& canvas, const NetworkView& view, const std::vector<Panel>& panels, Index first,
                     Index last) {
  const bool has_letters = panels.size() > 1;
  double heading = 0;
  double legends = 0;
  for (const Panel& panel : std::span(panels).subspan(first, last - first)) {
    if (has_letters || !panel.title.empty()) heading = std::max(heading, 13.0);
    if (!panel.remark.empty()) heading = 21;
    legends = std::max(legends, panel.legend.height());
  }
  Point corner = canvas.take(heading + view.height() + (legends > 0 ? legends + 4 : 0)).min();
  for (Index i = first; i < last; ++i) {
    draw_heading(canvas, corner, view.width(), has_letters ? panel_letter(i) : "", panels[i]);
    view.draw(canvas, corner + Point(0, heading), panels[i].nodes);
    panels[i].legend.draw(canvas, corner + Point(0, heading + view.height() + 4));
    corner.x() += view.width() + panel_gap;
  }
}

inline void draw_panels(Canvas& canvas, const Network& network, const std::vector<Colouring>& colourings,
                        const FigureOptions& options, const Execution& execution) {
  const Index count = std::ssize(colourings);
  const Index columns = panel_columns(count, canvas.width(), options);
  const double width = (canvas.width() + panel_gap) / static_cast<double>(columns) - panel_gap;
  const bool is_shared = share_a_legend(colourings);
  Legend foot(canvas.width());
  std::vector<Panel> panels;
  for (const Colouring& colouring : colourings) {
    Panel& panel = panels.emplace_back(painted(colouring, is_shared ? canvas.width() : width, options));
    require(std::ssize(panel.nodes) == node_count(network), "the number of values in " + quote(panel.title),
            panel.nodes.size(), "one for each node");
    if (is_shared) foot = std::exchange(panel.legend, Legend(width));
  }
  const NetworkView view(network, width, options, execution);
  for (Index first = 0; first < count; first += columns) {
    execution.stop_if_cancelled();
    if (first > 0) canvas.take(8);
    draw_row(canvas, view, panels, first, std::min(first + columns, count));
  }
  view.explain_sizes(foot);
  foot.draw(canvas);
}

}  // namespace detail::drawing

/// An SVG document with a panel for each colouring, and the nodes in the same places in all. With no
/// colouring, nodes are coloured by their size.
inline std::string network_figure(const Network& network, std::vector<Colouring> colourings = {},
                                  const FigureOptions& options = {}, const Execution& execution = {}) {
  detail::drawing::Canvas canvas(options.width, options.title);
  if (colourings.empty()) colourings.emplace_back(by_size(network));
  if (node_count(network) == 0) {
    canvas.notice("The network has no node.");
  } else {
    detail::drawing::draw_panels(canvas, network, colourings, options, execution);
  }
  return canvas.finish();
}

}  // namespace tmap::inline v0
