#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/data/encode.hpp>
#include <tmap/workflow/plot/saved_results.hpp>
#include <tmap/workflow/plot/settings.hpp>
#include <tmap/workflow/study.hpp>

namespace tmap::inline v0::detail {

/// The files that a run read, and what it did to them, so that its variables can be made again.
class RunInputs {
 public:
  /// Files in `settings` stand in for the run's. `way_round` is said if one is missing.
  RunInputs(const SavedResults& results, const PlotSettings& settings, std::string way_round = "")
      : record_(results.path("run.json")), way_round_(std::move(way_round)) {
    results.from_record([&](const nlohmann::json& record) { read(record); });
    steps_.seed = results.seed();
    files_.network = results.path("network.json");
    if (!settings.metadata.empty()) files_.metadata = settings.metadata;
    if (!settings.table.empty()) files_.table = settings.table;
    if (!settings.taxonomy.empty()) files_.taxonomy = settings.taxonomy;
    if (!steps_.rank) files_.taxonomy.clear();
  }

  /// They include `names`, and the levels of any text column among them. The table is read only if need be.
  [[nodiscard]] Variables variables(const Names& names, const Execution& execution) const {
    for (const auto& path : files_.metadata) require_file(path, "--metadata");
    Variables found = load({.metadata = files_.metadata, .network = files_.network}, execution);
    const auto is_lacking = [&](const std::string& name) {
      return std::ranges::none_of(first_indices(found.size()), [&](Index variable) {
        return drawing::stands_for(name, found.name(variable));
      });
    };
    if (std::ranges::any_of(names, is_lacking) && !files_.table.empty()) {
      require_file(files_.table, "--table");
      if (!files_.taxonomy.empty()) require_file(files_.taxonomy, "--taxonomy");
      found = load(files_, execution);
    }
    if (const auto lacking = std::ranges::find_if(names, is_lacking); lacking != names.end()) {
      throw FileError(
          message(record_.string(), ": the run's inputs have no variable called ", quote(*lacking),
                  "; check the spelling, or give the file that has it with --metadata or --table"));
    }
    return found;
  }

 private:
  void read(const nlohmann::json& record) {
    const nlohmann::json& inputs = record.at("inputs");
    for (const std::string& path : inputs.value("metadata", Names())) files_.metadata.emplace_back(path);
    files_.table = inputs.value("table", "");
    files_.taxonomy = inputs.value("taxonomy", "");
    encoding_.fill_with_median = record.value("fill_with_median", false);
    encoding_.design.subject = "";

    const nlohmann::json& table = record.contains("scored_table") ? record.at("scored_table") : record;
    if (table.contains("samples_in"))
      files_.samples_in = table.at("samples_in") == "rows" ? SamplesIn::rows : SamplesIn::columns;
    steps_.min_depth = table.value("min_depth", 0.0);
    steps_.rarefy = table.value("rarefy", Index{0});
    steps_.rank = find_rank(table.value("rank", ""));
    steps_.min_prevalence = table.value("min_prevalence", 0.0);
    steps_.normalization = normalization(table.value("normalize", "relative"));
    if (table.contains("pseudocount")) steps_.pseudocount = table.at("pseudocount").get<double>();
    for (const nlohmann::json& omission : record.value("left_out", nlohmann::json::array()))
      if (omission.value("reason", "") == empty_reason) emptied_.push_back(omission.value("name", ""));
    steps_.drop_empty = !emptied_.empty();
  }

  [[nodiscard]] Normalization normalization(std::string_view word) const {
    for (std::size_t i = 0; i < normalization_names.size(); ++i)
      if (normalization_names.at(i) == word) return static_cast<Normalization>(i);
    throw FileError(record_.string() + ": this tmap does not know the run's normalisation; upgrade tmap");
  }

  void require_file(const std::filesystem::path& path, std::string_view flag) const {
    try {
      const Input opened(path);
    } catch (const FileError& error) {
      throw FileError(message(error.what(),
                              "\nThis figure needs the samples' values, so it reads the run's input again. "
                              "Say where that is with ",
                              flag, way_round_, '.'));
    }
  }

  [[nodiscard]] Variables load(const StudyFiles& files, const Execution& execution) const {
    const Study study = StudyLoader(files, steps_, execution, emptied_).take();
    Variables found =
        study.metadata ? encode(*study.metadata, study.samples, encoding_) : Variables(study.samples);
    if (study.tables) found.append(Variables(study.tables->normalized, study.samples));
    return found;
  }

  std::filesystem::path record_;
  std::string way_round_;
  StudyFiles files_;
  Preparation steps_;
  Names
      emptied_;  // Before the run left these out, they counted in prevalence and in the draws of rarefaction.
  EncodeOptions encoding_;
};

}  // namespace tmap::inline v0::detail
