#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <tmap/figure/drawing/canvas.hpp>
#include <tmap/formats/xml.hpp>

#include "support.hpp"

/// An SVG document as Expat reads it, which it does only if the XML is well formed.
struct Drawn {
  using Box = Eigen::AlignedBox2d;

  struct Text {
    std::string words;
    Box box;
  };

  struct Disc {
    Eigen::Vector2d centre;
    double radius = 0;
    std::string fill;
    std::string stroke;
    std::string hint;
  };

  Box page;
  std::vector<Text> texts;
  std::vector<Disc> discs;
  std::vector<std::pair<Box, std::string>> rectangles;  ///< With their fills.
  std::map<std::string, Index> elements;

  explicit Drawn(const std::string& svg) {
    std::map<std::string, std::string> open;
    const auto start = [&](std::string_view element, const tmap::detail::XmlAttributes& attributes) {
      ++elements[std::string(element)];
      for (const char* name : {"x", "y", "cx", "cy", "r", "width", "height", "fill", "stroke", "font-size",
                               "font-weight", "text-anchor", "transform", "viewBox"})
        open[name] = attributes[name];
      const auto number = [&](const char* name) { return std::stod(open[name]); };
      if (element == "svg") page = {Eigen::Vector2d(0, 0), pair_in(open["viewBox"].substr(4))};
      if (element == "circle")
        discs.push_back({{number("cx"), number("cy")}, number("r"), open["fill"], open["stroke"], ""});
      if (element != "rect" || open["x"].empty()) return;
      const Eigen::Vector2d corner(number("x"), number("y"));
      rectangles.emplace_back(Box(corner, corner + Eigen::Vector2d(number("width"), number("height"))),
                              open["fill"]);
    };
    const auto end = [&](std::string_view element, std::string_view words) {
      if (element == "title") discs.back().hint = words;
      if (element == "text") texts.push_back({std::string(words), box_of(words, open)});
    };
    tmap::detail::read_xml({"figure", svg}, {start, end});
    for (const char* bad : {"\"nan", "-nan", "\"inf", "-inf"}) CHECK(svg.find(bad) == std::string::npos);
  }

  [[nodiscard]] bool says(const std::string& words) const {
    return std::ranges::count(texts, words, &Text::words) > 0;
  }

  [[nodiscard]] Box box_of(const std::string& words) const {
    REQUIRE_MESSAGE(says(words), "nothing says ", words);
    return std::ranges::find(texts, words, &Text::words)->box;
  }

  /// All text lies on the page, and none on other text.
  void check_legible() const {
    Names faults;
    for (auto text = texts.begin(); text != texts.end(); ++text) {
      if (!page.contains(text->box)) faults.push_back(text->words + " is off the page");
      for (auto other = texts.begin(); other != text; ++other)
        if (other->box.intersects(text->box)) faults.push_back(text->words + " meets " + other->words);
    }
    CHECK_MESSAGE(faults.empty(), tmap::detail::quote_some(faults));
  }

 private:
  static Eigen::Vector2d pair_in(const std::string& numbers) {
    return {std::stod(numbers), std::stod(numbers.substr(numbers.find(' ')))};
  }

  static Box box_of(std::string_view words, const std::map<std::string, std::string>& attributes) {
    const double size = std::stod(attributes.at("font-size"));
    const double width =
        tmap::detail::drawing::text_width(words, {size, attributes.at("font-weight") == "bold"});
    if (const std::string& turn = attributes.at("transform"); !turn.empty()) {
      const Eigen::Vector2d foot = pair_in(turn.substr(turn.find('(') + 1));
      return {foot - Eigen::Vector2d(0.75 * size, width / 2), foot + Eigen::Vector2d(0.2 * size, width / 2)};
    }
    const std::map<std::string, double> shares_before{{"", 0}, {"middle", 0.5}, {"end", 1}};
    const Eigen::Vector2d start(
        std::stod(attributes.at("x")) - width * shares_before.at(attributes.at("text-anchor")),
        std::stod(attributes.at("y")));
    return {start - Eigen::Vector2d(0, 0.75 * size), start + Eigen::Vector2d(width, 0.2 * size)};
  }
};
