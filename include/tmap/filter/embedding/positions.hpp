#pragma once

#include <string_view>

#include <tmap/core/error.hpp>
#include <tmap/core/lens.hpp>
#include <tmap/core/pack.hpp>

namespace tmap::inline v0::detail {

/// A layout while it is optimised, a row per sample. There are always three axes, so that each kernel is
/// compiled once. Those that were not asked for start at zero, where no force can move them.
using Positions = Eigen::Array<float, Eigen::Dynamic, 3>;

inline void require_embeddable(Index samples, Index components) {
  require(samples >= 1, "the number of samples", samples, "at least 1");
  require(components >= 1 && components <= Positions::ColsAtCompileTime, "components", components,
          "1, 2 or 3, since t-SNE and UMAP lay samples out in at most three dimensions");
}

inline void centre(Positions& layout) {
  for (auto axis : layout.colwise()) axis -= axis.mean();
}

/// The axes are called `name` and a number.
inline Lens lens_of(const Positions& layout, Index components, std::string_view name) {
  Lens lens = layout.leftCols(components).cast<double>().matrix();
  for (Index axis = 1; axis <= components; ++axis) lens.axes.push_back(message(name, axis));
  return lens;
}

inline constexpr int layout_lanes = 16;

template <int Bytes>
using Floats = simd::Pack<float, layout_lanes, Bytes>;

/// A position, or a force, in each lane.
template <int Bytes>
struct Vectors {
  Floats<Bytes> x{};
  Floats<Bytes> y{};
  Floats<Bytes> z{};

  [[gnu::always_inline]] static Vectors all(const Eigen::Array3f& point) {
    return {Floats<Bytes>::all(point[0]), Floats<Bytes>::all(point[1]), Floats<Bytes>::all(point[2])};
  }

  /// A row for each lane, from `first` on.
  [[gnu::always_inline]] static Vectors load(const Positions& layout, Index first) {
    const float* from = layout.data() + first;
    return {Floats<Bytes>::load(from), Floats<Bytes>::load(from + layout.rows()),
            Floats<Bytes>::load(from + 2 * layout.rows())};
  }

  [[gnu::always_inline]] void store(Positions& layout, Index first) const {
    float* to = layout.data() + first;
    const Index stride = layout.rows();
    x.store(to);
    y.store(to + stride);
    z.store(to + 2 * stride);
  }

  [[gnu::always_inline]] Vectors operator-(const Vectors& other) const {
    return {x - other.x, y - other.y, z - other.z};
  }
  [[gnu::always_inline]] Vectors operator*(const Floats<Bytes>& factor) const {
    return {x * factor, y * factor, z * factor};
  }
  [[gnu::always_inline]] void operator+=(const Vectors& other) {
    x += other.x;
    y += other.y;
    z += other.z;
  }

  [[nodiscard, gnu::always_inline]] Floats<Bytes> squared_length() const { return x * x + y * y + z * z; }

  /// Each coordinate held within `limit` of zero.
  [[nodiscard, gnu::always_inline]] Vectors clipped(float limit) const {
    const auto low = Floats<Bytes>::all(-limit);
    const auto high = Floats<Bytes>::all(limit);
    return {min(max(x, low), high), min(max(y, low), high), min(max(z, low), high)};
  }
};

}  // namespace tmap::inline v0::detail
