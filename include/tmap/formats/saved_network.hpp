#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <tmap/formats/json.hpp>
#include <tmap/formats/json_listener.hpp>
#include <tmap/formats/payload.hpp>
#include <tmap/network/network.hpp>

/// A network as node-link JSON, which networkx and d3 read too. docs/network-format.md defines it. A change
/// to what is stored raises the version, and every earlier version must go on loading.
namespace tmap::inline v0 {

inline constexpr std::string_view network_format = "tmap network";
inline constexpr Index network_format_version = 1;

namespace detail {

inline Json json_list(const auto& numbers) { return std::vector<double>(numbers.begin(), numbers.end()); }

class NetworkLoader {
 public:
  explicit NetworkLoader(Input& input) : input_(&input) {
    Input copy(input.name(), input.take_all());
    const std::string_view text = copy.peek(limits::held_bytes);
    JsonListener(copy).read_document();  // Its limit on nesting comes before any tree is built.
    root_ = nlohmann::json::parse(text);
  }

  Network load() {
    if (!root_.contains("format") || root_["format"] != network_format)
      input_->fail("this is not a network that tmap saved; give the network.json of a run");
    try {
      if (const Index stored = place(root_.at("version"), std::numeric_limits<Index>::max());
          stored > network_format_version) {
        input_->fail("the network is in version ", stored,
                     " of the format, which is newer than this tmap reads (up to ", network_format_version,
                     "); upgrade tmap");
      }
      return read_network();
    } catch (const nlohmann::json::exception&) {
      refuse();
    }
  }

 private:
  using Value = nlohmann::json;

  [[noreturn]] void refuse() const {
    input_->fail("the saved network is damaged at ", where_, "; save it again");
  }

  void expect(bool holds) const {
    if (!holds) refuse();
  }

  const Value& list(const Value& parent, const std::string& key) {
    where_ = quote(key);
    expect(parent.at(key).is_array());
    return parent.at(key);
  }

  /// A whole number from 0 up to `end`.
  [[nodiscard]] Index place(const Value& value, Index end) const {
    expect(value.is_number_unsigned() && value.get<std::uint64_t>() < static_cast<std::uint64_t>(end));
    return value.get<Index>();
  }

  [[nodiscard]] Eigen::VectorXd numbers(const Value& values, Index count) const {
    expect(values.is_array() && std::ssize(values) == count &&
           std::ranges::all_of(values, &Value::is_number));
    return Eigen::VectorXd::Map(values.get<std::vector<double>>().data(), count);
  }

  [[nodiscard]] Parameters::mapped_type parameter(const Value& value) const {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number_integer()) return value.get<Index>();
    if (value.is_number()) return value.get<double>();
    if (value.is_string()) return value.get<std::string>();
    const auto word = value.at("number").get<std::string>();
    expect(is_one_of(word, {"nan", "inf", "-inf"}));
    return word == "nan" ? missing
                         : std::copysign(std::numeric_limits<double>::infinity(), word == "inf" ? 1 : -1);
  }

  NetworkOrigin read_origin(const Value& graph) {
    NetworkOrigin origin{list(graph, "samples").get<Names>(), {}, {}};
    expect(first_repeat(origin.samples) == absent);
    const Value& rows = list(graph, "lens");
    const Index axes = rows.empty() ? 0 : std::ssize(rows[0]);
    expect(rows.size() == origin.samples.size() &&
           std::ranges::all_of(rows, [&](const Value& row) { return std::ssize(row) == axes; }));
    origin.lens.resize(std::ssize(rows), axes);
    for (Index sample = 0; sample < std::ssize(rows); ++sample)
      origin.lens.row(sample) = numbers(rows[sample], axes);
    origin.lens.axes = list(graph, "axes").get<Names>();
    Value shares = list(graph, "explained_variance");
    for (Value& share : shares)
      if (share.is_null()) share = missing;
    origin.lens.explained_variance = numbers(shares, std::ssize(shares));
    where_ = "'parameters'";
    expect(graph.at("parameters").is_object());
    for (const auto& item : graph.at("parameters").items())
      origin.parameters[item.key()] = parameter(item.value());
    return origin;
  }

