#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/core/random.hpp>
#include <tmap/core/simd.hpp>

namespace tmap::inline v0::detail {

/// The springs that shape one connected graph: the sparse stress model of Ortmann, Klimenta and Brandes.
///
/// Each node is tied to its neighbours, and to a sample of all nodes, the pivots, by springs as long as the
/// shortest path. The long springs hold loops open and flares straight, at a cost that is linear in the
/// nodes.
class Springs {
 public:
  /// Paths are found soonest if the nodes are numbered in the order of a breadth-first search.
  Springs(const IndexLists& neighbours, const Eigen::VectorXd& radii, Random& random)
      : count_(std::ssize(neighbours)) {
    tie_neighbours(neighbours, radii);
    tie_pivots(random);
  }

  /// Moves each node in turn to where its springs would have it. Returns the energy that they held.
  double relax(Eigen::MatrixX2d& positions) const {
    simd::Buffer<float> pivot_x(width_);
    simd::Buffer<float> pivot_y(width_);
    for (Index k = 0; k < std::ssize(pivots_); ++k) {
      pivot_x[k] = static_cast<float>(positions(pivots_[k], 0));
      pivot_y[k] = static_cast<float>(positions(pivots_[k], 1));
    }
    double energy = 0;
    simd::run(Relaxation{this, &positions, pivot_x.data(), pivot_y.data(), &energy});
    return energy;
  }

  /// A rough drawing from path lengths alone, by Faloutsos and Lin's FastMap: each axis joins the two pivots
  /// that are furthest apart in what the earlier axis leaves unexplained.
  [[nodiscard]] Eigen::MatrixX2d sketch() const {
    Eigen::MatrixX2d positions = Eigen::MatrixX2d::Zero(count_, 2);
    for (Index axis = 0; axis < 2; ++axis) {
      const auto unexplained = [&](Index node, Index k) {
        const double path = paths_[node * width_ + k];
        const double explained = axis == 0 ? 0 : positions(node, 0) - positions(pivots_[k], 0);
        return path * path - explained * explained;
      };
      std::tuple<double, Index, Index> widest{1, 0, 0};
      for (Index a = 0; a < std::ssize(pivots_); ++a)
        for (Index b = 0; b < a; ++b) widest = std::max(widest, {unexplained(pivots_[a], b), a, b});
      const auto [square, first, second] = widest;
      const double span = std::sqrt(square);
      for (Index node = 0; node < count_; ++node)
        positions(node, axis) = (unexplained(node, first) - unexplained(node, second)) / (2 * span);
    }
    return positions;
  }

 private:
  static constexpr int lanes = 16;
  template <int Bytes>
  using Floats = simd::Pack<float, lanes, Bytes>;

  /// What a node's springs add up to, a spring in each lane.
  template <int Bytes>
  struct Pull {
    using Real = Floats<Bytes>;
    Real x{};
    Real y{};
    Real energy{};

    /// By Newton's method from the bits, since processors' own estimates differ.
    [[gnu::always_inline]] static Real inverse_root(const Real& square) {
      using Bits = simd::Pack<std::uint32_t, lanes, Bytes>;
      Real root = (Bits::all(0x5F375A86) - (square.template bit_cast<std::uint32_t>() >> Bits::all(1)))
                      .template bit_cast<float>();
      const Real half = square * Real::all(0.5F);
      root = root * (Real::all(1.5F) - half * root * root);
      return root * (Real::all(1.5F) - half * root * root);
    }

    [[gnu::always_inline]] void add(const Real& to_x, const Real& to_y, const float* lengths,
                                    const float* shares) {
      const Real square = to_x * to_x + to_y * to_y + Real::all(1e-6F);
      const Real strain = Real::all(1) - Real::load(lengths) * inverse_root(square);
      const Real tension = Real::load(shares) * strain;
      x += tension * to_x;
      y += tension * to_y;
      energy += tension * strain * square;
    }
  };

  struct Relaxation {
    const Springs* springs;
    Eigen::MatrixX2d* positions;
    const float* pivot_x;
    const float* pivot_y;
    double* energy;

    template <int Bytes>
    [[gnu::always_inline]] static float total(const Floats<Bytes>& pack) {
      std::array<float, lanes> parts{};
      pack.store(parts.data());
#pragma GCC unroll 4
      for (int half = lanes / 2; half > 0; half /= 2)
#pragma GCC unroll 8
        for (int lane = 0; lane < half; ++lane) parts[lane] += parts[lane + half];
      return parts[0];
    }

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Real = Floats<Bytes>;
      const Springs& all = *springs;
      double* x = positions->col(0).data();
      double* y = positions->col(1).data();
      const Real overshoot = Real::all(1.7F);  // Any below 2 settles, and long chains settle far sooner.
      Real energies;
      for (Index node = 0; node < all.count_; ++node) {
        const Real here_x = Real::all(static_cast<float>(x[node]));
        const Real here_y = Real::all(static_cast<float>(y[node]));
        Pull<Bytes> pull;
        for (Index first = all.starts_[node]; first < all.starts_[node + 1]; first += lanes) {
          std::array<float, lanes> end_x{};
          std::array<float, lanes> end_y{};
          for (Index lane = 0; lane < lanes; ++lane) {
            end_x[lane] = static_cast<float>(x[all.ends_[first + lane]]);
            end_y[lane] = static_cast<float>(y[all.ends_[first + lane]]);
          }
          pull.add(Real::load(end_x.data()) - here_x, Real::load(end_y.data()) - here_y, &all.lengths_[first],
                   &all.edge_shares_[first]);
        }
        for (Index k = 0; k < all.width_; k += lanes) {
          pull.add(Real::load(pivot_x + k) - here_x, Real::load(pivot_y + k) - here_y,
                   &all.paths_[node * all.width_ + k], &all.pivot_shares_[node * all.width_ + k]);
        }
        x[node] += total(pull.x * overshoot);
        y[node] += total(pull.y * overshoot);
        energies += pull.energy;
      }
      *energy = total(energies);
    }
  };

