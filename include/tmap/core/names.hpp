#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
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

/// Where each of `wanted` stands in `available`, or `absent`.
inline std::vector<Index> find_each(const Names& wanted, const Names& available) {
  std::unordered_map<std::string_view, Index> places(available.size());
  for (Index i = 0; i < std::ssize(available); ++i) places.emplace(available[i], i);
  std::vector<Index> found;
  found.reserve(wanted.size());
  for (const std::string& name : wanted) {
    const auto place = places.find(name);
    found.push_back(place == places.end() ? absent : place->second);
  }
  return found;
}

/// The first name that an earlier one repeats, or `absent`.
inline Index first_repeat(const Names& names) {
  std::unordered_set<std::string_view> seen(names.size());
  for (Index i = 0; i < std::ssize(names); ++i)
    if (!seen.insert(names[i]).second) return i;
  return absent;
}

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
