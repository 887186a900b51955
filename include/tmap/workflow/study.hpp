#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/lens.hpp>
#include <tmap/core/percentile.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/formats/gzip.hpp>
#include <tmap/io/delimited.hpp>

namespace tmap::inline v0 {

enum class Normalization { relative, none };

/// The files of a study and how to prepare them. A table or distances must be given; empty paths are not.
struct StudyFiles {
  std::filesystem::path table{};
  std::vector<std::filesystem::path> metadata{};
  std::filesystem::path distances{};
  /// A row for each sample: its id, then a number for each axis.
  std::filesystem::path lens{};
  std::optional<SamplesIn> samples_in{};
  Normalization normalization = Normalization::relative;
  /// Samples with fewer reads are left out.
  double min_depth = 0;
};

/// All parts of a study, with the same samples in the same order.
struct Study {
  Names samples;
  std::optional<Table> table;  ///< Normalised.
  std::optional<DistanceMatrix> distances;
  std::optional<Lens> lens;
  std::optional<Metadata> metadata;  ///< As it was read: `encode` joins it.
  std::vector<Omission> left_out;
  /// Samples that were kept although they have under a tenth of the median depth.
  Index shallow_samples = 0;
};

namespace detail {

/// Narrows the samples of a study's first file down to those that can be used.
class SampleSieve {
 public:
  SampleSieve(Names samples, std::filesystem::path file)
      : samples_(std::move(samples)), file_(std::move(file)), reasons_(samples_.size()) {}

  void drop(Index sample, std::string reason) {
    if (reasons_[sample].empty()) reasons_[sample] = std::move(reason);
  }

  void keep_only(const Names& others, const std::filesystem::path& other_file) {
    const std::vector<Index> places = find_each(samples_, others);
    if (std::ranges::count(places, absent) == std::ssize(places)) {
      throw FileError(message("no sample id is in both ", file_.string(), " (", quote_some(samples_, 3),
                              ") and ", other_file.string(), " (", quote_some(others, 3),
                              "); spell the ids the same way in both"));
    }
    for (Index i = 0; i < std::ssize(places); ++i)
      if (places[i] == absent) drop(i, "not in " + other_file.string());
    const std::vector<Index> ours = find_each(others, samples_);
    for (Index i = 0; i < std::ssize(ours); ++i)
      if (ours[i] == absent) strangers_.push_back({"sample", others[i], "not in " + file_.string()});
  }

  void finish(Study& study) const {
    Names dropped;
    for (Index i = 0; i < std::ssize(samples_); ++i) {
      (reasons_[i].empty() ? study.samples : dropped).push_back(samples_[i]);
      if (!reasons_[i].empty()) study.left_out.push_back({"sample", samples_[i], reasons_[i]});
    }
    if (study.samples.size() < 2) {
      const std::string why = dropped.empty() ? ""
                                              : message(" after leaving out ", quote_some(dropped), " (",
                                                        study.left_out[0].reason, ")");
      throw FileError(message(file_.string(), ": a network needs at least two samples, but there ",
                              study.samples.empty() ? "are none" : "is one", why));
    }
    study.left_out.insert(study.left_out.end(), strangers_.begin(), strangers_.end());
  }

 private:
  Names samples_;
  std::filesystem::path file_;
  Names reasons_;  // Empty for a sample that stays.
  std::vector<Omission> strangers_;
};

inline std::optional<Metadata> load_metadata(const std::vector<std::filesystem::path>& paths) {
  std::optional<Metadata> all;
  for (const auto& path : paths) {
    Metadata next = read_metadata(load_unpacked(path));
    all = all ? blaming(path.string(), [&] { return merge(std::move(*all), next); }) : std::move(next);
  }
  return all;
}

inline Index count_shallow(const Table& counts) {
  const std::vector<double> reads = depths(counts);
  const double limit = Percentile{50}.of(reads) / 10;
  return std::ranges::count_if(reads, [&](double depth) { return depth < limit; });
}

template <class Data>
Data select_named(const Data& data, const Names& samples) {
  return data.samples() == samples ? data : select_samples(data, find_each(samples, data.samples()));
}

inline void drop_unusable(const Table& counts, const StudyFiles& files, SampleSieve& sieve) {
  if (files.normalization == Normalization::relative) {
    for (const Index sample : empty_samples(counts)) sieve.drop(sample, "empty: every value is 0");
  }
  if (files.min_depth == 0) return;
  for (Index sample = 0; const double depth : depths(counts)) {
    if (depth < files.min_depth) sieve.drop(sample, message("fewer than ", files.min_depth, " reads"));
    ++sample;
  }
}

/// Ids that show which way round the table lies.
inline Names known_samples(const Study& study, const std::optional<Table>& lens) {
  if (study.metadata) return study.metadata->samples;
  if (study.distances) return study.distances->samples();
  return lens ? lens->samples() : Names{};
}

}  // namespace detail

/// Reads the files and joins them by id. A sample is left out, and listed, if the table, the distances or the
/// lens lacks it, if it is too shallow, or if it is empty and so has no relative abundances.
inline Study load_study(const StudyFiles& files, const Execution& execution = {}) {
  detail::require(files.min_depth >= 0, "min_depth", files.min_depth, "0 or more");
  execution.report("reading", 0);
  Study study;
  study.metadata = detail::load_metadata(files.metadata);
  if (!files.distances.empty()) study.distances = read_distances(load_unpacked(files.distances), execution);
  std::optional<Table> lens;
  if (!files.lens.empty()) lens = read_table(load_unpacked(files.lens), {SamplesIn::rows}, execution);
  if (!files.table.empty()) {
    study.table = read_table(load_unpacked(files.table),
                             {files.samples_in, detail::known_samples(study, lens)}, execution);
  }

  detail::SampleSieve sieve = [&]() -> detail::SampleSieve {
    if (study.table) return {study.table->samples(), files.table};
    if (study.distances) return {study.distances->samples(), files.distances};
    throw InvalidArgument("a study needs a table or distances");
  }();
  if (study.distances) sieve.keep_only(study.distances->samples(), files.distances);
  if (lens) sieve.keep_only(lens->samples(), files.lens);
  if (study.table) detail::drop_unusable(*study.table, files, sieve);
  sieve.finish(study);

  if (study.distances) study.distances = detail::select_named(*study.distances, study.samples);
  if (lens) study.lens = detail::select_named(*lens, study.samples).to_dense();
  if (study.table) study.table = detail::select_named(*study.table, study.samples);
  if (study.table && files.normalization == Normalization::relative) {
    const Table counts = *study.table;
    study.shallow_samples = detail::count_shallow(counts);
    study.table = detail::blaming(files.table.string(), [&] { return relative_abundance(counts); });
  }
  return study;
}

}  // namespace tmap::inline v0
