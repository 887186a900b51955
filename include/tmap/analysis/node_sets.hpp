#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <tmap/core/simd.hpp>
#include <tmap/enrich/enrichment.hpp>

namespace tmap::inline v0 {

/// The nodes where a variable is enriched, rising.
inline std::vector<Index> enriched_nodes(const Enrichment& enrichment, Index variable) {
  detail::require(variable >= 0 && variable < enrichment.enriched.q.cols(), "a variable", variable,
                  "one of those scored");
  std::vector<Index> nodes;
  for (Index node = 0; node < enrichment.enriched.q.rows(); ++node)
    if (enrichment.is_significant(node, variable)) nodes.push_back(node);
  return nodes;
}

namespace detail {

/// Sets of nodes, a bit for each node.
class NodeSets {
 public:
  using Bits = std::span<const std::uint64_t>;

  explicit NodeSets(Index node_count) : words_(block_count(node_count, 64)) {}

  /// The enriched nodes of each of `variables`.
  NodeSets(const Enrichment& enrichment, Ids variables) : NodeSets(enrichment.enriched.q.rows()) {
    for (const Index variable : variables) add(enriched_nodes(enrichment, variable));
  }

  void add(Ids nodes) {
    bits_.resize(bits_.size() + words_);
    const auto set = std::span(bits_).last(words_);
    for (const Index node : nodes) set[node / 64] |= std::uint64_t{1} << (node % 64);
    sizes_.push_back(std::ssize(nodes));
  }

  [[nodiscard]] Index count() const { return std::ssize(sizes_); }
  [[nodiscard]] Index size(Index set) const { return sizes_[set]; }
  [[nodiscard]] Bits operator[](Index set) const { return std::span(bits_).subspan(set * words_, words_); }

  /// Sets `shared[i]` to the nodes that `other` shares with set `first + i`.
  void count_shared(Bits other, Index first, std::span<Index> shared) const {
    simd::run(CountShared{other, bits_.data() + first * words_, shared});
  }

 private:
  /// The wider instruction sets count bits in one step.
  struct CountShared {
    Bits other;
    const std::uint64_t* sets;
    std::span<Index> shared;

    template <int Bytes>
    [[gnu::always_inline]] void run() const {
      const std::uint64_t* word = sets;
      for (const Bits mask = other; Index& result : shared) {
        Index sum = 0;
        for (const std::uint64_t bits : mask) sum += std::popcount(bits & *word++);
        result = sum;
      }
    }
  };

  Index words_;
  std::vector<std::uint64_t> bits_;
  std::vector<Index> sizes_;
};

}  // namespace detail
}  // namespace tmap::inline v0
