#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/formats/gzip.hpp>
#include <tmap/io/delimited.hpp>
#include <tmap/io/newick.hpp>
#include <tmap/workflow/preparation.hpp>
#include <tmap/workflow/sample_sieve.hpp>

namespace tmap::inline v0 {

/// A table or distances must be given. An empty path is a file that is not.
struct StudyFiles {
  std::filesystem::path table{};
  std::vector<std::filesystem::path> metadata{};
  std::filesystem::path distances{};
  /// A row for each sample: its id, then a number for each axis.
  std::filesystem::path lens{};
  std::filesystem::path tree{};
  /// Left out, lineages come from the table's own taxonomy column, or else are the features' names.
  std::filesystem::path taxonomy{};
  std::optional<SamplesIn> samples_in{};
};

/// All parts of a study, with the same samples in the same order.
struct Study {
  Names samples;
  std::optional<StudyTables> tables;
  /// How the table's file was taken to lie.
  Orientation orientation;
  std::optional<DistanceMatrix> distances;
  std::optional<Lens> lens;
  std::optional<Metadata> metadata;  ///< As it was read: `encode` joins it.
  std::vector<Omission> left_out;
};

namespace detail {

inline Names study_lineages(const StudyFiles& files, const TextFile& table_file, const Table& table) {
  if (files.taxonomy.empty()) return read_lineages(table_file, table.features()).value_or(table.features());
  if (auto lineages = read_lineages(load_unpacked(files.taxonomy), table.features()))
    return *std::move(lineages);
  throw FileError(files.taxonomy.string() +
                  ": no column is called 'taxonomy' or 'Taxon'; give the lineages' column that name");
}

/// Reads a study's files in the order in which they depend on each other.
class StudyLoader {
 public:
  StudyLoader(const StudyFiles& files, const Preparation& steps, const Execution& execution)
      : files_(&files) {
    for (const auto& path : files.metadata) {
      const Names& ids = metadata_.emplace_back(read_metadata(load_unpacked(path))).samples;
      known_.insert(known_.end(), ids.begin(), ids.end());
    }
    if (!files.distances.empty())
      study_.distances = read_distances(load_unpacked(files.distances), execution);
    if (!files.lens.empty()) lens_ = read_table(load_unpacked(files.lens), {SamplesIn::rows}, execution);
    if (lens_ && known_.empty()) known_ = lens_->samples();
    if (study_.distances && known_.empty()) known_ = study_.distances->samples();

    if (!files.table.empty()) {
      load_table(steps, execution);
    } else if (study_.distances) {
      join(study_.distances->samples(), files.distances, [](SampleSieve& /*sieve*/) {});
    } else {
      throw InvalidArgument("a study needs a table or distances");
    }
  }

  Study take() && { return std::move(study_); }

 private:
  void load_table(const Preparation& steps, const Execution& execution) {
    TextFile file = load_unpacked(files_->table);
    const OrientedTable read = read_oriented_table(file, {files_->samples_in, known_}, execution);
    study_.orientation = read.orientation;
    const Names lineages = steps.rank ? study_lineages(*files_, file, read.table) : Names{};
    std::string().swap(file.text);
    join(read.table.samples(), files_->table, [&](SampleSieve& sieve) {
      StudyTables tables =
          blaming(file.name, [&] { return prepare_table(read.table, lineages, steps, sieve, execution); });
      if (!files_->tree.empty()) tables.tree = read_tree(load_unpacked(files_->tree));
      study_.tables = std::move(tables);
    });
  }

  /// `narrow` may leave out more samples, after those that another file lacks.
  template <class Narrow>
  void join(const Names& samples, const std::filesystem::path& file, Narrow narrow) {
    for (Index i = 0; i < std::ssize(metadata_); ++i) {
      require_common_samples(samples, file, metadata_[i].samples, files_->metadata[i]);
      if (i > 0)
        metadata_[0] = blaming(files_->metadata[i].string(),
                               [&] { return merge(std::move(metadata_[0]), metadata_[i]); });
    }
    if (!metadata_.empty()) study_.metadata = std::move(metadata_[0]);

    SampleSieve sieve(samples, file);
    if (study_.distances) sieve.keep_only(study_.distances->samples(), files_->distances);
    if (lens_) sieve.keep_only(lens_->samples(), files_->lens);
    narrow(sieve);
    if (study_.distances) study_.distances = sieve.select(*study_.distances);
    if (lens_) study_.lens.emplace(sieve.select(*lens_).to_dense()).axes = lens_->features();
    study_.samples = sieve.samples();
    study_.left_out = sieve.left_out();
  }

  const StudyFiles* files_;
  std::vector<Metadata> metadata_;
  std::optional<Table> lens_;
  Names known_;  // Ids that show which way round the table lies.
  Study study_;
};

}  // namespace detail

/// Reads the files, joins them by id, and prepares the table. Each sample that is left out is listed.
inline Study load_study(const StudyFiles& files, const Preparation& steps = {},
                        const Execution& execution = {}) {
  execution.report("reading", 0);
  return detail::StudyLoader(files, steps, execution).take();
}

}  // namespace tmap::inline v0
