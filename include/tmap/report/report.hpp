#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/report/findings_data.hpp>
#include <tmap/report/network_data.hpp>
#include <tmap/report/omissions_data.hpp>
#include <tmap/report/page.hpp>
#include <tmap/report/variables_data.hpp>
#include <tmap/version.hpp>

/// The explorer: one HTML file that works offline. It needs nlohmann-json's headers, which `tmap::formats`
/// brings.
namespace tmap::inline v0 {

/// Analyses that are already made, or made with other options. One that is null is made with the usual ones.
struct ReportFindings {
  const Strata* strata = nullptr;  ///< Usually by the table's features.
  const Strata* metadata_strata = nullptr;
  const ScoreOrdination* ordination = nullptr;
  const CoenrichmentNetwork* coenrichment = nullptr;
  /// Of all that was scored, for the totals, if the analysis holds only what `screen` kept.
  const Summary* ranking = nullptr;
};

namespace detail {

/// All that a page has, whether or not anything was scored.
inline Json report_data(const Network& network, const ReportExtent& extent, const ReportOptions& options,
                        const std::vector<Omission>& unused, const Execution& execution) {
  OmissionGroups left_out(extent.has_samples);
  for (const Omission& omission : options.left_out) left_out.add(omission);
  const std::vector<Omission> outside = outside_the_network(network);
  for (const Omission& omission : outside) left_out.add(omission);
  for (const Omission& omission : unused) left_out.add(omission);

  Json data = Json::object();
  data["version"] = version;
  data["title"] = options.title;
  data["parameters"] = json_of(origin(network).parameters);
  data["parameters"].update(json_of(options.parameters));
  data["counts"] = {{"samples", sample_count(network)},
                    {"covered", sample_count(network) - std::ssize(outside)},
                    {"nodes", num_vertices(network)},
                    {"edges", num_edges(network)},
                    {"components", component_count(network)}};
  data["notes"] = options.notes;
  data["leftOut"] = left_out.data();
  data["smallestGroup"] = extent.smallest_group;
  data["axes"] = axes_data(origin(network).lens);
  data["nodes"] = nodes_data(network, extent, options, execution);
  data["edges"] = edges_data(network, extent, options.limits.edges);
  if (extent.has_samples) data["samples"] = samples_data(network, extent);
  return data;
}

/// With no '<' in it, no name can end the data's element.
inline void write_page(std::ostream& out, const Json& data) {
  for (const std::string_view part : page_parts) out << part;
  out << R"(<script type="application/json" id="data">)";
  const std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string_view rest = text;
  for (std::size_t end = 0; (end = rest.find('<')) != std::string_view::npos; rest.remove_prefix(end + 1))
    out << rest.substr(0, end) << "\\u003c";
  out << rest << "</script>\n</body>\n</html>\n";
}

}  // namespace detail

/// The explorer of a network alone.
inline void write_report(std::ostream& out, const Network& network, const ReportOptions& options = {},
                         const Execution& execution = {}) {
  detail::write_page(
      out, detail::report_data(network, detail::report_extent(network, options), options, {}, execution));
}

/// The explorer of `analysis`, which scored `variables`.
inline void write_report(std::ostream& out, const Analysis& analysis, const Variables& variables,
                         const ReportOptions& options = {}, const ReportFindings& findings = {},
                         const Execution& execution = {}) {
  const Network& network = analysis.network;
  const Enrichment& enrichment = analysis.enrichment;
  detail::require_same_samples(network, variables);
  for (const Summary* summary : {&analysis.enriched, &analysis.declined})
    detail::require(std::ssize(*summary) == variables.size(), "the length of a summary", summary->size(),
                    "the number of variables");

  const detail::ReportExtent extent = detail::report_extent(network, options);
  detail::Json data = detail::report_data(network, extent, options, variables.left_out, execution);
  data["parameters"].update(detail::json_of(enrichment.parameters));
  data["parameters"]["alpha"] = enrichment.alpha;
  data["parameters"].emplace("null", variables.design.description());

  detail::VariablesData held(analysis, variables, extent, options, execution);
  const std::vector<Index> places = detail::places_among(held.chosen, variables.size());
  const auto strata = [&](const Strata* given, Source source) {
    return detail::strata_data(
        given != nullptr ? *given : stratify(network, variables, enrichment, source, execution), places,
        extent);
  };
  detail::Json& scored = data["scored"];
  scored["tally"] =
      detail::tally_data(findings.ranking != nullptr ? *findings.ranking : analysis.enriched, enrichment);
  scored["strata"].push_back(strata(findings.strata, Source::table));
  scored["strata"].push_back(strata(findings.metadata_strata, Source::metadata));
  scored["ordination"] = detail::ordination_data(
      findings.ordination != nullptr ? *findings.ordination
                                     : ordinate_scores(variables, enrichment, {}, 2, execution),
      places);
  scored["coenrichment"] = findings.coenrichment != nullptr
                               ? detail::coenrichment_data(*findings.coenrichment, places, options, execution)
                               : detail::coenrichment_data(coenrichment(variables, enrichment, {}, execution),
                                                           places, options, execution);
  scored["variables"] = std::move(held.list);
  detail::write_page(out, data);
}

}  // namespace tmap::inline v0
