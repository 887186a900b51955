#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include <zlib.h>

#include <tmap/formats/unpacking.hpp>
#include <tmap/io/input.hpp>

namespace tmap::inline v0::detail {

class Inflater {
 public:
  explicit Inflater(Input packed) : packed_(std::move(packed)) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }

  Inflater(const Inflater&) = delete;
  Inflater(Inflater&&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  Inflater& operator=(Inflater&&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  [[nodiscard]] const Input& packed() const { return packed_; }

  std::size_t pull(std::span<char> room) {
    // NOLINTBEGIN(*-const-cast): zlib's pointers are unsigned, and lack const
    stream_.next_out = const_cast<Bytef*>(as_unsigned(room.data()));
    stream_.avail_out = static_cast<uInt>(room.size());
    while (stream_.avail_out > 0) {
      const std::string_view bytes = packed_.peek(room.size());
      // Members follow one another in files from bgzip, and a tape may pad the last with zeros.
      if (is_between_members_ && (bytes.empty() || bytes[0] == '\0')) {
        skip_padding();
        break;
      }
      stream_.next_in = const_cast<Bytef*>(as_unsigned(std::to_address(bytes.begin())));
      // NOLINTEND(*-const-cast)
      stream_.avail_in = static_cast<uInt>(bytes.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      packed_.skip(bytes.size() - stream_.avail_in);
      is_between_members_ = status == Z_STREAM_END;
      if (is_between_members_) {
        inflateReset(&stream_);
      } else if (status != Z_OK) {
        refuse();
      }
    }
    const std::size_t added = room.size() - stream_.avail_out;
    check_unpacking(packed_.name(), packed_.position(), unpacked_ += added);
    return added;
  }

 private:
  [[noreturn]] void refuse() const {
    packed_.fail("the gzip data is damaged or cut off at byte ", packed_.position(), "; get the file again");
  }

  /// Zeros with more after them are a hole in the file, not its end.
  void skip_padding() {
    for (auto block = packed_.take_block(); !block.empty(); block = packed_.take_block())
      if (block.find_first_not_of('\0') != std::string_view::npos) refuse();
  }

  Input packed_;
  z_stream stream_{};
  bool is_between_members_ = false;
  std::size_t unpacked_ = 0;
};

/// The contents of a gzip file, unpacked as they are read.
inline Input gunzip(Input packed) {
  const auto inflater = std::make_shared<Inflater>(std::move(packed));
  Input unpacked(
      inflater->packed().name(), [=](std::span<char> room) { return inflater->pull(room); },
      [=] { return inflater->packed().done(); });
  unpacked.part = inflater->packed().part;
  return unpacked;
}

}  // namespace tmap::inline v0::detail
