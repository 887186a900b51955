#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <system_error>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/analysis/coenrichment.hpp>
#include <tmap/analysis/score_ordination.hpp>
#include <tmap/data/taxonomy.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/figure/colouring.hpp>
#include <tmap/figure/drawing/order.hpp>
#include <tmap/formats/saved_network.hpp>
#include <tmap/formats/xml.hpp>
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/plot/result_table.hpp>

namespace tmap::inline v0::detail {

/// Reads a run's files back, as far as figures need them. Variables are numbered by their rows in the
/// summary.
class SavedResults {
 public:
  /// `direction` chooses the summary and the scores.
  SavedResults(const std::filesystem::path& folder, Direction direction)
      : folder_(whole_results(folder)), direction_(direction) {
    if (!has("run.json"))
      throw FileError(folder.string() + ": there is no run.json in it; give the --out folder of 'tmap run'");
    if (has(summary_name())) read_summary();
  }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] bool is_scored() const { return !summary_.empty(); }

  [[nodiscard]] const Summary& summary() const {
    require_file(summary_name());
    return summary_;
  }

  /// Of the features that have one.
  [[nodiscard]] const Taxonomy& taxonomy() const { return taxonomy_; }

  [[nodiscard]] Network network() const { return tmap::load_network(path("network.json")); }

  /// What `read` makes of run.json.
  template <class Read>
  [[nodiscard]] auto from_record(Read read) const {
    try {
      return read(nlohmann::json::parse(Input(path("run.json")).take_all()));
    } catch (const nlohmann::json::exception&) {
      throw FileError(path("run.json").string() + ": the record is damaged; run again");
    }
  }

  [[nodiscard]] std::uint64_t seed() const {
    return from_record([](const nlohmann::json& record) { return record.value("seed", std::uint64_t{0}); });
  }

  /// Throws if the run was of a wide table, and did not keep the scores by node of one of `names`.
  void require_kept(const Names& names) const {
    const Index nodes = from_record([](const nlohmann::json& record) {
      const nlohmann::json counts = record.value("counts", nlohmann::json::object());
      return counts.contains("variables_by_node") ? counts.at("nodes").get<Index>() : 0;
    });
    if (nodes > 0) static_cast<void>(scores(names, nodes));
  }

  /// `names` must be in the summary.
  [[nodiscard]] std::vector<Colouring> scores(const Names& names, Index nodes) const {
    const std::string file = direction_ == Direction::enriched ? "scores.tsv" : "scores_declined.tsv";
    const ResultTable scores = table(file, names);
    scores.require_nodes(nodes);
    std::vector<Colouring> colourings;
    for (const std::string& name : names) {
      const Index significant = summary_[rows_.at(name)].enriched_nodes;
      if (!scores.has(name)) {
        throw FileError(message(path(file).string(), ": there are no scores for ", quote(name),
                                significant == 0
                                    ? ", which is significant nowhere; --kind mean shows its values"
                                    : "; run again with a higher --keep-scores, or with it in --focus"));
      }
      // A score falls as q rises, so the significant nodes are those that score highest.
      NodeScores found{name, scores.numbers(name), {}, direction_};
      found.significant = drawing::rising_order(nodes, [&](Index node) { return -found.values[node]; });
      found.significant.resize(std::min(significant, nodes));
      colourings.emplace_back(std::move(found));
    }
    return colourings;
  }

  /// Node means of those of `names` that network.graphml holds, which are the leading variables.
  [[nodiscard]] std::map<std::string, Eigen::VectorXd> means(const Names& names, Index nodes) const {
    std::map<std::string, Eigen::VectorXd> found;
    std::map<std::string, Eigen::VectorXd*, std::less<>> of_key;
    Eigen::VectorXd* column = nullptr;
    Index node = -1;
    const auto start = [&](std::string_view element, const XmlAttributes& attributes) {
      const std::string_view name = attributes["attr.name"];
      if (name.starts_with("mean ") && std::ranges::count(names, name.substr(5)) > 0)
        of_key.emplace(attributes["id"],
                       &(found[std::string(name.substr(5))] = Eigen::VectorXd::Constant(nodes, missing)));
      if (element == "node") ++node;
      const auto key = of_key.find(attributes["key"]);
      column = key == of_key.end() || node < 0 || node >= nodes ? nullptr : key->second;
    };
    const auto end = [&](std::string_view /*element*/, std::string_view text) {
      if (column != nullptr)
        (*std::exchange(column, nullptr))[node] = NumberReader().read(text).value_or(missing);
    };
    read_xml(path("network.graphml"), {start, end});
    if (node + 1 != nodes)
      throw FileError(path("network.graphml").string() +
                      ": its nodes are not those of network.json; run again");
    return found;
  }

  [[nodiscard]] NodeClasses strata(const std::string& column, std::string title, Index nodes) const {
    const ResultTable strata = table("strata.tsv", {column});
    strata.require_nodes(nodes);
    return {std::move(title), strata.texts(column), "Nothing enriched"};
  }

