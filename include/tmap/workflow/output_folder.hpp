#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <ostream>
#include <random>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include <zlib.h>

#include <tmap/core/error.hpp>
#include <tmap/core/execution.hpp>
#include <tmap/formats/unpacking.hpp>
#include <tmap/workflow/watched_file.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Where the earlier files of one kind of output are kept while they are being replaced.
inline std::filesystem::path earlier_folder(const std::filesystem::path& folder, const std::string& kind) {
  return folder / ("tmap-earlier-" + kind);
}

/// `folder`, or the earlier results within it if a run was killed while replacing them.
inline std::filesystem::path whole_results(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path earlier = earlier_folder(folder, "results");
  return exists(earlier / ".tmap-results", ignored) ? earlier : folder;
}

}  // namespace detail

/// A folder of results that is replaced all at once or not at all.
///
/// Files are written aside, and `commit` moves them in. A hidden list holds the checksum of each, so a later
/// run knows which files are its own to replace or remove; any other file is never touched. No system renames
/// several files in one step, so the earlier ones keep a second name until all are replaced, and are put back
/// if that fails or the process was killed.
class OutputFolder {
 public:
  /// Each `kind` of output has its own list, so a cohort and its results can share a folder.
  /// Once `execution` is cancelled, writing throws.
  OutputFolder(std::filesystem::path folder, const std::string& kind, const Execution& execution = {})
      : folder_(std::move(folder)),
        kept_(detail::earlier_folder(folder_, kind)),
        list_name_(".tmap-" + kind),
        cancel_(execution.cancel) {
    std::error_code ignored;
    if (exists(folder_, ignored) && !is_directory(folder_, ignored))
      throw FileError(folder_.string() + ": this is a file; choose a folder for the results");
    ours_ = read_list(folder_);
    if (exists(kept_, ignored)) put_back();
  }

  OutputFolder(const OutputFolder&) = delete;
  OutputFolder(OutputFolder&&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  OutputFolder& operator=(OutputFolder&&) = delete;

  ~OutputFolder() {
    std::error_code ignored;
    if (!aside_.empty()) std::filesystem::remove_all(aside_, ignored);
  }

  /// Throws if writing `name` would destroy someone else's file. Call it early, to fail before long work.
  void require_free(const std::string& name) const {
    std::error_code ignored;
    if (exists(symlink_status(folder_ / name, ignored)) && !is_ours(name)) refuse_to_touch(folder_ / name);
  }

  /// Several threads may write different files at once.
  void write(const std::string& name, const std::function<void(std::ostream&)>& writer) {
    const uLong sum = write_aside(name, writer, cancel_);
    const std::scoped_lock lock(mutex_);
    written_.emplace(name, sum);
  }

  /// Moves the new files in, and removes those of the earlier run that this one did not write again.
  void commit() {
    const List earlier = keep_earlier();
    try {
      ours_.insert(written_.begin(), written_.end());
      write_list(ours_);  // Whenever the process dies, every file in the folder is known for ours.
      for (const Entry& entry : written_) move(aside_ / entry.first, folder_ / entry.first);
      for (const Entry& entry : earlier)
        if (!has_name(written_, entry.first)) remove_quietly(folder_ / entry.first);
      if (!earlier.empty()) move(kept_, aside_ / "replaced");
    } catch (const FileError&) {
      earlier.empty() ? remove_all_but(earlier) : put_back();
      throw;
    }
    if (earlier.empty()) return;
    try {
      write_list(written_);
    } catch (const FileError&) {
      return;  // The longer list that is there serves as well.
    }
  }

 private:
  using Entry = std::pair<std::string, uLong>;  // A name and its checksum.
  using List = std::set<Entry>;

  static bool has_name(const List& list, const std::string& name) {
    return std::ranges::find(list, name, &Entry::first) != list.end();
  }

  static uLong checksum(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 16U, '\0');
    uLong sum = crc32(0, nullptr, 0);
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
      sum = crc32(sum, detail::as_unsigned(block.data()), static_cast<uInt>(file.gcount()));
    return sum;
  }

  static bool is_listed(const std::filesystem::path& path, const List& list) {
    std::error_code ignored;
    return is_regular_file(symlink_status(path, ignored)) &&
           list.contains({path.filename().string(), checksum(path)});
  }

  [[nodiscard]] bool is_ours(const std::string& name) const { return is_listed(folder_ / name, ours_); }

