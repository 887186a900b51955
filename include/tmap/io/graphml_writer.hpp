#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/core/error.hpp>
#include <tmap/io/number_text.hpp>
#include <tmap/io/xml_text.hpp>

namespace tmap::inline v0::detail {

/// Writes an undirected graph. Declare the attributes of nodes, then those of edges. Then start each node or
/// edge, and add its values in the order in which they were declared.
class GraphmlWriter {
 public:
  enum class Type { integer, real, text };

  explicit GraphmlWriter(std::ostream& out) : out_(&out) {}

  /// `owner` is "node" or "edge".
  void declare(std::string_view owner, std::string name, Type type) {
    while (!names_.insert(std::string(owner) + name).second) name += '_';
    constexpr std::array types{"int", "double", "string"};
    text_ += message("<key id=\"d", key_count_++, "\" for=\"", owner, "\" attr.name=\"");
    append_xml_text(text_, name);
    text_ += message("\" attr.type=\"", types.at(static_cast<std::size_t>(type)), "\"/>\n");
    if (owner == "node") first_edge_key_ = key_count_;
  }

  void start_node(Index id) {
    close("</node>\n", 0);
    text_.append("<node id=\"").append(std::to_string(id)).append("\">");
  }

  void start_edge(Index source, Index target) {
    close("</edge>\n", first_edge_key_);
    text_.append("<edge source=\"")
        .append(std::to_string(source))
        .append("\" target=\"")
        .append(std::to_string(target))
        .append("\">");
  }

  void add(std::string_view text) {
    open_value();
    append_xml_text(text_, text);
    text_ += "</data>";
  }

  void add(Index value) { add_number(value); }

  /// NaN is left out.
  void add(double value) {
    if (std::isnan(value)) {
      ++key_;
    } else {
      add_number(value);
    }
  }

  void finish() {
    close("", 0);
    *out_ << "</graph>\n</graphml>\n";
  }

 private:
  void open_value() { text_.append("<data key=\"d").append(std::to_string(key_++)).append("\">"); }

  void add_number(auto value) {
    open_value();
    append_shortest(text_, value);
    text_ += "</data>";
  }

  /// Ends what is open, and remembers how to end what comes next.
  void close(std::string_view next_ending, Index first_key) {
    *out_ << text_ << std::exchange(ending_, next_ending);
    text_.clear();
    key_ = first_key;
  }

  std::ostream* out_;
  std::string text_ =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  std::string_view ending_ = "<graph edgedefault=\"undirected\">\n";
  std::set<std::string> names_;
  Index key_count_ = 0;
  Index first_edge_key_ = 0;
  Index key_ = 0;
};

}  // namespace tmap::inline v0::detail
