#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <tmap/core/types.hpp>

/// Lists of numbers as the page holds them; page/model/packed.js reads them.
namespace tmap::inline v0::detail {

static_assert(std::endian::native == std::endian::little, "the page reads little-endian numbers");

/// Equal bits, so that a missing value is the same as another.
inline bool is_same_number(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

/// The value that over half of `values` have, if one does, by Boyer and Moore's vote.
inline double usual_value(const Eigen::Ref<const Eigen::VectorXd>& values) {
  double usual = 0;
  for (Index lead = 0; const double value : values) {
    if (lead == 0) usual = value;
    lead += is_same_number(value, usual) ? 1 : -1;
  }
  return usual;
}

inline std::string base64(std::vector<std::uint8_t> bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
  const std::size_t padding = (3 - bytes.size() % 3) % 3;
  bytes.resize(bytes.size() + padding);
  std::string text(bytes.size() / 3 * 4, '=');
  std::copy_n(Letters(bytes.data()), text.size() - padding, text.begin());
  return text;
}

/// Base64 of: the count and the size of a `Number`, in 32 bits each; a bit for each value, set unless it is
/// the usual one; then the usual value and the others. Most abundances are 0 and most of a variable's scores
/// are equal, so this is nearly as small as deflating, many times as fast, and lets the page read one list
/// alone.
template <std::floating_point Number = float>
std::string packed(const Eigen::Ref<const Eigen::VectorXd>& values) {
  const double usual = usual_value(values);
  const std::array head{static_cast<std::uint32_t>(values.size()), std::uint32_t{sizeof(Number)}};
  std::vector<std::uint8_t> bytes(sizeof head + block_count(values.size(), 8));
  std::memcpy(bytes.data(), head.data(), sizeof head);
  std::vector<Number> numbers{static_cast<Number>(usual)};
  for (Index i = 0; i < values.size(); ++i) {
    if (is_same_number(values[i], usual)) continue;
    bytes[sizeof head + i / 8] |= static_cast<std::uint8_t>(1U << (i % 8));
    numbers.push_back(static_cast<Number>(values[i]));
  }
  const std::size_t start = bytes.size();
  bytes.resize(start + numbers.size() * sizeof(Number));
  std::memcpy(&bytes[start], numbers.data(), bytes.size() - start);
  return base64(std::move(bytes));
}

/// Packs what `value_of` gives for each of `items`. Whole numbers are exact up to 2^24.
template <class Items, class ValueOf = std::identity>
std::string packed_each(const Items& items, ValueOf value_of = {}) {
  Eigen::VectorXd values(std::ssize(items));
  for (Index i = 0; const auto& item : items) values[i++] = static_cast<double>(std::invoke(value_of, item));
  return packed(values);
}

}  // namespace tmap::inline v0::detail