  [[noreturn]] static void refuse_to_touch(const std::filesystem::path& path) {
    throw FileError(path.string() +
                    ": this was not written by tmap, or has been changed since; move it, or write elsewhere");
  }

  static void check(const std::error_code& error, const std::filesystem::path& path) {
    if (error) throw FileError(detail::message(path.string(), ": cannot be written: ", error.message()));
  }

  static void move(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    check(error, to);
  }

  static void remove_quietly(const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  /// Some file systems have no links.
  static void link_or_copy(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    std::filesystem::create_hard_link(from, to, error);
    if (error) std::filesystem::copy_file(from, to, error);
    check(error, to);
  }

  /// Gives the earlier files their second names, in a folder that appears in one step, and returns their
  /// list.
  List keep_earlier() {
    make_room();
    List earlier = ours_;
    std::erase_if(earlier, [&](const Entry& entry) { return !is_listed(folder_ / entry.first, {entry}); });
    for (const Entry& entry : written_)
      if (!has_name(earlier, entry.first)) require_free(entry.first);
    if (earlier.empty()) return earlier;
    std::error_code error;
    std::filesystem::create_directory(aside_ / "kept", error);
    check(error, folder_);
    for (const Entry& entry : earlier) link_or_copy(folder_ / entry.first, aside_ / "kept" / entry.first);
    write_list_aside("kept/" + list_name_, earlier);
    move(aside_ / "kept", kept_);
    return earlier;
  }

  /// Of our own files.
  void remove_all_but(const List& kept) const {
    for (const Entry& entry : ours_)
      if (!has_name(kept, entry.first) && is_ours(entry.first)) remove_quietly(folder_ / entry.first);
  }

  /// Undoes a replacement that did not finish. It can itself be stopped at any point and done again.
  void put_back() {
    const List earlier = read_list(kept_);
    if (earlier.empty()) refuse_to_touch(kept_);
    for (const auto& file : std::filesystem::directory_iterator(kept_))
      if (file.path().filename() != list_name_ && !is_listed(file.path(), earlier))
        refuse_to_touch(file.path());
    make_room();
    for (const Entry& entry : earlier) {
      if (is_listed(folder_ / entry.first, earlier) || !exists(kept_ / entry.first)) continue;
      require_free(entry.first);
      link_or_copy(kept_ / entry.first, aside_ / "restored");
      move(aside_ / "restored", folder_ / entry.first);
    }
    remove_all_but(earlier);
    write_list(ours_ = earlier);
    move(kept_, aside_ / "undone");
  }

  void make_room() {
    const std::scoped_lock lock(mutex_);
    std::error_code error;
    while (aside_.empty()) {
      std::filesystem::create_directories(folder_, error);
      check(error, folder_);
      const auto fresh = folder_ / detail::message(".tmap-unfinished-", std::random_device()());
      if (std::filesystem::create_directory(fresh, error)) aside_ = fresh;
      check(error, folder_);
    }
  }

  /// Returns the checksum.
  uLong write_aside(const std::string& name, const std::function<void(std::ostream&)>& writer,
                    const std::atomic<bool>* cancel = nullptr) {
    make_room();
    detail::WatchedFile file(aside_ / name, cancel);
    std::ostream out(&file);
    out.exceptions(std::ios::badbit);  // Or else the stream would swallow `Cancelled`.
    try {
      writer(out);
    } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): closing fails too, and says why
    }
    if (!file.close() || !out) check({errno != 0 ? errno : EIO, std::generic_category()}, folder_ / name);
    return file.checksum();
  }

  [[nodiscard]] List read_list(const std::filesystem::path& folder) const {
    List entries;
    std::ifstream list(folder / list_name_, std::ios::binary);
    for (Entry entry; list >> entry.second && std::getline(list.ignore(), entry.first);)
      if (std::filesystem::path(entry.first).filename() == entry.first) entries.insert(entry);
    return entries;
  }

  void write_list_aside(const std::string& name, const List& entries) {
    write_aside(name, [&](std::ostream& out) {
      for (const auto& [file, sum] : entries) out << std::to_string(sum) << ' ' << file << '\n';
    });
  }

  void write_list(const List& entries) {
    write_list_aside(list_name_, entries);
    move(aside_ / list_name_, folder_ / list_name_);
  }

  std::filesystem::path folder_;
  std::filesystem::path kept_;
  std::string list_name_;
  const std::atomic<bool>* cancel_;
  std::filesystem::path aside_;
  List ours_;
  List written_;
  std::mutex mutex_;
};

}  // namespace tmap::inline v0
