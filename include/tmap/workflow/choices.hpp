#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tmap/tmap.hpp>
#include <tmap/workflow/settings.hpp>

/// Policies by name. Each kind is behind one type, so a policy is compiled once, not once per combination.
namespace tmap::inline v0 {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

template <class Value>
Names names_of(const std::vector<Named<Value>>& choices) {
  Names names;
  for (const Named<Value>& choice : choices) names.emplace_back(choice.name);
  return names;
}

/// `kind` is what to call it in a complaint.
template <class Value>
Value choose(const std::vector<Named<Value>>& choices, std::string_view name, std::string_view kind) {
  const auto found = std::ranges::find(choices, name, &Named<Value>::name);
  if (found != choices.end()) return found->value;
  throw InvalidArgument(detail::message("there is no ", kind, " called ", detail::quote(name),
                                        "; choose from ",
                                        detail::quote_some(names_of(choices), choices.size())));
}

using MakeSpace = AnySpace (*)(const StudyTables&, const RunSettings&);

namespace detail {

template <class M>
Named<MakeSpace> plain_metric() {
  return {M::name, [](const StudyTables& tables, const RunSettings& /*settings*/) -> AnySpace {
            return TableSpace(tables.normalized, M{});
          }};
}

template <class M>
Named<MakeSpace> tree_metric() {
  return {M::name, [](const StudyTables& tables, const RunSettings& settings) -> AnySpace {
            if (!tables.tree) throw InvalidArgument(message(M::name, " needs a tree; give one with --tree"));
            M metric{*tables.tree};
            if constexpr (requires { metric.alpha; }) metric.alpha = settings.metric.unifrac_alpha;
            return TableSpace(tables.tips, metric);
          }};
}

}  // namespace detail

inline std::vector<Named<MakeSpace>> metric_choices() {
  using detail::plain_metric;
  using detail::tree_metric;
  return {plain_metric<BrayCurtis>(),
          plain_metric<Canberra>(),
          plain_metric<Chebyshev>(),
          plain_metric<Cityblock>(),
          plain_metric<Correlation>(),
          plain_metric<Cosine>(),
          plain_metric<Euclidean>(),
          plain_metric<Hamming>(),
          plain_metric<JensenShannon>(),
          plain_metric<Mahalanobis>(),
          {Minkowski::name,
           [](const StudyTables& tables, const RunSettings& settings) -> AnySpace {
             return TableSpace(tables.normalized, settings.metric.minkowski);
           }},
          plain_metric<StandardizedEuclidean>(),
          plain_metric<SquaredEuclidean>(),
          plain_metric<Dice>(),
          plain_metric<Jaccard>(),
          plain_metric<RogersTanimoto>(),
          plain_metric<RussellRao>(),
          plain_metric<SokalSneath>(),
          plain_metric<Yule>(),
          {Aitchison::name,
           [](const StudyTables& tables, const RunSettings& settings) -> AnySpace {
             return TableSpace(tables.counts, Aitchison{settings.preparation.pseudocount});
           }},
          tree_metric<UnweightedUnifrac>(),
          tree_metric<WeightedUnifrac>(),
          tree_metric<WeightedNormalizedUnifrac>(),
          tree_metric<GeneralizedUnifrac>()};
}

inline bool refuses_empty_samples(std::string_view metric) {
  return detail::is_one_of(metric, {BrayCurtis::name, JensenShannon::name, Cosine::name, Correlation::name});
}

using ChosenFilter = std::variant<Pcoa, Pca, Mds, Tsne, Umap, L1Centrality, LInfinityCentrality,
                                  GaussianDensity, NeighbourDensity, Columns>;

/// The others use distances alone.
inline bool uses_features(std::string_view filter) { return detail::is_one_of(filter, {"pca", "columns"}); }

inline std::vector<Named<ChosenFilter>> filter_choices(const FilterSettings& options = {},
                                                       std::uint64_t seed = 0,
                                                       Index exact_up_to = most_exact_samples) {
  return {{"pcoa", Pcoa{options.components, options.pcoa_axes, exact_up_to}},
          {"pca", Pca{options.components}},
          {"mds", Mds{options.components}},
          {"tsne", Tsne{.components = options.components, .perplexity = options.perplexity, .seed = seed}},
          {"umap", Umap{.components = options.components,
                        .neighbours = options.neighbours,
                        .min_distance = options.min_distance,
                        .seed = seed}},
          {"l1_centrality", L1Centrality{}},
          {"linf_centrality", LInfinityCentrality{}},
          {"gaussian_density", options.density},
          {"knn_density", NeighbourDensity{options.neighbours}},
          {"columns", options.columns}};
}

namespace detail {

/// Of the lens that the chosen filters make together.
inline Index axis_count(const FilterSettings& options) {
  const auto axes_of = [](const auto& filter) -> Index {
    if constexpr (requires { filter.axes; })
      if (!filter.axes.empty()) return std::ssize(filter.axes);
    if constexpr (requires { filter.components; }) {
      return filter.components;
    } else if constexpr (requires { filter.features; }) {
      return std::ssize(filter.features);
    } else {
      return 1;
    }
  };
  Index axes = 0;
  for (const std::string& name : options.names)
    axes += std::visit(axes_of, choose(filter_choices(options), name, "filter"));
  return axes;
}

}  // namespace detail

struct ChosenCover {
  std::variant<GridCover, BalancedCover, BallCover> chosen;

