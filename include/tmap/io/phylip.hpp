#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/data/distance_matrix.hpp>
#include <tmap/io/records.hpp>

namespace tmap::inline v0::detail {

/// PHYLIP's distances, as mothur writes them too: the number of samples, then for each its id and its row of
/// the square or of the lower triangle. A row may go on over several lines.
class PhylipReader {
 public:
  explicit PhylipReader(Input& input) : records_(input, '\t'), numbers_(records_) {}

  DistanceMatrix read(const Execution& execution) && {
    next_line();
    size_ = whole_number(words_[0]).value_or(0);
    if (size_ < 1) records_.fail("a PHYLIP matrix starts with its number of samples, at least 1");
    for (Index row = 0; row < size_; ++row) {
      execution.report("reading", records_.input().done());
      read_row(row);
    }
    if (records_.next())
      records_.fail("there are more rows than the ", size_,
                    " that the first line gives; correct that number");
    numbers_.finish();

    RowMatrix matrix = RowMatrix::Zero(size_, size_);
    for (Index row = 0; row < size_; ++row) {
      const auto values = Eigen::VectorXd::Map(rows_[row].data(), width(row));
      matrix.row(row).head(values.size()) = values;
      if (shape_ != Shape::square) matrix.col(row).head(values.size()) = values;
      rows_[row] = std::vector<double>();
    }
    return blaming(records_.input().name(), [&] { return DistanceMatrix(std::move(matrix), ids_.names()); });
  }

 private:
  enum class Shape { triangle, triangle_with_diagonal, square };

  [[nodiscard]] Index width(Index row) const {
    return shape_ == Shape::square ? size_ : row + (shape_ == Shape::triangle ? 0 : 1);
  }

  void next_line() {
    if (!records_.next()) {
      records_.fail("the file ends in row ", std::max<Index>(ids_.size(), 1), " of ", size_,
                    "; get it again if it was cut off, or correct the number on the first line");
    }
    words_.clear();
    for (std::string_view cell : records_.record().cells) {
      while (!cell.empty()) {
        words_.push_back(cell.substr(0, cell.find(' ')));
        cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of(' ', words_.back().size())));
      }
    }
  }

  /// An id may have spaces in it. It ends at a tab, or where the numbers start.
  std::string take_id() {
    const auto& cells = records_.record().cells;
    const bool is_tabbed = shape_ == Shape::triangle && ids_.size() > 0 ? std::ssize(cells) == ids_.size() + 1
                                                                        : std::ssize(cells) == size_ + 1;
    const char* tab = std::to_address(cells[0].end());
    std::string id(words_[0]);
    auto word = words_.begin() + 1;
    for (; word != words_.end() && word->data() < tab && (is_tabbed || !NumberReader().read(*word)); ++word)
      id.append(" ").append(*word);
    words_.erase(words_.begin(), word);
    return id;
  }

  void read_row(Index row) {
    next_line();
    const std::string id = take_id();
    ids_.add(id, records_);
    if (row == 0 && !words_.empty())
      shape_ = words_.size() == 1 ? Shape::triangle_with_diagonal : Shape::square;
    std::vector<double>& values = rows_.emplace_back();
    for (;; next_line()) {
      const Index count = std::ssize(values) + std::ssize(words_);
      const bool is_next_row = !values.empty() && !NumberReader().read(words_[0]);
      if (count > width(row) || is_next_row) {
        records_.fail(
            "the row ", quote(id), " has ", is_next_row ? std::ssize(values) : count,
            " distances, but needs ", width(row),
            "; the matrix must be square or a lower triangle, with as many rows as the first line says");
      }
      for (const std::string_view word : words_)
        values.push_back(numbers_.read(word, id, std::to_string(values.size() + 1)));
      if (count == width(row)) return;
    }
  }

  Records records_;
  NumberCells numbers_;
  RowIds ids_;
  Index size_ = 0;
  Shape shape_ = Shape::triangle;
  std::vector<std::string_view> words_;
  std::vector<std::vector<double>> rows_;
};

}  // namespace tmap::inline v0::detail
