#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tmap/core/error.hpp>

namespace tmap::inline v0 {

/// A rooted phylogeny, held flat so that no depth needs recursion. Copies share their memory.
class Tree {
 public:
  struct Node {
    std::string name{};
    double length = 0;  ///< Of the branch above it.
    Index parent = -1;
  };

  /// `nodes` are in postorder: each comes straight after its descendants, and the root, with parent -1, last.
  explicit Tree(std::vector<Node> nodes)
      : nodes_(std::make_shared<const std::vector<Node>>(std::move(nodes))) {
    std::vector<Index> waiting;  // Roots of finished subtrees.
    for (Index node = 0; node < size(); ++node) {
      detail::require(std::isfinite(length(node)), "a branch length", length(node), "finite");
      while (!waiting.empty() && parent(waiting.back()) == node) waiting.pop_back();
      waiting.push_back(node);
    }
    if (waiting.size() != 1 || parent(size() - 1) != -1) {
      throw InvalidArgument("a tree's nodes must be in postorder, and end with its one root");
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(*nodes_); }
  [[nodiscard]] const std::string& name(Index node) const { return (*nodes_)[node].name; }
  [[nodiscard]] double length(Index node) const { return (*nodes_)[node].length; }
  [[nodiscard]] Index parent(Index node) const { return (*nodes_)[node].parent; }
  [[nodiscard]] bool is_root(Index node) const { return node == size() - 1; }

  [[nodiscard]] std::vector<Index> tips() const {
    std::vector<Index> found;
    for (Index node = 0; node < size(); ++node)
      if (node == 0 || parent(node - 1) != node) found.push_back(node);
    return found;
  }

 private:
  std::shared_ptr<const std::vector<Node>> nodes_;
};

}  // namespace tmap::inline v0
