#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/data/number.hpp>
#include <tmap/data/tree.hpp>
#include <tmap/io/format.hpp>

namespace tmap::inline v0 {

namespace detail {

class NewickReader {
 public:
  /// `text` must outlive the reader.
  NewickReader(std::string name, std::string_view text) : name_(std::move(name)), text_(text) {
    if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
    require_text(text_, name_);
  }

  Tree read() && {
    if (peek() == end) throw FileError(name_ + ": the file is empty of trees; get it again");
    if (peek() != '(') fail("a Newick tree starts with '('; export the tree in Newick format");
    do {
      while (take('(')) {
        first_children_.push_back(std::ssize(orphans_));
        check_size();
      }
      add_node();
      while (!first_children_.empty() && take(')')) {
        const auto children = orphans_.begin() + first_children_.back();
        for (auto child = children; child != orphans_.end(); ++child)
          nodes_[*child].parent = std::ssize(nodes_);
        orphans_.erase(children, orphans_.end());
        first_children_.pop_back();
        add_node();
      }
    } while (!first_children_.empty() && take(','));

    if (!first_children_.empty() && peek() == end)
      fail("the tree ends with a '(' still open; get the file again if it was cut off");
    if (!first_children_.empty() || (peek() != ';' && peek() != end)) {
      fail("unexpected ", quote(text_.substr(at_)),
           "; check the brackets, and put names with spaces or punctuation in single quotes");
    }
    return Tree(std::move(nodes_));
  }

 private:
  static constexpr char end = '\0';

  /// The next character that is not space or in a [comment].
  char peek() {
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == '[') {
        const std::size_t close = text_.find(']', at_);
        if (close == std::string_view::npos) fail("a comment opens with '[' and is never closed");
        at_ = close;
      } else if (static_cast<unsigned char>(text_[at_]) > ' ') {
        return text_[at_];
      }
    }
    return end;
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  std::string_view word() {
    peek();
    const std::size_t start =
        std::exchange(at_, std::min(text_.find_first_of("()[]:;, \t\r\n", at_), text_.size()));
    return text_.substr(start, at_ - start);
  }

  std::string label() {
    if (peek() != '\'') return std::string(word());
    std::string name;
    while (true) {
      const std::size_t close = text_.find('\'', at_ + 1);
      if (close == std::string_view::npos) fail("a name opens with a quote and is never closed");
      name += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (!text_.substr(at_).starts_with('\'')) return name;
      name += '\'';
    }
  }

  void check_size() const {
    if (std::ssize(nodes_) + std::ssize(first_children_) > limits::tree_nodes)
      fail("the tree has more nodes than the limit of ", limits::tree_nodes,
           "; prune it to the table's features");
  }

  void add_node() {
    check_size();
    Tree::Node node{label()};
    if (take(':')) {
      const std::string_view spelled = word();
      const auto length = numbers_.read(spelled);
      if (!length) fail("the branch length ", quote(spelled), " is not a finite number");
      node.length = *length;
    }
    orphans_.push_back(std::ssize(nodes_));
    nodes_.push_back(std::move(node));
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    const std::string_view before = text_.substr(0, at_);
    throw FileError(message(name_, ", line ", count_line_ends(before) + 1, ", character ",
                            at_ - before.find_last_of("\r\n"), ": ", parts...));
  }

  std::string name_;
  std::string_view text_;
  std::size_t at_ = 0;
  NumberReader numbers_;
  std::vector<Tree::Node> nodes_;
  std::vector<Index> orphans_;         // Nodes whose parent is not closed yet.
  std::vector<Index> first_children_;  // For each open bracket, where its children start among the orphans.
};

}  // namespace detail

/// The first tree of a Newick file. Names keep their underscores, and a missing length is 0.
inline Tree read_tree(Input input) {
  detail::require_plain_text(input);
  const std::string text = input.take_all(limits::tree_bytes);
  return detail::NewickReader(input.name(), text).read();
}

}  // namespace tmap::inline v0