  /// With a column of enterotypes, or with no column if none were asked for.
  [[nodiscard]] Metadata enterotypes() const {
    const ResultTable samples = table("sample_strata.tsv", {"sample", "enterotype"});
    if (!samples.has("enterotype")) return {};
    return {samples.texts("sample"), {{"Enterotype", samples.texts("enterotype"), true}}};
  }

  [[nodiscard]] ScoreOrdination ordination() const {
    const ResultTable points = table("ordination.tsv", {"name", "PC1", "PC2"});
    ScoreOrdination found{variables_in(points, "name"), Eigen::MatrixXd(points.rows(), 2)};
    found.positions.axes = {"PC1", "PC2"};
    for (const Index axis : {0, 1}) found.positions.col(axis) = points.numbers(found.positions.axes[axis]);
    const std::vector shares = from_record([](const nlohmann::json& record) {
      return record.value("ordination_explained_variance", std::vector<nlohmann::json>());
    });
    found.positions.explained_variance.resize(std::ssize(shares));
    for (Index axis = 0; const nlohmann::json& share : shares)
      found.positions.explained_variance[axis++] = share.is_number() ? share.get<double>() : missing;
    return found;
  }

  [[nodiscard]] CoenrichmentNetwork coenrichment() const {
    const ResultTable pairs = table("coenrichment.tsv", {"source", "target", "weight"});
    CoenrichmentNetwork graph;
    std::map<Index, std::size_t> vertices;
    const auto vertex_of = [&](Index variable) {
      const SummaryRow& row = summary_[variable];
      if (!vertices.contains(variable))
        vertices[variable] =
            add_vertex({row.name, row.source, variable, row.enriched_nodes, row.enriched_score}, graph);
      return vertices[variable];
    };
    const std::vector<Index> sources = variables_in(pairs, "source");
    const std::vector<Index> targets = variables_in(pairs, "target");
    const Eigen::VectorXd weights = pairs.numbers("weight");
    for (Index pair = 0; pair < pairs.rows(); ++pair) {
      const std::size_t first = vertex_of(sources[pair]);
      add_edge(first, vertex_of(targets[pair]), {weights[pair]}, graph);
    }
    return graph;
  }

 private:
  [[nodiscard]] std::string summary_name() const {
    return direction_ == Direction::enriched ? "summary.tsv" : "summary_declined.tsv";
  }

  [[nodiscard]] bool has(const std::string& name) const {
    std::error_code ignored;
    return exists(path(name), ignored);
  }

  void require_file(const std::string& name) const {
    if (has(name)) return;
    throw FileError(path(name).string() +
                    ": there is no such file; this figure needs the results of 'tmap run' or 'tmap enrich'");
  }

  [[nodiscard]] ResultTable table(const std::string& name, const Names& wanted) const {
    require_file(name);
    return {path(name), wanted};
  }

  [[nodiscard]] std::vector<Index> variables_in(const ResultTable& table, const std::string& column) const {
    std::vector<Index> variables;
    for (const std::string& name : table.texts(column)) {
      if (!rows_.contains(name))
        table.fail_at(std::ssize(variables), quote(name), " is not in ", summary_name());
      variables.push_back(rows_.at(name));
    }
    return variables;
  }

  void read_summary() {
    const ResultTable rows =
        table(summary_name(), {"name", "source", "number of enriched nodes", "SAFE enriched score",
                               "association q", "effect size", "lineage"});
    const Eigen::VectorXd scores = rows.numbers("SAFE enriched score");
    const Eigen::VectorXd q = rows.numbers("association q", true);
    const Eigen::VectorXd effects = rows.numbers("effect size", true);
    for (Index i = 0; i < rows.rows(); ++i) {
      const std::string& variable = rows.texts("name")[i];
      const auto nodes = whole_number(rows.texts("number of enriched nodes")[i]);
      const std::string& source = rows.texts("source")[i];
      if (!is_one_of(source, {name(Source::metadata), name(Source::table)}))
        rows.fail_at(i, "the source is ", quote(source), ", not metadata or table");
      if (!nodes) rows.fail_at(i, "the number of enriched nodes is not a whole number");
      if (!rows_.emplace(variable, i).second) rows.fail_at(i, quote(variable), " has a row already");
      summary_.push_back({.name = variable,
                          .source = source == name(Source::table) ? Source::table : Source::metadata,
                          .variable = i,
                          .enriched_nodes = *nodes,
                          .enriched_score = scores[i],
                          .association = {.q = q[i], .effect = effects[i]}});
      if (!rows.has("lineage") || rows.texts("lineage")[i].empty()) continue;
      taxonomy_.features.push_back(variable);
      taxonomy_.lineages.push_back(rows.texts("lineage")[i]);
    }
  }

  std::filesystem::path folder_;
  Direction direction_;
  Summary summary_;
  std::unordered_map<std::string, Index> rows_;
  Taxonomy taxonomy_;
};

}  // namespace tmap::inline v0::detail
