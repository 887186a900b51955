#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include <zlib.h>

#include <tmap/core/error.hpp>

namespace tmap::inline v0 {

/// A folder of results that is replaced all at once or not at all.
///
/// Files are written aside, and `commit` moves them in. A hidden list holds the checksum of each, so a later
/// run knows which files are its own to replace or remove; any other file is never touched.
class OutputFolder {
 public:
  /// Each `kind` of output has its own list, so a cohort and its results can share a folder.
  OutputFolder(std::filesystem::path folder, const std::string& kind)
      : folder_(std::move(folder)), list_name_(".tmap-" + kind) {
    std::error_code ignored;
    if (exists(folder_, ignored) && !is_directory(folder_, ignored)) {
      throw FileError(folder_.string() + ": this is a file; choose a folder for the results");
    }
    std::ifstream list(folder_ / list_name_);
    for (Entry entry; list >> entry.second && std::getline(list.ignore(), entry.first);)
      if (std::filesystem::path(entry.first).filename() == entry.first) earlier_.insert(entry);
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
    const auto status = symlink_status(folder_ / name, ignored);
    if (!exists(status) || (is_regular_file(status) && file_size(folder_ / name, ignored) == 0) ||
        is_ours(name))
      return;
    throw FileError(
        (folder_ / name).string() +
        ": this file was not written by tmap, or has been changed since; move it, or write elsewhere");
  }

  ///  Several threads may write different files at once.
  void write(const std::string& name, const std::function<void(std::ostream&)>& writer) {
    write_aside(name, writer);
    const uLong sum = checksum(aside_ / name);
    const std::scoped_lock lock(mutex_);
    written_.emplace(name, sum);
  }

  /// Moves the new files in, and removes those of the earlier run that this one did not write again.
  void commit() {
    for (const Entry& entry : written_) require_free(entry.first);
    std::set<Entry> stale = earlier_;
    std::erase_if(stale, [&](const Entry& entry) { return exists(aside_ / entry.first); });
    std::set<Entry> both = earlier_;
    both.insert(written_.begin(), written_.end());
    write_list(both);  // Whenever the process dies, every file in the folder is known for ours.

    for (const Entry& entry : written_) move_in(entry.first);
    std::error_code ignored;
    for (const Entry& entry : stale)
      if (is_ours(entry.first)) std::filesystem::remove(folder_ / entry.first, ignored);
    write_list(written_);
  }

 private:
  using Entry = std::pair<std::string, uLong>;  // A name and its checksum.

  static uLong checksum(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 16U, '\0');
    uLong sum = crc32(0, nullptr, 0);
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
      // NOLINTNEXTLINE(*-reinterpret-cast): zlib takes unsigned bytes
      sum = crc32(sum, reinterpret_cast<const Bytef*>(block.data()), static_cast<uInt>(file.gcount()));
    }
    return sum;
  }

  [[nodiscard]] bool is_ours(const std::string& name) const {
    std::error_code ignored;
    return is_regular_file(symlink_status(folder_ / name, ignored)) &&
           earlier_.contains({name, checksum(folder_ / name)});
  }

  static void check(const std::error_code& error, const std::filesystem::path& path) {
    if (error) throw FileError(detail::message(path.string(), ": cannot be written: ", error.message()));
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

  void write_aside(const std::string& name, const std::function<void(std::ostream&)>& writer) {
    make_room();
    std::ofstream file(aside_ / name, std::ios::binary);
    writer(file);
    file.close();
    if (!file) check({errno != 0 ? errno : EIO, std::generic_category()}, folder_ / name);
  }

  void move_in(const std::string& name) const {
    std::error_code error;
    std::filesystem::rename(aside_ / name, folder_ / name, error);
    check(error, folder_ / name);
  }

  void write_list(const std::set<Entry>& entries) {
    write_aside(list_name_, [&](std::ostream& out) {
      for (const auto& [name, sum] : entries) out << std::to_string(sum) << ' ' << name << '\n';
    });
    move_in(list_name_);
  }

  std::filesystem::path folder_;
  std::string list_name_;
  std::filesystem::path aside_;
  std::set<Entry> earlier_;
  std::set<Entry> written_;

  std::mutex mutex_;
};

}  // namespace tmap::inline v0
