#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include <tmap/formats/load.hpp>
#include <tmap/formats/saved_network.hpp>
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/preparation.hpp>
#include <tmap/workflow/sample_choice.hpp>
#include <tmap/workflow/sample_sieve.hpp>
#include <tmap/workflow/study_files.hpp>

namespace tmap::inline v0 {

/// All parts of a study, with the same samples in the same order. Only a table beside a saved network may
/// lack some.
struct Study {
  Names samples;
  std::optional<StudyTables> tables;
  /// How the table's file was taken to lie.
  Orientation orientation;
  /// Of the table's features. Empty if there is none, or if they were summed to a rank and so are named by
  /// it.
  Taxonomy taxonomy;
  std::optional<DistanceMatrix> distances;
  std::optional<Lens> lens;
  std::shared_ptr<const Network> network;
  std::optional<Metadata> metadata;  ///< As it was read: `encode` joins it.
  std::vector<Omission> left_out;
};

namespace detail {

/// Reads a study's files in the order in which they depend on each other.
class StudyLoader {
 public:
  /// Beside a saved network, the table is prepared with the network's samples and with `also_prepared`.
  StudyLoader(const StudyFiles& files, const Preparation& steps, const Execution& execution,
              Names also_prepared = {})
      : files_(&files), cancel_(execution.cancel), prepared_(std::move(also_prepared)) {
    if (!files.network.empty()) load_saved_network();
    for (const auto& path : files.metadata) {
      const Names& ids =
          metadata_.emplace_back(open(path, [](Payload& file) { return load_metadata(file); })).samples;
      known_.insert(known_.end(), ids.begin(), ids.end());
    }
    if (!files.distances.empty())
      study_.distances =
          open(files.distances, [&](Payload& file) { return load_distances(file, execution); });
    if (!files.lens.empty())
      lens_ = open(files.lens, [&](Payload& file) { return load_lens(file, execution); });
    if (lens_ && known_.empty()) known_ = lens_->samples;
    if (study_.distances && known_.empty()) known_ = study_.distances->samples();

    const auto keep_all = [](SampleSieve& /*sieve*/) {};
    if (!files.table.empty()) {
      load_table(steps, execution);
    } else if (study_.distances) {
      join(study_.distances->samples(), files.distances, keep_all);
    } else if (study_.network) {
      join(origin(*study_.network).samples, files.network, keep_all);
    } else {
      throw InvalidArgument("a study needs a table, distances or a saved network");
    }
  }

  Study take() && {
    // One workbook may give the table, and the metadata or taxonomy from other sheets.
    std::vector<std::filesystem::path> given = files_->metadata;
    given.insert(given.end(), {files_->table, files_->taxonomy, files_->distances, files_->lens});
    std::erase_if(study_.left_out, [&](const Omission& omission) {
      const auto is_it = [&](const auto& path) {
        return omission.reason.ends_with(" give " + path.string());
      };
      return omission.kind == "sheet" && std::ranges::any_of(given, is_it);
    });
    return std::move(study_);
  }

 private:
  void note(const std::vector<Omission>& left_out) {
    study_.left_out.insert(study_.left_out.end(), left_out.begin(), left_out.end());
  }

  [[nodiscard]] Input input(const std::filesystem::path& path) const {
    Input file(path);
    file.cancel = cancel_;
    return file;
  }

  template <class Load>
  std::invoke_result_t<Load, Payload&> open(const std::filesystem::path& path, Load load) {
    Payload payload(input(path));
    note(payload.left_out);
    return load(payload);
  }

  void load_saved_network() {
    std::filesystem::path path = files_->network;
    if (std::error_code ignored; is_directory(path, ignored)) path = whole_results(path) / "network.json";
    study_.network = std::make_shared<const Network>(tmap::load_network(input(path)));
    known_ = origin(*study_.network).samples;
    prepared_.insert(prepared_.begin(), known_.begin(), known_.end());
  }

  void load_table(const Preparation& steps, const Execution& execution) {
    TableFile file =
        tmap::load_table_file(input(files_->table), {files_->samples_in, known_, steps.rank}, execution);
    const Names& features = file.table.features();
    execution.stop_if_cancelled();
    note(file.left_out);
    study_.orientation = file.orientation;
    if (metadata_.empty()) study_.metadata = std::move(file.metadata);
    if (!files_->taxonomy.empty()) {
      const Taxonomy given = open(files_->taxonomy, [](Payload& payload) { return load_taxonomy(payload); });
      file.taxonomy =
          Taxonomy{features, blaming(files_->taxonomy.string(), [&] { return given.of(features); })};
    }
    join(file.table.samples(), files_->table, [&](SampleSieve& sieve) {
      StudyTables tables = blaming(files_->table.string(), [&] {
        return prepare_table(file.table, file.taxonomy ? file.taxonomy->lineages : features, steps, sieve,
                             execution);
      });
      if (!files_->tree.empty()) tables.tree = tmap::load_tree(input(files_->tree));
      study_.tables = std::move(tables);
    });
    if (file.taxonomy && !steps.rank) study_.taxonomy = *std::move(file.taxonomy);
  }

  [[nodiscard]] Lens chosen_lens(const LensFile& file, const Names& samples) const {
    const std::vector<Index> axes =
        files_->lens_axes.empty() ? first_indices(std::min(files_->ordination_axes, file.eigenvalues.size()))
                                  : files_->lens_axes;
    return blaming(files_->lens.string(), [&] { return file.select(samples, axes); });
  }

  /// `narrow` may leave out more samples, after those that another file lacks.
  template <class Narrow>
  void join(const Names& samples, const std::filesystem::path& file, Narrow narrow) {
    SampleSieve sieve(samples, file);
    for (Index i = 0; i < std::ssize(metadata_); ++i) {
      require_common_samples(samples, file, metadata_[i].samples, files_->metadata[i]);
      if (i > 0)
        metadata_[0] = blaming(files_->metadata[i].string(),
                               [&] { return merge(std::move(metadata_[0]), metadata_[i]); });
    }
    if (!metadata_.empty()) study_.metadata = std::move(metadata_[0]);

    if (study_.network) sieve.keep_only(prepared_, files_->network);
    if (study_.distances) sieve.keep_only(study_.distances->samples(), files_->distances);
    if (lens_) sieve.keep_only(lens_->samples, files_->lens);
    if (!study_.metadata && !files_->where.empty())
      throw InvalidArgument("choosing samples by a column needs metadata");
    if (study_.metadata) keep_where(sieve, *study_.metadata, files_->where);
    narrow(sieve);
    if (study_.distances) study_.distances = sieve.select(*study_.distances);
    if (lens_) study_.lens = chosen_lens(*lens_, sieve.samples());
    study_.samples = study_.network ? origin(*study_.network).samples : sieve.samples();
    note(sieve.left_out());
  }

  const StudyFiles* files_;
  const std::atomic<bool>* cancel_;
  Names prepared_;
  std::vector<Metadata> metadata_;
  std::optional<LensFile> lens_;
  Names known_;  // Ids that show which way round the table lies.
  Study study_;
};

}  // namespace detail

/// Reads the files, joins them by id, and prepares the table. Each sample that is left out is listed.
inline Study load_study(const StudyFiles& files, const Preparation& steps = {},
                        const Execution& execution = {}) {
  execution.report("reading", 0);
  Study study = detail::StudyLoader(files, steps, execution).take();
  execution.stop_if_cancelled();
  return study;
}

}  // namespace tmap::inline v0