  /// An edge is long where its ends have many neighbours, which need room, and few in common.
  void tie_neighbours(const IndexLists& neighbours, const Eigen::VectorXd& radii) {
    for (const auto& list : neighbours)
      starts_.push_back(starts_.back() + block_count(std::ssize(list), lanes) * lanes);
    ends_.resize(starts_.back());
    lengths_.resize(starts_.back());
    std::vector<Index> next = starts_;
    std::vector<Index> marks(count_, -1);
    for (Index a = 0; a < count_; ++a) {
      std::fill(ends_.begin() + starts_[a] + std::ssize(neighbours[a]), ends_.begin() + starts_[a + 1], a);
      for (const Index b : neighbours[a]) marks[b] = a;
      for (const Index b : neighbours[a]) {
        // From the busier end, so that a hub's list is not read for each of its leaves.
        if (std::pair(neighbours[b].size(), b) > std::pair(neighbours[a].size(), a)) continue;
        double both = 2;
        both += static_cast<double>(std::ranges::count(neighbours[b], a, [&](Index c) { return marks[c]; }));
        const double either = static_cast<double>(neighbours[a].size() + neighbours[b].size() + 2) - both;
        const double length = radii[a] + radii[b] + 0.5 + std::sqrt(either) * (0.7 - 0.65 * both / either);
        ends_[next[a]] = b;
        ends_[next[b]] = a;
        lengths_[next[a]++] = lengths_[next[b]++] = static_cast<float>(length);
      }
    }
  }

  /// Bellman and Ford's search, from a pivot in each lane.
  struct PathSearch {
    Springs* springs;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      using Real = Floats<Bytes>;
      Springs& all = *springs;
      std::vector<char> is_stale(all.count_, 1);
      for (bool is_forward = true; std::ranges::count(is_stale, 1) > 0; is_forward = !is_forward) {
        for (Index step = 0; step < all.count_; ++step) {
          const Index node = is_forward ? step : all.count_ - 1 - step;
          if (std::exchange(is_stale[node], 0) == 0) continue;
          const Index first = all.starts_[node];
          Index last = all.starts_[node + 1];
          while (all.ends_[last - 1] == node) --last;
          bool is_shorter = false;
          for (Index k = 0; k < all.width_; k += lanes) {
            float* paths = &all.paths_[node * all.width_ + k];
            Real best = Real::load(paths);
            const Real before = best;
            for (Index i = first; i < last; ++i)
              best = min(best,
                         Real::load(&all.paths_[all.ends_[i] * all.width_ + k]) + Real::all(all.lengths_[i]));
            best.store(paths);
            is_shorter = is_shorter || Relaxation::total(before - best) > 0;
          }
          if (is_shorter)
            for (Index i = first; i < last; ++i) is_stale[all.ends_[i]] = 1;
        }
      }
    }
  };

  void tie_pivots(Random& random) {
    // A small graph can afford a spring between every pair, and a large one has more flares to hold.
    const Index wanted = std::max({Index{64}, 40'000 / count_, std::min<Index>(count_ / 40, 256)});
    const Index pivots = std::min(count_, wanted / lanes * lanes);
    width_ = block_count(pivots, lanes) * lanes;
    paths_.assign(count_ * width_, 1e15F);
    for (Index k = 0; k < pivots; ++k) {
      const Index first = k * count_ / pivots;
      pivots_.push_back(first + random.below((k + 1) * count_ / pivots - first));
      paths_[pivots_[k] * width_ + k] = 0;
    }
    simd::run(PathSearch{this});

    // A spring's stiffness falls with the square of its length. A pivot stands for the nodes around it, which
    // are no nearer than `spread`, however near the pivot is.
    const float crowd = static_cast<float>(count_) / static_cast<float>(pivots);
    const float spread = 16 * (crowd - 1);
    edge_shares_.resize(lengths_.size());
    pivot_shares_.resize(paths_.size());
    for (Index node = 0; node < count_; ++node) {
      const std::span edges =
          std::span(edge_shares_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
      const std::span distant = std::span(pivot_shares_).subspan(node * width_, pivots);
      for (Index i = starts_[node]; float& share : edges) {
        const float length = lengths_[i++];
        share = length > 0 ? 1 / (length * length) : 0;
      }
      for (Index i = node * width_; float& share : distant) {
        const float path = paths_[i++];
        share = path > 0 ? crowd / (path * path + spread) : 0;
      }
      std::fill_n(paths_.begin() + node * width_ + pivots, width_ - pivots, 0.0F);
      const float scale = 1 / std::accumulate(distant.begin(), distant.end(),
                                              std::accumulate(edges.begin(), edges.end(), 0.0F));
      for (const std::span shares : {edges, distant})
        for (float& share : shares) share *= scale;
    }
  }

  Index count_;
  // The edges, in a run for each node that is filled up to whole packs with slack springs to itself.
  std::vector<Index> starts_{0};
  std::vector<Index> ends_;
  simd::Buffer<float> lengths_;
  simd::Buffer<float> edge_shares_;  // Of the stiffness of all the node's springs.
  // A row for each node, with a column for each pivot, filled up likewise.
  std::vector<Index> pivots_;
  Index width_ = 0;
  simd::Buffer<float> paths_;
  simd::Buffer<float> pivot_shares_;
};

}  // namespace tmap::inline v0::detail