  Cells operator()(const Lens& lens) const {
    return std::visit([&](const auto& cover) { return cover(lens); }, chosen);
  }

  [[nodiscard]] std::vector<ChosenCover> candidates(const Lens& lens) const {
    std::vector<ChosenCover> covers;
    std::visit(
        [&](const auto& cover) {
          for (const auto& candidate : cover.candidates(lens)) covers.push_back({candidate});
        },
        chosen);
    return covers;
  }

  [[nodiscard]] ChosenCover nearby(double jitter, Random& random) const {
    return std::visit([&](const auto& cover) { return ChosenCover{cover.nearby(jitter, random)}; }, chosen);
  }

  [[nodiscard]] Parameters parameters() const {
    return std::visit([](const auto& cover) { return cover.parameters(); }, chosen);
  }
};

inline std::vector<Named<ChosenCover>> cover_choices(const CoverSettings& options = {}) {
  return {{"grid", {options.grid}},
          {"balanced", {BalancedCover{options.grid.resolution, options.grid.overlap}}},
          {"ball", {options.ball}}};
}

struct ChosenClusterer {
  std::variant<Dbscan, Hdbscan, Linkage, KMedoids, OneCluster> chosen;

  Labels operator()(const AnySpace& space, Ids cell, const Execution& execution) const {
    return std::visit(
        [&](const auto& clusterer) {
          return detail::call_with_optional_context<Labels>(execution, clusterer, space, cell);
        },
        chosen);
  }

  [[nodiscard]] ChosenClusterer prepare(const AnySpace& space, const Execution& execution) const {
    return std::visit(
        [&](const auto& clusterer) {
          return ChosenClusterer{prepare_clusterer(clusterer, space, execution)};
        },
        chosen);
  }

  [[nodiscard]] std::vector<ChosenClusterer> fallbacks(Index samples) const {
    std::vector<ChosenClusterer> lenient;
    std::visit(
        [&](const auto& clusterer) {
          for (const auto& fallback : detail::clusterer_fallbacks(clusterer, samples))
            lenient.push_back({fallback});
        },
        chosen);
    return lenient;
  }

  [[nodiscard]] ChosenClusterer nearby(double jitter, Random& random) const {
    return std::visit(
        [&](const auto& clusterer) { return ChosenClusterer{detail::nearby(clusterer, jitter, random)}; },
        chosen);
  }

  [[nodiscard]] Parameters parameters() const {
    return std::visit([](const auto& clusterer) { return clusterer.parameters(); }, chosen);
  }
};

inline std::vector<Named<ChosenClusterer>> clusterer_choices(const ClustererSettings& options = {}) {
  const auto linkage = [&](Link link) -> Named<ChosenClusterer> {
    return {name(link), {Linkage{link, options.linkage.height, options.linkage.bins}}};
  };
  return {{"dbscan", {options.dbscan}}, {"hdbscan", {options.hdbscan}}, linkage(Link::single),
          linkage(Link::average),       linkage(Link::complete),        {"kmedoids", {options.k_medoids}},
          {"one", {OneCluster{}}}};
}

}  // namespace tmap::inline v0
