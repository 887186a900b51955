#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <zip.h>

#include <tmap/formats/unpacking.hpp>
#include <tmap/io/input.hpp>

namespace tmap::inline v0::detail {

/// A zip archive, held in memory. Nothing is ever unpacked to disk. Copies share the archive.
class Zip {
 public:
  explicit Zip(Input& input)
      : name_(input.name()), bytes_(std::make_shared<const std::string>(input.take_all())) {
    zip_source_t* source = zip_source_buffer_create(bytes_->data(), bytes_->size(), 0, nullptr);
    zip_t* archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr);
    if (archive == nullptr) {
      zip_source_free(source);
      input.fail("the zip archive is damaged or cut off before its directory; get the file again");
    }
    archive_ = std::shared_ptr<zip_t>(archive, zip_discard);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return bytes_->size(); }

  /// The paths of its files.
  [[nodiscard]] Names entries() const {
    Names paths;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
      const char* path = zip_get_name(archive_.get(), i, 0);
      if (path != nullptr && !std::string_view(path).ends_with('/')) paths.emplace_back(path);
    }
    return paths;
  }

  [[nodiscard]] bool contains(const std::string& path) const {
    return zip_name_locate(archive_.get(), path.c_str(), ZIP_FL_NOCASE) >= 0;
  }

  /// One file, unpacked as it is read. Its checksum is compared at its end.
  [[nodiscard]] Input open(const std::string& path) const {
    const auto entry = std::make_shared<Entry>(*this, path);
    return {name_, [=](std::span<char> room) { return entry->pull(room); }, [=] { return entry->done(); }};
  }

 private:
  class Entry {
   public:
    Entry(const Zip& zip, std::string path)
        : name_(zip.name_),
          path_(std::move(path)),
          bytes_(zip.bytes_),
          archive_(zip.archive_),
          file_(zip_fopen(archive_.get(), path_.c_str(), ZIP_FL_NOCASE), zip_fclose) {
      if (!file_ || zip_stat(archive_.get(), path_.c_str(), ZIP_FL_NOCASE, &sizes_) != 0)
        refuse(zip_strerror(archive_.get()));
      check_unpacking(name_, std::min<std::size_t>(sizes_.comp_size, bytes_->size()), sizes_.size);
    }

    std::size_t pull(std::span<char> room) {
      const zip_int64_t added = zip_fread(file_.get(), room.data(), room.size());
      if (added < 0) refuse(zip_file_strerror(file_.get()));
      unpacked_ += added;
      if (unpacked_ > sizes_.size) refuse("it is larger than declared");
      return added;
    }

    [[nodiscard]] double done() const {
      return static_cast<double>(unpacked_) / (static_cast<double>(sizes_.size) + 1);
    }

   private:
    [[noreturn]] void refuse(const char* reason) const {
      throw FileError(message(name_, ": ", quote(path_), " in the archive cannot be read (", reason,
                              "); get the file again"));
    }

    std::string name_;
    std::string path_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<zip_t> archive_;
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
    zip_stat_t sizes_{};
    std::size_t unpacked_ = 0;
  };

  std::string name_;
  std::shared_ptr<const std::string> bytes_;
  std::shared_ptr<zip_t> archive_;
};

}  // namespace tmap::inline v0::detail
