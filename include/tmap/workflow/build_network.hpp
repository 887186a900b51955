#pragma once

#include <string>
#include <string_view>

#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>
#include <tmap/workflow/settings.hpp>
#include <tmap/workflow/study.hpp>

namespace tmap::inline v0 {

/// `table` under the metric of that name.
inline AnySpace named_space(const Table& table, std::string_view metric) {
  if (metric == BrayCurtis::name) return TableSpace(table, BrayCurtis{});
  if (metric == Euclidean::name) return TableSpace(table, Euclidean{});
  throw InvalidArgument("there is no metric called " + detail::quote(metric) +
                        "; choose braycurtis or euclidean");
}

/// The network of a study under policies chosen at run time. Every metric is behind one `AnySpace`, so each
/// policy is compiled once, not once per combination.
inline Network build_network(const Study& study, const RunSettings& settings,
                             const Execution& execution = {}) {
  const auto space_of = [&](const std::string& metric) -> AnySpace {
    if (metric != "given" && study.table) {
      return detail::blaming(settings.files.table.string(),
                             [&] { return named_space(*study.table, metric); });
    }
    if (!study.distances) throw InvalidArgument("the metric 'given' needs a file of distances");
    return *study.distances;
  };
  const std::string metric = study.distances ? "given" : settings.metric;
  const std::string cluster_metric = study.table ? settings.cluster_metric : "given";
  const AnySpace cluster_space = space_of(cluster_metric);

  Parameters parameters{{"cluster_metric", cluster_metric}};
  const Lens lens = study.lens ? *study.lens : apply_filter(settings.pcoa, space_of(metric), execution);
  if (!study.lens) {
    detail::record(settings.pcoa, parameters);
    parameters["metric"] = metric;
  }
  const Mapper mapper{GivenLens{lens}, settings.cover,  settings.dbscan,
                      DefaultMetric{}, DefaultMetric{}, settings.keep_noise};
  Network network = mapper(cluster_space, execution);
  parameters.merge(network[boost::graph_bundle].parameters);
  network[boost::graph_bundle].parameters = std::move(parameters);
  return network;
}

}  // namespace tmap::inline v0
