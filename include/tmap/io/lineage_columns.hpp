#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <tmap/data/metadata.hpp>
#include <tmap/data/taxonomy.hpp>
#include <tmap/io/sheet.hpp>

namespace tmap::inline v0::detail {

/// Where a sheet keeps lineages: in one column, as QIIME and mothur do, or in a column for each rank, as
/// DADA2 and phyloseq do.
class LineageColumns {
 public:
  explicit LineageColumns(const Names& columns) {
    ranks_.fill(absent);
    for (Index column = std::ssize(columns) - 1; column >= 0; --column) {
      if (names_lineages(columns[column])) whole_ = column;
      if (const auto rank = find_rank(columns[column])) ranks_.at(static_cast<std::size_t>(*rank)) = column;
    }
  }

  static bool is_one(std::string_view column) { return names_lineages(column) || find_rank(column); }

  [[nodiscard]] bool are_present() const { return whole_ != absent || std::ranges::max(ranks_) != absent; }

  /// Of the sheet's current row.
  [[nodiscard]] std::string lineage(const Sheet& sheet) const {
    if (whole_ != absent) return std::string(sheet.cell(whole_));
    std::string lineage;
    for (const Index column : ranks_)
      lineage.append(column == absent || is_missing(sheet.cell(column)) ? "" : sheet.cell(column))
          .append(";");
    return lineage.substr(0, lineage.find_last_not_of(';') + 1);
  }

 private:
  Index whole_ = absent;
  std::array<Index, rank_names.size()> ranks_{};
};

}  // namespace tmap::inline v0::detail
