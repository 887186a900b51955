#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <streambuf>
#include <string>

#include <zlib.h>

#include <tmap/core/error.hpp>
#include <tmap/formats/unpacking.hpp>

namespace tmap::inline v0::detail {

/// A file that is being written. It takes the checksum of each block as it goes, and throws `Cancelled` at
/// the first block after `cancel` is set.
class WatchedFile : public std::streambuf {
 public:
  WatchedFile(const std::filesystem::path& path, const std::atomic<bool>* cancel)
      : file_(path, std::ios::binary), cancel_(cancel) {
    setp(block_.data(), block_.data() + block_.size());
  }

  /// False if anything failed.
  bool close() {
    write_block();
    file_.close();
    return !file_.fail();
  }

  [[nodiscard]] uLong checksum() const { return checksum_; }

 protected:
  int_type overflow(int_type letter) override {
    if (cancel_ != nullptr && *cancel_) throw Cancelled();
    write_block();
    if (file_.fail()) return traits_type::eof();
    return letter == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(letter));
  }

 private:
  void write_block() {
    checksum_ = crc32(checksum_, as_unsigned(pbase()), static_cast<uInt>(pptr() - pbase()));
    file_.write(pbase(), pptr() - pbase());
    setp(pbase(), epptr());
  }

  std::string block_ = std::string(std::size_t{1} << 16U, '\0');
  std::ofstream file_;
  const std::atomic<bool>* cancel_;
  uLong checksum_ = crc32(0, nullptr, 0);
};

}  // namespace tmap::inline v0::detail
