#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/parameters.hpp>
#include <tmap/filter/filter.hpp>

namespace tmap::inline v0 {

/// The axes of several lenses of the same samples, side by side. A repeated axis name gets a prime.
inline Lens join_lenses(std::span<const Lens> lenses) {
  detail::require(!lenses.empty(), "the number of lenses", lenses.size(), "at least 1");
  if (lenses.size() == 1) return lenses[0];
  Lens joined(lenses[0].rows(), 0);
  for (const Lens& lens : lenses) {
    detail::require(lens.rows() == joined.rows(), "the length of a lens", lens.rows(), "that of the first");
    joined.conservativeResize(Eigen::NoChange, joined.cols() + lens.cols());
    joined.rightCols(lens.cols()) = lens;
    joined.landmarks = std::max(joined.landmarks, lens.landmarks);
    for (std::string name : lens.axis_names()) {
      while (std::ranges::count(joined.axes, name) > 0) name += '\'';
      joined.axes.push_back(std::move(name));
    }
  }
  return joined;
}

namespace detail {

/// Adds one of several filters' parameters. Their names are joined by commas.
inline void add_filter_parameters(Parameters& all, Parameters one) {
  const auto name = one.try_emplace("filter", "custom").first;
  if (const auto names = all.find("filter"); names != all.end()) {
    names->second = std::get<std::string>(names->second) + ',' + std::get<std::string>(name->second);
  }
  all.merge(one);
}

}  // namespace detail

/// Several filters as one: `Joined{Pcoa{1}, L1Centrality{}}`.
template <Filter... Filters>
class Joined {
 public:
  explicit Joined(Filters... filters) : filters_(std::move(filters)...) {}

  template <Space S>
  Lens operator()(const S& space, const Execution& execution = {}) const {
    const auto apply_each = [&](const Filters&... filters) {
      return std::vector<Lens>{apply_filter(filters, space, execution)...};
    };
    return join_lenses(std::apply(apply_each, filters_));
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters all;
    std::apply(
        [&](const Filters&... filters) {
          (detail::add_filter_parameters(all, detail::parameters_of(filters)), ...);
        },
        filters_);
    return all;
  }

 private:
  std::tuple<Filters...> filters_;
};

}  // namespace tmap::inline v0
