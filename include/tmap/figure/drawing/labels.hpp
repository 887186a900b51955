#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/figure/drawing/canvas.hpp>

namespace tmap::inline v0::detail::drawing {

/// A disc on the page. Its label may be empty.
struct Marker {
  Point centre;
  double radius = 0;
  std::string label{};
};

/// Finds each label a place inside a frame, where it meets no other label and no labelled marker. It prefers
/// places that are near, that hide few other markers, and whose leader lines cross nothing.
class LabelPlacer {
 public:
  /// Earlier markers choose first.
  LabelPlacer(std::vector<Marker> markers, const Box& frame) : markers_(std::move(markers)), frame_(frame) {
    for (Index i = 0; i < std::ssize(markers_); ++i)
      if (!markers_[i].label.empty()) labels_.push_back({i, {}});
    // In later rounds each chooses again, knowing where the others went.
    for (int round = 0; round < 4; ++round) {
      for (Label& label : labels_) {
        label.place.reset();
        label.place = best_place(markers_[label.marker]);
      }
    }
  }

  /// Labels for which there is no room.
  [[nodiscard]] Index left_out() const {
    return std::ranges::count_if(labels_, [](const Label& label) { return !label.place; });
  }

  void draw(Canvas& canvas) const {
    for (const auto& [marker, place] : labels_)
      if (place && place->leader)
        canvas.line(place->leader->first, place->leader->second, {.stroke = "#444444", .stroke_width = 0.35});
    for (const auto& [marker, place] : labels_) {
      if (!place) continue;
      canvas.rectangle(place->box, {.fill = "#ffffff", .opacity = 0.7});
      canvas.text(place->box.center(), markers_[marker].label, body_font, Anchor::middle);
    }
  }

 private:
  struct Place {
    Box box;
    std::optional<Segment> leader;
  };

  struct Label {
    Index marker;
    std::optional<Place> place;
  };

  static bool crosses(const Segment& a, const Segment& b) {
    const auto straddles = [](const Segment& line, const Segment& ends) {
      const Point normal(line.first.y() - line.second.y(), line.second.x() - line.first.x());
      return normal.dot(ends.first - line.first) * normal.dot(ends.second - line.first) < 0;
    };
    return straddles(a, b) && straddles(b, a);
  }

  static bool crosses(const Segment& line, const Box& box) {
    return crosses(line, Segment{box.min(), box.max()}) ||
           crosses(line, Segment{box.corner(Box::TopLeft), box.corner(Box::BottomRight)});
  }

  static constexpr double forbidden = std::numeric_limits<double>::infinity();

  [[nodiscard]] double cost_among_labels(const Place& place) const {
    double cost = 0;
    for (const auto& [marker, other] : labels_) {
      if (!other) continue;
      const Point gap = (other->box.min() - place.box.max()).cwiseMax(place.box.min() - other->box.max());
      if (gap.x() < 3 && gap.y() < 0) return forbidden;
      if (other->leader && crosses(*other->leader, place.box)) cost += 150;
      if (place.leader && crosses(*place.leader, other->box)) cost += 150;
      if (place.leader && other->leader && crosses(*place.leader, *other->leader)) cost += 25;
    }
    return cost;
  }

  [[nodiscard]] double cost_among_markers(const Place& place, const Marker& own) const {
    double cost = 0;
    for (const Marker& marker : markers_) {
      const double gap = place.box.exteriorDistance(marker.centre) - marker.radius;
      if (gap < 0 && !marker.label.empty()) return forbidden;
      if (gap < 0) cost += 12;
      // A label beside two markers could be either's.
      if (gap < 4 && &marker != &own) cost += marker.label.empty() ? 2 : 6 * (4 - gap);
    }
    return cost;
  }

  [[nodiscard]] std::optional<Place> best_place(const Marker& marker) const {
    const Point half(text_width(marker.label, body_font) / 2 + 0.5, 4.3);
    std::optional<Place> best;
    double least = forbidden;
    constexpr int directions = 24;
    for (const double gap : {1.0, 7.0, 12.0, 18.0, 26.0, 36.0, 48.0, 62.0, 80.0, 100.0, 130.0}) {
      for (int turn = 0; turn < directions && gap < least; ++turn) {
        const double angle = 2 * std::numbers::pi * turn / directions;
        const Point outward(std::cos(angle), std::sin(angle));
        const Point tip = marker.centre + (marker.radius + gap) * outward;
        const Point centre = tip + half.cwiseProduct((3 * outward).cwiseMax(-1).cwiseMin(1));
        Place place{Box(centre - half, centre + half), {}};
        if (!frame_.contains(place.box)) continue;
        if (gap > 1) place.leader = Segment(marker.centre + marker.radius * outward, tip);
        double cost = gap + 4 * std::abs(outward.y()) + cost_among_labels(place);
        if (cost < least) cost += cost_among_markers(place, marker);
        if (cost >= least) continue;
        least = cost;
        best = place;
      }
    }
    return best;
  }

  std::vector<Marker> markers_;
  Box frame_;
  std::vector<Label> labels_;
};

}  // namespace tmap::inline v0::detail::drawing