  Network read_network() {
    where_ = "'graph'";
    NetworkOrigin origin = read_origin(root_.at("graph"));
    const Value& nodes = list(root_, "nodes");
    const Index count = std::ssize(nodes);
    constexpr Index any = std::numeric_limits<Index>::max();
    Network network(count);
    for (Index node = 0; node < count; ++node) {
      where_ = message("node ", node);
      const Value& stored = nodes[node];
      std::vector<Index> members;
      for (const Value& member : stored.at("members"))
        members.push_back(place(member, std::ssize(origin.samples)));
      expect(place(stored.at("id"), count) == node && !members.empty() && members == distinct(members));
      network[node] = {std::move(members), place(stored.at("cell"), any),
                       numbers(stored.at("position"), origin.lens.cols())};
    }
    for (const Value& edge : list(root_, "edges"))
      add_edge(place(edge.at("source"), count), place(edge.at("target"), count),
               Edge{place(edge.at("shared"), any)}, network);
    network[boost::graph_bundle] = std::move(origin);
    return network;
  }

  Input* input_;
  Value root_;
  std::string where_ = "'version'";
};

inline Network load_network(Payload& payload) {
  if (payload.encoding != Encoding::json)
    payload.input.fail("this is not a saved network; give the network.json of a run");
  return NetworkLoader(payload.input).load();
}

}  // namespace detail

/// All of a network: `load_network` gives it back bit for bit. Ids must be UTF-8.
inline void save_network(std::ostream& out, const Network& network) {
  using detail::Json;
  const NetworkOrigin& from = origin(network);
  detail::require(from.lens.allFinite(), "the lens", "not finite", "finite");
  const auto write = [&](std::string_view before, const Json& value) {
    try {
      out << before << value.dump();
    } catch (const Json::type_error&) {
      throw InvalidArgument("a network can be saved only if its ids and names are UTF-8 text");
    }
  };
  // A line for each item, and no tree of the whole in memory.
  const auto write_list = [&](std::string_view key, const auto& items, const auto& spell) {
    out << ",\n\"" << key << "\":[";
    for (std::string_view before = "\n"; const auto& item : items)
      write(std::exchange(before, ",\n"), spell(item));
    out << ']';
  };
  write(R"({"format":)", network_format);
  write(R"(,"version":)", network_format_version);
  write(",\"directed\":false,\"multigraph\":false,\n\"graph\":{\"parameters\":",
        detail::json_of(from.parameters));
  write(",\n\"axes\":", from.lens.axes);
  write(",\n\"explained_variance\":", detail::json_list(from.lens.explained_variance));
  write(",\n\"samples\":", from.samples);
  write_list("lens", from.lens.rowwise(), [](const auto& row) { return detail::json_list(row); });
  out << '}';
  write_list("nodes", boost::make_iterator_range(vertices(network)), [&](std::size_t id) {
    const Node& node = network[id];
    return Json{{"id", id},
                {"size", node.members.size()},
                {"cell", node.cell},
                {"position", detail::json_list(node.position)},
                {"members", node.members}};
  });
  // networkx looks for the first name from version 3.6, and for the second before, as d3 does.
  for (const std::string_view key : {"edges", "links"}) {
    out << ",\n\"" << key << "\":[";
    for (std::string_view before = "\n"; const auto& edge : boost::make_iterator_range(edges(network))) {
      out << std::exchange(before, ",\n") << R"({"source":)" << std::to_string(source(edge, network))
          << R"(,"target":)" << std::to_string(target(edge, network)) << R"(,"shared":)"
          << std::to_string(network[edge].shared) << '}';
    }
    out << ']';
  }
  out << "}\n";
}

/// Reads what `save_network` wrote, gzipped or not. A newer version of the format is refused.
inline Network load_network(Input input) {
  detail::Payload payload(std::move(input));
  return detail::load_network(payload);
}

}  // namespace tmap::inline v0
