#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/figure/drawing/canvas.hpp>

namespace tmap::inline v0::detail::drawing {

/// A range of values. One with no extent puts everything in its middle.
struct Interval {
  double low = 0;
  double high = 1;

  [[nodiscard]] double share(double value) const { return high > low ? (value - low) / (high - low) : 0.5; }

  /// Round values within it, whose labels have room along `length` points.
  [[nodiscard]] std::vector<double> ticks(double length) const {
    const double extent = high - low;
    if (!std::isnormal(extent) || extent <= 1e-9 * std::abs(high)) return {low};
    const double power = std::pow(10, std::floor(std::log10(extent)) - 1);
    for (const double factor : {1, 2, 5, 10, 20, 50}) {
      const double step = factor * power;
      std::vector<double> values;
      double widest = 0;
      for (Index i = std::llround(std::ceil(low / step - 1e-6)); static_cast<double>(i) <= high / step + 1e-6;
           ++i)
        widest = std::max(widest,
                          text_width(label(values.emplace_back(static_cast<double>(i) * step)), quiet_font));
      if (step / extent * length >= std::max(widest + 8, length / 8) && !values.empty()) return values;
    }
    return {low};
  }

  [[nodiscard]] std::string label(double tick) const { return with_digits(tick, high > low ? 10 : 4); }
};

/// Where values of x and y fall in a box on the page.
struct Frame {
  Box box;
  Interval x;
  Interval y;

  /// Holds all of `points`, at least `padding` from its sides. With `is_to_scale`, both axes have one unit.
  static Frame around(const Eigen::MatrixX2d& points, const Box& box, const Eigen::Array2d& padding,
                      bool is_to_scale) {
    const Eigen::Array2d low = points.colwise().minCoeff();
    const Eigen::Array2d high = points.colwise().maxCoeff();
    Eigen::Array2d unit = (high - low) / (box.sizes().array() - 2 * padding);
    if (is_to_scale) unit.setConstant(unit.maxCoeff());
    const Eigen::Array2d middle = (low + high) / 2;
    const Eigen::Array2d reach = unit * box.sizes().array() / 2;
    return {box,
            {middle.x() - reach.x(), middle.x() + reach.x()},
            {middle.y() - reach.y(), middle.y() + reach.y()}};
  }

  [[nodiscard]] Point at(const Eigen::RowVector2d& point) const {
    return box.min() + box.sizes().cwiseProduct(Point(x.share(point.x()), 1 - y.share(point.y())));
  }
};

/// The shape that `points` fill, as height over width, held within bounds.
inline double height_ratio(const Eigen::MatrixX2d& points, double least, double most) {
  const Eigen::RowVector2d size = points.colwise().maxCoeff() - points.colwise().minCoeff();
  return size.x() > 0 ? std::clamp(size.y() / size.x(), least, most) : least;
}

/// What is left of `whole` once axes have their room.
inline Box within_axes(const Box& whole) { return {whole.min() + Point(34, 3), whole.max() - Point(4, 22)}; }

/// "PC1 (19.5%)".
inline std::string axis_title(const Lens& lens, Index axis) {
  if (axis >= lens.cols()) return "";
  const std::string name = lens.axis_names()[axis];
  return axis < lens.explained_variance.size() && std::isfinite(lens.explained_variance[axis])
             ? name + " (" + with_decimals(100 * lens.explained_variance[axis], 1) + "%)"
             : name;
}

inline void draw_axes(Canvas& canvas, const Frame& frame, const std::string& x_title,
                      const std::string& y_title) {
  const Box& box = frame.box;
  const Paint rule{.stroke = "#8c8c8c"};
  canvas.rectangle(box, rule);
  for (const double tick : frame.x.ticks(box.sizes().x())) {
    const Point foot(frame.at({tick, 0}).x(), box.max().y());
    canvas.line(foot, foot + Point(0, 2.5), rule);
    if (foot.x() + text_width(frame.x.label(tick), quiet_font) / 2 < box.max().x() + 8)
      canvas.text(foot + Point(0, 7.5), frame.x.label(tick), quiet_font, Anchor::middle);
  }
  for (const double tick : frame.y.ticks(box.sizes().y())) {
    const Point foot(box.min().x(), frame.at({0, tick}).y());
    const std::string label = frame.y.label(tick);
    Font font = quiet_font;
    font.size *= std::min(1.0, 20 / text_width(label, font));
    canvas.line(foot, foot - Point(2.5, 0), rule);
    canvas.text(foot - Point(4, 0), label, font, Anchor::end);
  }
  canvas.text({box.center().x(), box.max().y() + 17}, shortened(x_title, body_font, box.sizes().x()),
              body_font, Anchor::middle);
  canvas.upright_text({box.min().x() - 30, box.center().y()}, shortened(y_title, body_font, box.sizes().y()));
}

}  // namespace tmap::inline v0::detail::drawing
