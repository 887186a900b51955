#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/core/execution.hpp>
#include <tmap/io/sheet.hpp>
#include <tmap/io/table_file.hpp>

/// mothur's .shared: rows of a label, a sample, the number of OTUs, and their counts. Each label is a table
/// of its own, with its own OTUs, and may have its own header.
namespace tmap::inline v0::detail {

inline bool is_shared_header(std::span<const std::string_view> row) {
  return row.size() > 3 && fold(row[0]) == "label" && fold(row[1]) == "group" &&
         fold(row[2]).starts_with("num");
}

class SharedReader {
 public:
  /// `sheet` stands at its header. An empty `label` is the first.
  SharedReader(Sheet& sheet, std::string label)
      : sheet_(&sheet), label_(std::move(label)), numbers_(sheet.records()) {}

  TableFile read(const Execution& execution) && {
    Names others;
    do {
      const auto row = sheet_->whole_row();
      if (is_shared_header(row)) {
        if (samples_.size() == 0) features_.assign(row.begin() + 3, row.end());
        continue;
      }
      execution.report("reading", sheet_->records().input().done());
      if (label_.empty()) label_ = row[0];
      if (row[0] == label_) {
        read_row(row);
      } else if (others.empty() || others.back() != row[0]) {
        others.emplace_back(row[0]);
      }
    } while (sheet_->next_unchecked_row());

    const Input& input = sheet_->records().input();
    if (samples_.size() == 0 && others.empty())
      input.fail("there is a header but no rows; get the file again");
    if (samples_.size() == 0)
      input.fail("there is no label ", quote(label_), "; choose from ", quote_some(others));
    numbers_.finish();
    TableFile file{
        blaming(input.name(), [&] { return Table(std::move(values_), samples_.names(), features_); }),
        "mothur shared"};
    for (const std::string& other : others)
      file.left_out.push_back(
          {"label", other,
           message("read ", quote(label_), "; for this one, give ", input.name(), '#', other)});
    return file;
  }

 private:
  void read_row(std::span<const std::string_view> row) {
    while (!row.empty() && row.back().empty()) row = row.first(row.size() - 1);
    const Index count = std::ssize(row) - 3;
    if (count < 1 || NumberReader().read(row[2]) != static_cast<double>(count)) {
      sheet_->fail("the row has ", counted(std::max<Index>(count, 0), "count"),
                   ", which is not what its third cell says; correct numOtus, or get the file again if it "
                   "was cut off");
    }
    // Later labels have fewer OTUs, and may share the first one's header.
    if (samples_.size() == 0 && count < std::ssize(features_)) features_.resize(count);
    if (count != std::ssize(features_) || features_.back().empty())
      sheet_->fail("the row has ", counted(count, "count"),
                   ", unlike the header or the rows above; write the file again with mothur");
    samples_.add(row[1], sheet_->records());
    for (Index feature = 0; feature < count; ++feature)
      if (!NumberCells::is_zero(row[3 + feature]))
        values_.add(feature, numbers_.read(row[3 + feature], row[1], features_[feature]));
    values_.end_sample();
  }

  Sheet* sheet_;
  std::string label_;
  NumberCells numbers_;
  RowIds samples_;
  Names features_;
  Table::Builder values_;
};

}  // namespace tmap::inline v0::detail
