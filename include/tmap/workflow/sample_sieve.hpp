#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/names.hpp>

namespace tmap::inline v0::detail {

/// Whether `ids` are 0, 1, 2, ... or 1, 2, 3, ...
inline bool are_row_numbers(const Names& ids) {
  for (Index next = !ids.empty() && ids[0] == "0" ? 0 : 1; const std::string& id : ids)
    if (id != std::to_string(next++)) return false;
  return ids.size() > 1;
}

/// Throws unless two files have a sample in common.
inline void require_common_samples(const Names& ours, const std::filesystem::path& our_file,
                                   const Names& theirs, const std::filesystem::path& their_file) {
  if (std::ranges::count(find_each(ours, theirs), absent) < std::ssize(ours)) return;
  std::string cure = "spell the ids the same way in both, in the first column";
  if (const bool is_ours = are_row_numbers(ours); is_ours != are_row_numbers(theirs)) {
    cure = "the ids of " + (is_ours ? our_file : their_file).string() +
           " look like row numbers; put the samples' ids first, and save it with index=False in pandas or "
           "row.names=FALSE in R";
  }
  throw FileError(message("no sample id is in both ", our_file.string(), " (", quote_some(ours, 3), ") and ",
                          their_file.string(), " (", quote_some(theirs, 3), "); ", cure));
}

/// Narrows the samples of a study's first file down to those that can be used, and remembers why.
class SampleSieve {
 public:
  SampleSieve(Names samples, std::filesystem::path file)
      : samples_(std::move(samples)), file_(std::move(file)) {
    drop_if([](Index /*sample*/) { return false; }, "");
  }

  [[nodiscard]] const Names& samples() const { return samples_; }
  [[nodiscard]] const std::vector<Omission>& left_out() const { return left_out_; }

  /// Leaves out the samples at whose positions `is_unfit` is true. Throws if fewer than two remain.
  template <class Predicate>
  void drop_if(Predicate is_unfit, const std::string& reason) {
    Names kept;
    Names dropped;
    for (Index i = 0; i < std::ssize(samples_); ++i) (is_unfit(i) ? dropped : kept).push_back(samples_[i]);
    if (kept.size() < 2) {
      throw FileError(message(file_.string(), ": at least two samples are needed, but there ",
                              kept.empty() ? "are none" : "is one",
                              dropped.empty()
                                  ? "; check the step that wrote the file"
                                  : message(" after leaving out ", quote_some(dropped), " (", reason, ")")));
    }
    for (std::string& name : dropped) left_out_.push_back({"sample", std::move(name), reason});
    samples_ = std::move(kept);
  }

  void keep_only(const Names& others, const std::filesystem::path& other_file) {
    require_common_samples(samples_, file_, others, other_file);
    const std::vector<Index> ours = find_each(others, all_);
    for (Index i = 0; i < std::ssize(ours); ++i)
      if (ours[i] == absent) left_out_.push_back({"sample", others[i], "not in " + file_.string()});
    const std::vector<Index> places = find_each(samples_, others);
    drop_if([&](Index i) { return places[i] == absent; }, "not in " + other_file.string());
  }

  /// A table or distances, cut down to the remaining samples in their order.
  template <class Data>
  [[nodiscard]] Data select(const Data& data) const {
    return data.samples() == samples_ ? data : select_samples(data, find_each(samples_, data.samples()));
  }

 private:
  Names samples_;
  Names all_ = samples_;
  std::filesystem::path file_;
  std::vector<Omission> left_out_;
};

}  // namespace tmap::inline v0::detail
