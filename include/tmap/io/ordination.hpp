#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/io/lens_file.hpp>
#include <tmap/io/records.hpp>

namespace tmap::inline v0::detail {

/// The ordination results of scikit-bio and QIIME: sections in a fixed order, each headed by its name and
/// sizes.
class OrdinationReader {
 public:
  explicit OrdinationReader(Input& input) : records_(input), numbers_(records_) {}

  LensFile read() && {
    const Eigen::VectorXd eigenvalues = list("Eigvals");
    Eigen::VectorXd shares = list("Proportion explained");
    for (Index species = section("Species"); species > 0; --species) next_row();

    RowIds samples;
    std::vector<double> coordinates;
    const Index count = section("Site");
    const Index axes = size_in(2);
    if (count == 0 || axes == 0 || axes != eigenvalues.size() || (shares.size() > 0 && shares.size() != axes))
      records_.fail(
          "the section 'Site' must have samples, and an axis for each eigenvalue; write the ordination "
          "again");
    while (samples.size() < count) {
      next_row();
      samples.add(records_.record().cells[0], records_);
      add_numbers(coordinates, 1, axes, samples.names().back());
    }
    if (records_.stops_here()) refuse_cut();
    if (records_.next() && records_.record().cells[0] != "Biplot")
      records_.fail("the section 'Site' has more rows than the ", count,
                    " that its heading gives; correct that number");
    while (records_.next()) {  // Packed data is checked at its end.
    }
    numbers_.finish();

    LensFile file{samples.names(), RowMatrix::Map(coordinates.data(), count, axes), eigenvalues};
    if (shares.sum() > 1.5 && shares.maxCoeff() > 1) shares /= 100;  // QIIME 1 wrote percentages.
    file.lens.explained_variance = std::move(shares);
    for (Index axis = 1; axis <= axes; ++axis) file.lens.axes.push_back(message("PC", axis));
    return file;
  }

 private:
  [[noreturn]] void refuse_cut() const { records_.fail("the ordination is cut off; get the file again"); }

  void next_row() {
    if (!records_.next()) refuse_cut();
  }

  [[nodiscard]] Index size_in(Index cell) const {
    const Record& heading = records_.record();
    if (const auto size = whole_number(cell < heading.width() ? heading.cells[cell] : "")) return *size;
    records_.fail("the heading ", quote(heading.cells[0]), " lacks its sizes; write the ordination again");
  }

  /// Reads a heading, and gives its first size.
  Index section(std::string_view name) {
    next_row();
    if (records_.record().cells[0] == name) return size_in(1);
    records_.fail("the section ", quote(name), " should start here; write the ordination again");
  }

  void add_numbers(std::vector<double>& values, Index first, Index count, std::string_view row) {
    const Record& record = records_.record();
    if (record.filled() - first != count)
      records_.fail("the row ", quote(row), " has ", counted(record.filled() - first, "number"),
                    ", but needs ", count, "; get the file again if it was cut off");
    for (Index k = 0; k < count; ++k)
      values.push_back(numbers_.read(record.cells[first + k], row, std::to_string(k + 1)));
  }

  Eigen::VectorXd list(std::string_view name) {
    std::vector<double> values;
    if (const Index count = section(name); count > 0) {
      next_row();
      add_numbers(values, 0, count, name);
    }
    return Eigen::VectorXd::Map(values.data(), std::ssize(values));
  }

  Records records_;
  NumberCells numbers_;
};

}  // namespace tmap::inline v0::detail
