#pragma once

/// The one way in which a `Pack` compares registers.
namespace tmap::inline v0::simd {

enum class Relation { less, equal, at_least };

/// Sets each lane of `chosen` to that of `yes` if those of `a` and `b` have the relation, and else to that of
/// `no`. NaN has no relation to anything. `Bytes` is as in `Pack`.
template <int Bytes>
struct Chooser {
  template <Relation Wanted, class Compared, class Value>
  [[gnu::always_inline]] static void choose(const Compared& a, const Compared& b, const Value& yes,
                                            const Value& no, Value& chosen) {
    if constexpr (Wanted == Relation::less) chosen = a < b ? yes : no;
    if constexpr (Wanted == Relation::equal) chosen = a == b ? yes : no;
    if constexpr (Wanted == Relation::at_least) chosen = a >= b ? yes : no;
  }
};

#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
/// GCC picks a comparison's kind of mask in the function where it is written, and goes lane by lane if the
/// function that it ends up in has another kind. So for AVX-512 the same lines are written under that target.
/// They cannot be `always_inline`, as their callers have no target; `run_avx512` flattens them in.
template <>
struct Chooser<64> {
  template <Relation Wanted, class Compared, class Value>
  [[gnu::target("avx512f,avx512dq,avx512vl")]] static void choose(const Compared& a, const Compared& b,
                                                                  const Value& yes, const Value& no,
                                                                  Value& chosen) {
    if constexpr (Wanted == Relation::less) chosen = a < b ? yes : no;
    if constexpr (Wanted == Relation::equal) chosen = a == b ? yes : no;
    if constexpr (Wanted == Relation::at_least) chosen = a >= b ? yes : no;
  }
};
#endif

}  // namespace tmap::inline v0::simd
