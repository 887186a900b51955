#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tmap/figure/drawing/labels.hpp>
#include <tmap/figure/drawing/legend.hpp>
#include <tmap/figure/variable_names.hpp>

/// How variables look wherever they are the things drawn.
namespace tmap::inline v0::detail::drawing {

/// A colour for each group. It follows from the options alone, so that it is the same in every figure.
class GroupColours {
 public:
  explicit GroupColours(const FigureOptions& options) : options_(&options) {
    for (const auto& [variable, group] : options.groups)
      if (std::ranges::count(names_, group) == 0) names_.push_back(group);
    std::ranges::sort(names_.begin() + 2, names_.end());
  }

  std::string of(const std::string& variable, Source source) {
    const auto* entry = entry_for(variable, options_->groups);
    const Index group = entry == nullptr ? static_cast<Index>(source)
                                         : std::ranges::find(names_, entry->second) - names_.begin();
    used_.insert(std::min(group, std::ssize(class_colours)));
    return class_colour(group);
  }

  /// Lists those that were asked for, if there is more than one.
  void explain(Legend& legend) const {
    if (used_.size() < 2) return;
    for (const Index group : used_)
      legend.add_class(group < std::ssize(class_colours) ? names_[group] : "Other groups",
                       {class_colour(group)});
  }

 private:
  const FigureOptions* options_;
  Names names_{"Metadata", "Features"};
  std::set<Index> used_;
};

struct VariableMark {
  std::string name;
  Source source = Source::metadata;
  double score = 0;  ///< Its SAFE enriched score.
  bool is_labelled = false;
};

/// Draws each variable as a disc at its row of `points`, sized by its score and coloured by its group, and
/// adds the keys to `legend`. Earlier ones lie on top. Returns a sentence if labels had to be left out.
inline std::string draw_variables(Canvas& canvas, const std::vector<VariableMark>& marks,
                                  const Eigen::MatrixX2d& points, const Frame& frame, Legend& legend,
                                  const FigureOptions& options) {
  const double highest = std::max(1e-9, std::ranges::max(marks, {}, &VariableMark::score).score);
  const double largest = std::clamp(frame.box.sizes().x() / 70, 4.0, 6.5);
  const auto radius_of = [&](double score) {
    return std::lerp(1.3, largest, std::sqrt(std::max(0.0, score) / highest));
  };
  std::vector<Marker> markers;
  for (Index i = 0; const VariableMark& mark : marks) {
    const std::string label = mark.is_labelled ? label_of(mark.name, options) : "";
    markers.push_back({frame.at(points.row(i++)), radius_of(mark.score),
                       shortened(label, body_font, std::min(140.0, 0.45 * frame.box.sizes().x()))});
  }
  GroupColours colours(options);
  for (const bool is_labelled : {false, true}) {
    for (Index i = std::ssize(marks) - 1; i >= 0; --i) {
      if (marks[i].is_labelled != is_labelled) continue;
      const std::string colour = colours.of(marks[i].name, marks[i].source);
      canvas.circle(markers[i].centre, markers[i].radius,
                    is_labelled ? Paint{colour, ink_colour, 0.5} : Paint{colour, "#ffffff", 0.25, 0.5},
                    marks[i].name);
    }
  }
  const LabelPlacer labels(std::move(markers),
                           {frame.box.min() + Point(2, 2), frame.box.max() - Point(2, 2)});
  labels.draw(canvas);

  colours.explain(legend);
  const double round = Interval{0, highest}.ticks(200).back();
  legend.add_discs("SAFE enriched score", {{with_digits(round / 10, 6), radius_of(round / 10)},
                                           {with_digits(round, 6), radius_of(round)}});
  return labels.left_out() == 0 ? "" : " There is no room for " + counted(labels.left_out(), "label") + '.';
}

}  // namespace tmap::inline v0::detail::drawing
