#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/figure/colouring.hpp>
#include <tmap/figure/drawing/legend.hpp>
#include <tmap/figure/variable_names.hpp>

/// From a colouring to the look of each node, and the keys that explain it.
namespace tmap::inline v0::detail::drawing {

struct NodePaint {
  Paint paint;
  /// Where nodes overlap, the higher lies on top.
  double height = 0;
};

struct Panel {
  std::string title;
  std::string remark{};
  std::vector<NodePaint> nodes{};
  Legend legend;
};

inline NodePaint missing_node() { return {{missing_colour, "#ffffff", 0.2}, -1e9}; }

inline void paint_along(Panel& panel, const Eigen::VectorXd& values, const std::string& caption,
                        const Ramp& ramp, Interval range, const std::string& outline) {
  require(!values.array().isInf().any(), "a value of " + quote(panel.title), "infinite", "finite or missing");
  for (const double value : values) {
    panel.nodes.push_back(std::isnan(value) ? missing_node()
                                            : NodePaint{{colour_at(ramp, range.share(value)), outline, 0.2},
                                                        range.share(value)});
  }
  if (!values.array().isNaN().all()) panel.legend.add_ramp(caption, ramp, range);
  if (values.hasNaN()) panel.legend.add_class("Missing", {missing_colour});
}

inline void paint(Panel& panel, const NodeAmounts& amounts, const FigureOptions& /*options*/) {
  Interval range{missing, missing};
  for (const double value : amounts.values)
    range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  if (range.high - range.low <= 1e-9 * std::abs(range.high))
    range.high = range.low;  // Only rounding differs.
  paint_along(panel, amounts.values, amounts.caption, viridis, range, "#595959");
}

inline void paint(Panel& panel, const NodeScores& scores, const FigureOptions& /*options*/) {
  const bool is_high = scores.direction == Direction::enriched;
  paint_along(panel, scores.values, "SAFE score", is_high ? warm_ramp : cool_ramp, {0, 1}, "#a6a6a6");
  for (const Index node : scores.significant) {
    require(node >= 0 && node < scores.values.size(), "a significant node", node, "one of the network's");
    Paint& look = panel.nodes[node].paint;
    look = {look.fill, ink_colour, 0.45};
  }
  panel.legend.add_class(is_high ? "Significantly enriched" : "Significantly declined",
                         {"none", ink_colour, 0.6});
  panel.remark = message(is_high ? "Enriched" : "Declined", " in ", scores.significant.size(), " of ",
                         counted(scores.values.size(), "node"));
}

inline void paint(Panel& panel, const NodeClasses& classes, const FigureOptions& options) {
  std::map<std::string, Index> sizes;
  for (const std::string& name : classes.values) ++sizes[name];
  const Index unclassed = sizes[""];
  sizes.erase("");
  std::vector<std::pair<std::string, Index>> ranked(sizes.begin(), sizes.end());
  std::ranges::sort(ranked, {}, [](const auto& entry) { return std::pair(-entry.second, entry.first); });

  const Index named = std::min(top_or(std::ssize(class_colours), options), std::ssize(class_colours));
  const auto count = [](Index nodes) { return message(" (", nodes, ')'); };
  std::map<std::string, NodePaint> paints{{"", missing_node()}};
  double widest = 0;
  for (const auto& [name, size] : std::span(ranked).first(std::min(named, std::ssize(ranked))))
    widest = std::max(widest, text_width(label_of(name, options) + count(size), body_font));
  panel.legend.align_for(widest);
  Index others = 0;
  for (Index rank = 0; const auto& [name, size] : ranked) {
    const std::string colour = rank < named ? class_colour(rank) : other_colour;
    paints[name] = {{colour, "#ffffff", 0.2}, rank < named ? static_cast<double>(rank) : -1};
    if (rank++ < named) {
      panel.legend.add_class(label_of(name, options), {colour}, count(size));
    } else {
      others += size;
    }
  }
  if (others > 0)
    panel.legend.add_class(counted(std::ssize(ranked) - named, "other"), {other_colour}, count(others));
  if (unclassed > 0) panel.legend.add_class(classes.none, {missing_colour}, count(unclassed));
  for (const std::string& name : classes.values) panel.nodes.push_back(paints[name]);
}

inline Panel painted(const Colouring& colouring, double legend_width, const FigureOptions& options) {
  return std::visit(
      [&](const auto& colours) {
        Panel panel{.title = label_of(colours.title, options), .legend = Legend(legend_width)};
        paint(panel, colours, options);
        return panel;
      },
      colouring);
}

}  // namespace tmap::inline v0::detail::drawing
