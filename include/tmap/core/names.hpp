#pragma once

#include <bit>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/core/error.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// Something that an analysis left out, and why.
struct Omission {
  std::string kind;  ///< "sample", "column", "level", ...
  std::string name;
  std::string reason;
};

namespace detail {

inline constexpr Index absent = -1;

/// Finds names in a list, which must outlive it. One flat array makes it several times as quick as
/// `std::unordered_map` on a million ids.
class NameIndex {
 public:
  explicit NameIndex(const Names& names)
      : names_(&names), slots_(std::bit_ceil(2 * names.size() + 1), absent) {
    for (Index i = 0; i < std::ssize(names); ++i) {
      Index& slot = slots_[slot_of(names[i])];
      if (slot == absent) slot = i;
      if (slot != i && first_repeat_ == absent) first_repeat_ = i;
    }
  }

  /// Its first place, or `absent`.
  [[nodiscard]] Index find(std::string_view name) const { return slots_[slot_of(name)]; }
  [[nodiscard]] Index first_repeat() const { return first_repeat_; }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(name) & mask;
    while (slots_[slot] != absent && (*names_)[slots_[slot]] != name) slot = (slot + 1) & mask;
    return slot;
  }

  const Names* names_;
  std::vector<Index> slots_;
  Index first_repeat_ = absent;
};

/// Where each of `wanted` stands in `available`, or `absent`.
inline std::vector<Index> find_each(const Names& wanted, const Names& available) {
  const NameIndex index(available);
  if (index.first_repeat() == absent && wanted == available) return first_indices(std::ssize(wanted));
  std::vector<Index> found;
  found.reserve(wanted.size());
  for (const std::string& name : wanted) found.push_back(index.find(name));
  return found;
}

/// The first name that an earlier one repeats, or `absent`.
inline Index first_repeat(const Names& names) { return NameIndex(names).first_repeat(); }

/// `names`, checked to be `count` distinct ones; or "0", "1", ... if there are none.
inline Names checked_names(Names names, Index count, std::string_view noun) {
  if (names.empty()) {
    for (Index i = 0; i < count; ++i) names.push_back(std::to_string(i));
    return names;
  }
  if (std::ssize(names) != count) {
    throw InvalidArgument(message(counted(std::ssize(names), "name"), " given for ", counted(count, noun)));
  }
  if (const Index repeat = first_repeat(names); repeat != absent) {
    throw InvalidArgument(
        message("the ", noun, " name ", quote(names[repeat]), " is used twice; rename or remove one"));
  }
  return names;
}

inline Names pick(const Names& names, Ids positions) {
  Names picked;
  picked.reserve(positions.size());
  for (const Index position : positions) picked.push_back(names.at(position));
  return picked;
}

/// ASCII only, whatever the locale.
constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Lower case, without ASCII spaces and punctuation: "Host_Subject-ID" and "hostsubjectid" are one name.
inline std::string fold(std::string_view name) {
  std::string folded;
  for (const char given : name) {
    const char letter = lower_case(given);
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
        static_cast<unsigned char>(letter) >= 0x80U) {
      folded += letter;
    }
  }
  return folded;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace detail
}  // namespace tmap::inline v0
