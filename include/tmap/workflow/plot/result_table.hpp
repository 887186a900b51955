#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/data/metadata.hpp>
#include <tmap/io/records.hpp>

namespace tmap::inline v0::detail {

/// Some columns of a table that a run wrote. Unlike a `Sheet`, it may have no rows, and its ids may repeat.
class ResultTable {
 public:
  /// Keeps those of `wanted` that the file has.
  ResultTable(const std::filesystem::path& path, const Names& wanted) : name_(path.string()) {
    Input input(path);
    Records records(input, '\t');
    records.next();
    const Names header(records.record().cells.begin(), records.record().cells.end());
    std::map<std::string, Index> places;  // A variable may be called "node" too, and then comes later.
    for (Index place = 0; place < std::ssize(header); ++place) {
      if (std::ranges::count(wanted, header[place]) == 0) continue;
      places[header[place]] = place;
      columns_.try_emplace(header[place]);
    }
    if (header.size() < 2) records.fail("there are no tabs between the column names", cure);
    while (records.next()) {
      const Record& row = records.record();
      if (row.filled() > std::ssize(header) || (row.width() < std::ssize(header) && records.stops_here()))
        records.fail("the row does not fit the header", cure);
      lines_.push_back(row.line);
      ids_.emplace_back(row.cells[0]);
      for (const auto& [name, place] : places)
        columns_[name].emplace_back(place < row.width() ? row.cells[place] : "");
    }
  }

  [[nodiscard]] Index rows() const { return std::ssize(lines_); }
  [[nodiscard]] bool has(const std::string& column) const { return columns_.contains(column); }

  [[nodiscard]] const Names& texts(const std::string& column) const {
    if (!has(column)) fail("there is no column called ", quote(column));
    return columns_.at(column);
  }

  /// With `may_be_missing`, an empty cell is `missing`.
  [[nodiscard]] Eigen::VectorXd numbers(const std::string& column, bool may_be_missing = false) const {
    Eigen::VectorXd values(rows());
    NumberReader reader;
    for (Index row = 0; const std::string& cell : texts(column)) {
      const auto value = may_be_missing && is_missing(cell) ? missing : reader.read(cell);
      if (!value) fail_at(row, quote(column), " is ", quote(cell), ", which is not a number");
      values[row++] = *value;
    }
    return values;
  }

  /// Throws unless there is a row for each of the network's nodes, in order.
  void require_nodes(Index nodes) const {
    if (rows() != nodes)
      fail("there are ", counted(rows(), "row"), " for the ", counted(nodes, "node"), " of network.json");
    for (Index row = 0; row < rows(); ++row)
      if (whole_number(ids_[row]) != row) fail_at(row, "the nodes are out of order");
  }

  template <class... Parts>
  [[noreturn]] void fail_at(Index row, const Parts&... parts) const {
    throw FileError(message(name_, ", line ", lines_[row], ": ", parts..., cure));
  }

 private:
  static constexpr std::string_view cure = "; use the file as tmap wrote it, or run again";

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw FileError(message(name_, ": ", parts..., cure));
  }

  std::string name_;
  std::map<std::string, Names> columns_;
  Names ids_;
  std::vector<Index> lines_;
};

}  // namespace tmap::inline v0::detail
