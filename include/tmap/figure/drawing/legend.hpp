#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/figure/drawing/axes.hpp>
#include <tmap/figure/drawing/palette.hpp>

namespace tmap::inline v0::detail::drawing {

/// Keys that flow like words, in lines of a given width.
class Legend {
 public:
  explicit Legend(double width) : width_(width) {}

  [[nodiscard]] double height() const { return keys_.empty() ? 0 : next_.y() + line_height_; }

  /// `count` follows the name, and is never cut off.
  void add_class(const std::string& name, const Paint& paint, const std::string& count = "") {
    const std::string label = shortened(name, body_font, width_ - 10 - text_width(count, body_font)) + count;
    add(9 + text_width(label, body_font), 10.5, [=](Canvas& canvas, const Point& at) {
      canvas.circle(at + Point(3, 0), 2.8, paint);
      canvas.text(at + Point(9, 0), label);
    });
  }

  void add_ramp(const std::string& caption, const Ramp& ramp, Interval range) {
    const std::string label = shortened(caption, body_font, width_ / 3);
    const double indent = text_width(label, body_font) + 8;
    const double length = std::min(110.0, width_ - indent - 14);
    add(indent + length + 6, 19, [=](Canvas& canvas, const Point& at) {
      canvas.text(at, label);
      const Point corner = at + Point(indent, -3);
      // Each slice runs on under the next, so that no seam shows.
      constexpr int slices = 55;
      for (int slice = 0; slice < slices; ++slice) {
        const double value = std::lerp(range.low, range.high, (slice + 0.5) / slices);
        canvas.rectangle({corner + Point(length * slice / slices, 0),
                          corner + Point(length * std::min(slice + 2, slices) / slices, 6)},
                         {colour_at(ramp, range.share(value))});
      }
      for (const double tick : range.ticks(length)) {
        const Point foot = corner + Point(length * range.share(tick), 6);
        canvas.line(foot, foot + Point(0, 2), {.stroke = "#8c8c8c"});
        canvas.text(foot + Point(0, 6), range.label(tick), quiet_font, Anchor::middle);
      }
    });
  }

  /// Lines later keys up in columns that hold a class with a label as wide as this.
  void align_for(double label_width) { column_width_ = std::min(width_, label_width) + 9 + gap + 0.1; }

  /// Examples of a value and the radius, or the width of line, that stands for it.
  using Examples = std::vector<std::pair<std::string, double>>;

  void add_discs(const std::string& caption, const Examples& examples) {
    add_examples(
        caption, examples, [](double radius) { return 2 * radius; },
        [](Canvas& canvas, const Point& at, double radius) {
          canvas.circle(at + Point(radius, 0), radius, {.stroke = other_colour});
        });
  }

  void add_strokes(const std::string& caption, const Examples& examples, const Paint& paint) {
    add_examples(
        caption, examples, [](double /*width*/) { return 11.0; },
        [paint](Canvas& canvas, const Point& at, double width) {
          canvas.line(at, at + Point(11, 0), {"none", paint.stroke, width, paint.opacity});
        });
  }

  void draw(Canvas& canvas, const Point& corner) const {
    for (const Key& key : keys_) key.draw(canvas, corner + key.place + Point(0, 5));
  }

  /// On the next strip of the page.
  void draw(Canvas& canvas) const {
    if (!keys_.empty()) draw(canvas, canvas.take(height() + 8).min() + Point(0, 7));
  }

 private:
  /// Is given the left end of the key, halfway up its text.
  using Draw = std::function<void(Canvas&, const Point&)>;

  static constexpr double gap = 9;

  struct Key {
    Point place;
    Draw draw;
  };

  void add(double width, double height, Draw draw) {
    if (next_.x() > 0 && next_.x() + std::max(width, column_width_ - gap) > width_)
      next_ = {0, next_.y() + std::exchange(line_height_, 0)};
    keys_.push_back({next_, std::move(draw)});
    next_.x() += std::ceil((width + gap) / column_width_) * column_width_;
    line_height_ = std::max(line_height_, height);
  }

  void add_examples(const std::string& caption, Examples examples, double (*width_of)(double),
                    const std::function<void(Canvas&, const Point&, double)>& draw_mark) {
    examples.erase(std::ranges::unique(examples, {}, &Examples::value_type::first).begin(), examples.end());
    std::vector<double> starts{text_width(caption, body_font) + 5};
    for (const auto& [label, size] : examples)
      starts.push_back(starts.back() + width_of(size) + text_width(label, quiet_font) + 7);
    add(starts.back() - 5, 14, [=](Canvas& canvas, const Point& at) {
      canvas.text(at, caption);
      for (std::size_t i = 0; const auto& [label, size] : examples) {
        const Point start = at + Point(starts[i++], 0);
        draw_mark(canvas, start, size);
        canvas.text(start + Point(width_of(size) + 2, 0), label, quiet_font);
      }
    });
  }

  double width_;
  double column_width_ = 1;
  std::vector<Key> keys_;
  Point next_{0, 0};
  double line_height_ = 0;
};

}  // namespace tmap::inline v0::detail::drawing
