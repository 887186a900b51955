#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::simd {

/// `Lanes` numbers that move together, held in as many registers of `Bytes` bytes as they need.
///
/// Lanes never mix, and each does exactly what scalar code would, so results are the same at every width.
/// Compilers without vector extensions get plain loops.
template <class T, int Lanes, int Bytes>
class Pack {
#ifdef __GNUC__
  static constexpr int width = std::min<int>(Lanes, Bytes / sizeof(T));
  using Register [[gnu::vector_size(width * sizeof(T))]] = T;
#else
  static constexpr int width = 1;
  using Register = T;
#endif
  static constexpr Index registers = Lanes / width;

 public:
  [[gnu::always_inline]] static Pack zero() { return {}; }

  [[gnu::always_inline]] static Pack all(T value) {
    std::array<T, width>
        copies;  // NOLINT(*-member-init): GCC turns this form, and no other, into one broadcast
#pragma GCC unroll 16
    for (Index lane = 0; lane < width; ++lane) copies[lane] = value;
    Register part;
    std::memcpy(&part, copies.data(), sizeof part);
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) result.parts_[i] = part;
    return result;
  }

  [[gnu::always_inline]] static Pack load(const T* from) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      Register part;
      std::memcpy(&part, from + i * width, sizeof part);
      result.parts_[i] = part;
    }
    return result;
  }

  [[gnu::always_inline]] void store(T* to) const {
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register part = parts_[i];
      std::memcpy(to + i * width, &part, sizeof part);
    }
  }

  [[gnu::always_inline]] Pack& operator+=(const Pack& other) {
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) parts_[i] += other.parts_[i];
    return *this;
  }

  [[gnu::always_inline]] friend Pack operator+(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) result.parts_[i] = a.parts_[i] + b.parts_[i];
    return result;
  }

  [[gnu::always_inline]] friend Pack operator-(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) result.parts_[i] = a.parts_[i] - b.parts_[i];
    return result;
  }

  [[gnu::always_inline]] friend Pack operator*(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) result.parts_[i] = a.parts_[i] * b.parts_[i];
    return result;
  }

  [[gnu::always_inline]] friend Pack min(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register x = a.parts_[i];
      const Register y = b.parts_[i];
      result.parts_[i] = x < y ? x : y;
    }
    return result;
  }

  [[gnu::always_inline]] friend Pack max(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register x = a.parts_[i];
      const Register y = b.parts_[i];
      result.parts_[i] = x > y ? x : y;
    }
    return result;
  }

  /// `number` in the lanes where this pack holds a number, `gap` where it holds NaN.
  [[nodiscard, gnu::always_inline]] Pack choose(const Pack& number, const Pack& gap) const {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself
      result.parts_[i] = parts_[i] == parts_[i] ? number.parts_[i] : gap.parts_[i];
    }
    return result;
  }

  /// Adds one to the lanes in which a >= b. This pack holds integers as wide as `Real`.
  template <class Real>
  [[gnu::always_inline]] void count_at_least(const Pack<Real, Lanes, Bytes>& a,
                                             const Pack<Real, Lanes, Bytes>& b) {
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) parts_[i] -= a.parts_[i] >= b.parts_[i] ? T{-1} : T{0};
  }

 private:
  template <class, int, int>
  friend class Pack;

  Register parts_[registers];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector attribute
};

/// Starts each array on a cache line, so that no register's worth of it straddles two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), line)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, line); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, LineAllocator<T>>;

}  // namespace tmap::inline v0::simd
