#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <vector>

#include <tmap/core/choose.hpp>
#include <tmap/core/huge_pages.hpp>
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
    std::array<T, width> copies{};  // GCC turns this form, unlike the obvious ones, into one broadcast.
#pragma GCC unroll 16
    for (Index lane = 0; lane < width; ++lane) copies[lane] = value;
    return gather(copies.data(), 0);
  }

  [[gnu::always_inline]] static Pack load(const T* from) { return gather(from, width); }

  [[gnu::always_inline]] void store(T* to) const {
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register part = parts_[i];
      std::memcpy(to + i * width, &part, sizeof part);
    }
  }

  [[gnu::always_inline]] friend Pack operator+(const Pack& a, const Pack& b) { return apply<Op::add>(a, b); }
  [[gnu::always_inline]] friend Pack operator-(const Pack& a, const Pack& b) {
    return apply<Op::subtract>(a, b);
  }
  [[gnu::always_inline]] friend Pack operator*(const Pack& a, const Pack& b) {
    return apply<Op::multiply>(a, b);
  }
  [[gnu::always_inline]] friend Pack operator/(const Pack& a, const Pack& b) {
    return apply<Op::divide>(a, b);
  }
  [[gnu::always_inline]] friend Pack min(const Pack& a, const Pack& b) {
    return where<Relation::less>(a, b, a, b);
  }
  [[gnu::always_inline]] friend Pack max(const Pack& a, const Pack& b) {
    return where<Relation::less>(b, a, a, b);
  }
  [[gnu::always_inline]] friend Pack operator&(const Pack& a, const Pack& b) { return apply<Op::both>(a, b); }
  [[gnu::always_inline]] friend Pack operator<<(const Pack& a, const Pack& b) {
    return apply<Op::left>(a, b);
  }
  [[gnu::always_inline]] friend Pack operator>>(const Pack& a, const Pack& b) {
    return apply<Op::right>(a, b);
  }
  [[gnu::always_inline]] Pack& operator+=(const Pack& other) { return *this = *this + other; }

  /// The same bits, as another type of the same size.
  template <class Other>
  [[nodiscard, gnu::always_inline]] Pack<Other, Lanes, Bytes> bit_cast() const {
    static_assert(sizeof(Other) == sizeof(T));
    Pack<Other, Lanes, Bytes> result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register part = parts_[i];
      typename Pack<Other, Lanes, Bytes>::Register other;
      std::memcpy(&other, &part, sizeof part);
      result.parts_[i] = other;
    }
    return result;
  }

  /// `same` in the lanes where a == b, and `different` in the others, which include those with NaN.
  [[gnu::always_inline]] friend Pack where_equal(const Pack& a, const Pack& b, const Pack& same,
                                                 const Pack& different) {
    return where<Relation::equal>(a, b, same, different);
  }

  /// Adds one to the lanes in which a >= b. This pack holds integers as wide as `Real`.
  template <class Real>
  [[gnu::always_inline]] void count_at_least(const Pack<Real, Lanes, Bytes>& a,
                                             const Pack<Real, Lanes, Bytes>& b) {
    if constexpr (Bytes == 64) {  // One addition under a mask.
      *this = where<Relation::at_least>(a, b, *this + all(1), *this);
    } else {
      *this = *this - where<Relation::at_least>(a, b, all(-1), zero());
    }
  }

 private:
  template <class, int, int>
  friend class Pack;

  enum class Op { add, subtract, multiply, divide, both, left, right };

  /// Not a lambda for each operation: it could be left out of line, and compiled for the wrong instruction
  /// set.
  template <Op Chosen>
  [[gnu::always_inline]] static Pack apply(const Pack& a, const Pack& b) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      const Register x = a.parts_[i];
      const Register y = b.parts_[i];
      if constexpr (Chosen == Op::add) result.parts_[i] = x + y;
      if constexpr (Chosen == Op::subtract) result.parts_[i] = x - y;
      if constexpr (Chosen == Op::multiply) result.parts_[i] = x * y;
      if constexpr (Chosen == Op::divide) result.parts_[i] = x / y;
      if constexpr (Chosen == Op::both) result.parts_[i] = x & y;
      if constexpr (Chosen == Op::left) result.parts_[i] = x << y;
      if constexpr (Chosen == Op::right) result.parts_[i] = x >> y;
    }
    return result;
  }

  template <Relation Wanted, class Compared>
  [[gnu::always_inline]] static Pack where(const Compared& a, const Compared& b, const Pack& yes,
                                           const Pack& no) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      Register chosen;
      Chooser<Bytes>::template choose<Wanted>(a.parts_[i], b.parts_[i], yes.parts_[i], no.parts_[i], chosen);
      result.parts_[i] = chosen;
    }
    return result;
  }

  [[gnu::always_inline]] static Pack gather(const T* from, Index step) {
    Pack result;
#pragma GCC unroll 16
    for (Index i = 0; i < registers; ++i) {
      Register part;
      std::memcpy(&part, from + i * step, sizeof part);
      result.parts_[i] = part;
    }
    return result;
  }

  Register parts_[registers]{};  // NOLINT(*-avoid-c-arrays): std::array would drop the vector attribute
};

/// Starts fetching what is at `address`.
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

/// Starts each array on a cache line, so that no register's worth of it straddles two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    auto* memory = static_cast<T*>(::operator new(count * sizeof(T), line));
    detail::prefer_huge_pages(memory, static_cast<Index>(count));
    return memory;
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, line); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, LineAllocator<T>>;

}  // namespace tmap::inline v0::simd
