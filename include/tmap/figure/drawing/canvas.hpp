#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <Eigen/Geometry>

#include <tmap/figure/drawing/lettering.hpp>
#include <tmap/io/xml_text.hpp>

namespace tmap::inline v0::detail::drawing {

/// From the top left corner of the page, with y running down.
using Point = Eigen::Vector2d;
using Box = Eigen::AlignedBox2d;
using Segment = std::pair<Point, Point>;

inline constexpr double points_per_millimetre = 72 / 25.4;

struct Paint {
  std::string fill = "none";
  std::string stroke = "none";
  double stroke_width = 0.5;
  double opacity = 1;
};

enum class Anchor { start, middle, end };

/// An SVG page of a fixed width, which is filled from the top down. It keeps to shapes, text and plain
/// attributes, which browsers, librsvg and drawing programs all treat alike.
class Canvas {
 public:
  Canvas(double millimetres, std::string_view title) : width_(millimetres * points_per_millimetre) {
    require(millimetres >= 60 && millimetres <= 2000, "the figure's width", millimetres,
            "from 60 to 2000 millimetres");
    paragraph(title, title_font);
    if (!title.empty()) take(4);
  }

  /// Between the margins.
  [[nodiscard]] double width() const { return width_ - 2 * margin; }

  /// The next strip of the page.
  Box take(double height) {
    const double top = std::exchange(bottom_, bottom_ + height);
    return {Point(margin, top), Point(width_ - margin, bottom_)};
  }

  void paragraph(std::string_view words, const Font& font = quiet_font) {
    for (const std::string& line : wrapped(words, font, width()))
      text({margin, take(font.line_height()).center().y()}, line, font);
  }

  /// In place of a drawing that has nothing to show.
  void notice(std::string_view words) {
    const Font font{8, false, quiet_font.colour};
    const Names lines = wrapped(words, font, width() - 20);
    const Box box = take(50 + font.line_height() * static_cast<double>(lines.size()));
    rectangle(box, {.fill = "#f5f5f5"});
    for (Point at(box.center().x(), box.min().y() + 30); const std::string& line : lines) {
      text(at, line, font, Anchor::middle);
      at.y() += font.line_height();
    }
  }

  /// `hint` is what a browser shows under the pointer.
  void circle(const Point& centre, double radius, const Paint& paint, std::string_view hint = "") {
    body_ += "<circle" + attribute("cx", centre.x()) + attribute("cy", centre.y()) + attribute("r", radius) +
             attributes(paint);
    body_ += hint.empty() ? "/>\n" : "><title>" + escaped(hint) + "</title></circle>\n";
  }

  void rectangle(const Box& box, const Paint& paint) {
    body_ += "<rect" + attribute("x", box.min().x()) + attribute("y", box.min().y()) +
             attribute("width", box.sizes().x()) + attribute("height", box.sizes().y()) + attributes(paint) +
             "/>\n";
  }

  void lines(std::span<const Segment> segments, const Paint& paint) {
    constexpr std::size_t most = 100;  // Renderers are slow on a path that crosses itself often.
    for (std::size_t first = 0; first < segments.size(); first += most) {
      body_ += "<path d=\"";
      for (const auto& [from, to] : segments.subspan(first, std::min(most, segments.size() - first)))
        body_ +=
            'M' + number(from.x()) + ' ' + number(from.y()) + 'L' + number(to.x()) + ' ' + number(to.y());
      body_ += '"' + attributes(paint) + "/>\n";
    }
  }

  void line(const Point& from, const Point& to, const Paint& paint) {
    lines(std::array{Segment(from, to)}, paint);
  }

  /// `at` is halfway up the letters.
  void text(const Point& at, std::string_view words, const Font& font = {}, Anchor anchor = Anchor::start) {
    add_text(attribute("x", at.x()) + attribute("y", at.y() + 0.34 * font.size), words, font, anchor);
  }

  /// Reading upwards.
  void upright_text(const Point& centre, std::string_view words, const Font& font = {}) {
    add_text(" transform=\"translate(" + number(centre.x() + 0.34 * font.size) + ' ' + number(centre.y()) +
                 ") rotate(-90)\"",
             words, font, Anchor::middle);
  }

  [[nodiscard]] std::string finish() const {
    const double height = bottom_ + margin;
    return message(R"(<?xml version="1.0" encoding="UTF-8"?>)", '\n',
                   R"(<svg xmlns="http://www.w3.org/2000/svg" width=")",
                   number(width_ / points_per_millimetre), R"(mm" height=")",
                   number(height / points_per_millimetre), R"(mm" viewBox="0 0 )", number(width_), ' ',
                   number(height),
                   R"(" font-family="Helvetica, Arial, sans-serif" text-rendering="geometricPrecision">)",
                   '\n', R"(<rect width="100%" height="100%" fill="#ffffff"/>)", '\n', body_, "</svg>\n");
  }

 private:
  static constexpr double margin = 6;

  static std::string number(double value) {
    return spelled(std::round(value * 100) / 100, std::chars_format::general, 9);
  }
  static std::string attribute(const std::string& name, double value) {
    return ' ' + name + "=\"" + number(value) + '"';
  }

  static std::string attributes(const Paint& paint) {
    std::string all = " fill=\"" + paint.fill + '"';
    if (paint.stroke != "none")
      all += " stroke=\"" + paint.stroke + '"' + attribute("stroke-width", paint.stroke_width);
    if (paint.opacity < 1)
      all += attribute(paint.fill == "none" ? "stroke-opacity" : "fill-opacity", paint.opacity);
    return all;
  }

  static std::string escaped(std::string_view words) {
    std::string safe;
    append_xml_text(safe, words);
    return safe;
  }

  void add_text(const std::string& place, std::string_view words, const Font& font, Anchor anchor) {
    if (words.empty()) return;
    body_ += "<text" + place + attribute("font-size", font.size) + attributes({std::string(font.colour)});
    if (font.is_bold) body_ += R"( font-weight="bold")";
    if (anchor != Anchor::start)
      body_ += anchor == Anchor::end ? R"( text-anchor="end")" : R"( text-anchor="middle")";
    body_ += '>' + escaped(words) + "</text>\n";
  }

  double width_;
  double bottom_ = margin;
  std::string body_;
};

}  // namespace tmap::inline v0::detail::drawing
