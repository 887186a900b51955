#pragma once

#include <tmap/core/pack_math.hpp>

/// The `Terms` of the built-in metrics.
namespace tmap::inline v0::detail {

/// |a - b|, for values of 0 or more.
struct AbundanceGaps {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return abs(a - b);
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return min(a, b);
  }
};

/// |a - b|, for values of either sign.
struct Gaps : AbundanceGaps {
  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return abs(min(max(b, min(a, Pack::zero())), max(a, Pack::zero())));
  }
};

/// (a - b)^2.
struct Squares {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return (a - b) * (a - b);
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return a * b;
  }
};

/// |a - b|^p.
struct Powers {
  double p;

  template <class Pack>
  [[nodiscard, gnu::always_inline]] Pack difference(const Pack& a, const Pack& b) const {
    const Pack gap = abs(a - b);
    if (p == 3) return gap * gap * gap;
    if (p == 4) return (gap * gap) * (gap * gap);
    return where_equal(gap, Pack::zero(), gap, exp(Pack::all(p) * log(gap)));
  }

  template <class Pack>
  [[nodiscard, gnu::always_inline]] Pack overlap(const Pack& a, const Pack& b) const {
    return (difference(a, Pack::zero()) + difference(Pack::zero(), b) - difference(a, b)) * Pack::all(0.5);
  }
};

/// The overlap of terms in which any value differs from 0 by exactly 1.
template <class Pack>
[[gnu::always_inline]] inline Pack unit_overlap(const Pack& a, const Pack& b, const Pack& difference) {
  return where_equal(min(abs(a), abs(b)), Pack::zero(), Pack::zero(),
                     Pack::all(1) - difference * Pack::all(0.5));
}

/// |a - b| / (|a| + |b|).
struct RelativeGaps {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return where_equal(a, b, Pack::zero(), abs(a - b) / (abs(a) + abs(b)));
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return unit_overlap(a, b, difference(a, b));
  }
};

/// 1 if a and b differ.
struct Mismatches {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return where_equal(a, b, Pack::zero(), Pack::all(1));
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return unit_overlap(a, b, difference(a, b));
  }
};

/// a log(a / m) + b log(b / m), where m is their mean; for values of 0 or more.
struct Divergences {
  template <class Pack>
  [[gnu::always_inline]] static Pack difference(const Pack& a, const Pack& b) {
    return relative_to(a, b, (a + b) * Pack::all(0.5));
  }

  template <class Pack>
  [[gnu::always_inline]] static Pack overlap(const Pack& a, const Pack& b) {
    return relative_to(a, b, a + b) * Pack::all(-0.5);
  }

 private:
  template <class Pack>
  [[gnu::always_inline]] static Pack relative_to(const Pack& a, const Pack& b, const Pack& base) {
    return where_equal(base, Pack::zero(), base, a * log(a / base) + b * log(b / base));
  }
};

}  // namespace tmap::inline v0::detail
