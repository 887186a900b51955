#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <concepts>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <tmap/core/error.hpp>
#include <tmap/io/limits.hpp>

namespace tmap::inline v0 {

/// Bytes that are read once from start to end, and what to call them in messages. Every reader takes one, so
/// a pipe, text in memory and an unpacked stream all read like a file.
class Input {
 public:
  /// Fills the start of the span and says how much of it; 0 at the end.
  using Pull = std::function<std::size_t(std::span<char>)>;

  /// Opens a file or a pipe. "book.xlsx#Counts" names a part of "book.xlsx", unless a file is called just
  /// that.
  template <std::convertible_to<std::filesystem::path> Path>
  Input(const Path& path) {  // NOLINT(*-explicit-*): readers take paths
    open(path);
  }

  Input(std::string name, std::string bytes)
      : name_(std::move(name)), buffer_(std::move(bytes)), pulled_(buffer_.size()), size_(pulled_) {}

  /// `done` gives the share that has been pulled.
  Input(std::string name, Pull pull, std::function<double()> done)
      : name_(std::move(name)), pull_(std::move(pull)), done_(std::move(done)) {}

  Input(const Input&) = delete;
  Input(Input&&) = default;
  Input& operator=(const Input&) = delete;
  Input& operator=(Input&&) = default;
  ~Input() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The next `count` bytes, or fewer at the end. They stay valid until the next `peek`.
  std::string_view peek(std::size_t count) {
    while (pull_ && buffer_.size() - at_ < count) {
      if (cancel != nullptr && *cancel) throw Cancelled();
      buffer_.erase(0, std::exchange(at_, 0));
      const std::size_t held = buffer_.size();
      buffer_.resize(held + block_size);
      const std::size_t added = pull_(std::span(buffer_).subspan(held));
      buffer_.resize(held + added);
      pulled_ += added;
      if (added == 0) pull_ = nullptr;
    }
    return std::string_view(buffer_).substr(at_, count);
  }

  /// Moves past bytes that `peek` gave.
  void skip(std::size_t count) { at_ += count; }

  /// The next few bytes, valid until the next call. Empty at the end.
  std::string_view take_block() {
    const std::string_view block = peek(block_size);
    skip(block.size());
    return block;
  }

  /// All that is left. Throws if that is more than `most`.
  std::string take_all(std::size_t most = limits::held_bytes) {
    if (size_ <= most) buffer_.reserve(size_ + block_size);
    if (size_ > most || peek(most + 1).size() > most)
      fail("the file is larger than the limit of ", most / limits::mebibyte, " MiB for its format");
    buffer_.erase(0, std::exchange(at_, 0));
    return std::exchange(buffer_, {});
  }

  /// The bytes that have been skipped or taken.
  [[nodiscard]] std::size_t position() const { return pulled_ - (buffer_.size() - at_); }

  /// The share that is behind, or 0 if the size is unknown.
  [[nodiscard]] double done() const {
    if (done_) return done_();
    return size_ == 0 ? 0 : std::min(1.0, static_cast<double>(position()) / static_cast<double>(size_));
  }

  /// Throws a `FileError` that starts with the name.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw FileError(detail::message(name_, ": ", parts...));
  }

  /// Throws if a part was named, and no reader has taken it.
  void refuse_part() const {
    if (!part.empty())
      fail("the file has no sheets or labels, so none called ", detail::quote(part),
           "; take that off its name");
  }

  /// The sheet of a workbook, or the label of a mothur file, that is wanted. Empty for the first.
  std::string part;
  /// As in `Execution`: once it is set, reading on throws `Cancelled`.
  const std::atomic<bool>* cancel = nullptr;

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 16U;

  void open(std::filesystem::path path) {
    name_ = path.string();
    std::error_code error;
    for (auto mark = name_.rfind('#'); mark != std::string::npos && mark > 0 && !exists(path, error);
         mark = name_.rfind('#', mark - 1)) {
      if (!std::filesystem::is_regular_file(name_.substr(0, mark), error)) continue;
      part = name_.substr(mark + 1);
      path = name_ = name_.substr(0, mark);
    }
    if (const auto size = file_size(path, error); !error) size_ = size;

    const auto unreadable = [name = name_] {
      return FileError(detail::message(name, ": cannot be read: ", std::generic_category().message(errno)));
    };
    const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (!*file) throw unreadable();
    pull_ = [=](std::span<char> room) {
      if (file->read(room.data(), std::ssize(room)).bad()) throw unreadable();
      return static_cast<std::size_t>(file->gcount());
    };
  }

  std::string name_;
  Pull pull_;
  std::function<double()> done_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::size_t pulled_ = 0;
  std::size_t size_ = 0;
};

namespace detail {

/// Runs `step` on what was read from a file, and puts the file's name before any complaint about it.
template <class Step>
auto blaming(const std::string& file_name, Step step) {
  try {
    return step();
  } catch (const InvalidArgument& error) {
    throw FileError(message(file_name, ": ", error.what()));
  }
}

}  // namespace detail
}  // namespace tmap::inline v0
