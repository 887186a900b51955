#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/SparseCore>

#include <tmap/core/error.hpp>
#include <tmap/core/huge_pages.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// A dense or sparse Eigen matrix or expression, with a row per sample.
template <class M>
concept EigenMatrix = requires(const M& matrix) {
  typename M::StorageKind;
  matrix.template cast<double>();
};

/// Finite numbers for samples x features, with names.
///
/// A table is held sparse when fewer than half of its cells are filled and dense otherwise, whichever way
/// it came. The same numbers therefore give the same results, bit for bit. It never changes, copies share
/// their memory, and any number of threads may read it.
class Table {
 public:
  /// The stored cells of one sample, by rising feature. Those not stored are zero.
  struct Cells {
    std::span<const int> features;
    std::span<const double> values;

    [[nodiscard]] Index size() const { return std::ssize(values); }
  };

  /// Collects a table sample by sample, in memory proportional to its non-zero cells.
  class Builder {
   public:
    /// Within a sample, features must rise.
    void add(Index feature, double value) {
      if (value == 0) return;
      features_.push_back(static_cast<int>(feature));
      values_.push_back(value);
    }

    void end_sample() { ends_.push_back(std::ssize(values_)); }

    /// The cells so far that are not 0.
    [[nodiscard]] Index size() const { return std::ssize(values_); }

    void reserve(Index cells) {
      features_.reserve(cells);
      values_.reserve(cells);
      detail::prefer_huge_pages(features_.data(), cells);
      detail::prefer_huge_pages(values_.data(), cells);
    }

   private:
    friend Table;
    std::vector<int> features_;
    std::vector<double> values_;
    std::vector<Index> ends_;
  };

  /// Takes what `cells` collected. There is a name for each feature; samples may be unnamed.
  Table(Builder cells, Names samples, Names features) {
    auto data = std::make_shared<Data>();
    data->feature_count = std::ssize(features);
    data->own(std::move(cells));
    data_ = settle(std::move(data), std::move(samples), std::move(features));
  }

  /// Copies `matrix`. Without names, samples and features are called "0", "1", ...
  template <EigenMatrix Matrix>
  explicit Table(const Matrix& matrix, Names samples = {}, Names features = {})
      : data_(settle(copy_of(matrix), std::move(samples), std::move(features))) {}

  /// The same, but without a copy if `matrix` is a `RowMatrix` or a `SparseMatrix`, whichever suits its
  /// filling. `matrix` must then outlive the table and stay as it is.
  template <EigenMatrix Matrix>
  static Table view(const Matrix& matrix, Names samples = {}, Names features = {}) {
    if constexpr (std::same_as<Matrix, RowMatrix> || std::same_as<Matrix, SparseMatrix>) {
      auto data = std::make_shared<Data>();
      data->point_at(matrix);
      return Table(settle(std::move(data), std::move(samples), std::move(features)));
    } else {
      return Table(matrix, std::move(samples), std::move(features));
    }
  }

  [[nodiscard]] Index sample_count() const { return std::ssize(data_->rows); }
  [[nodiscard]] Index feature_count() const { return data_->feature_count; }
  [[nodiscard]] const Names& samples() const { return data_->samples; }
  [[nodiscard]] const Names& features() const { return data_->features; }

  [[nodiscard]] Index stored_cells() const {
    Index count = 0;
    for (const Cells& row : data_->rows) count += row.size();
    return count;
  }

  /// Whether `cells` gives every feature of every sample.
  [[nodiscard]] bool is_dense() const { return data_->is_dense; }
  [[nodiscard]] const Cells& cells(Index sample) const { return data_->rows[sample]; }

  [[nodiscard]] double operator()(Index sample, Index feature) const {
    const Cells& row = cells(sample);
    const auto place = std::ranges::lower_bound(row.features, feature);
    return place != row.features.end() && *place == feature ? row.values[place - row.features.begin()] : 0;
  }

  /// Calls `visit(feature, value)` for the stored cells of `sample`.
  template <std::invocable<Index, double> Visitor>
  void for_each_cell(Index sample, Visitor visit) const {
    const Cells& row = cells(sample);
    for (Index i = 0; i < row.size(); ++i) visit(Index{row.features[i]}, row.values[i]);
  }

  /// Every cell, zeros included: 8 bytes each.
  [[nodiscard]] RowMatrix to_dense() const { return data_->to_dense(); }

 private:
  struct Data {
    std::vector<Cells> rows;  // Views of the members below, or of the user's matrix.
    Index feature_count = 0;
    bool is_dense = false;
    Names samples;
    Names features;
    Builder sparse;
    RowMatrix dense;
    std::vector<int> every_feature;

    void own(Builder cells) {
      sparse = std::move(cells);
      dense = {};
      is_dense = false;
      rows.clear();
      for (Index start = 0; const Index end : sparse.ends_) {
        rows.push_back({std::span(sparse.features_).subspan(start, end - start),
                        std::span(sparse.values_).subspan(start, end - start)});
        start = end;
      }
    }

    void own(RowMatrix matrix) {
      dense = std::move(matrix);
      sparse = {};
      point_at(dense);
    }

    void point_at(const RowMatrix& matrix) {
      feature_count = matrix.cols();
      is_dense = true;
      every_feature.resize(feature_count);
      std::iota(every_feature.begin(), every_feature.end(), 0);
      rows.clear();
      for (Index i = 0; i < matrix.rows(); ++i)
        rows.push_back({every_feature, {matrix.data() + i * feature_count, every_feature.size()}});
    }

    void point_at(const SparseMatrix& matrix) {
      feature_count = matrix.cols();
      for (Index i = 0; i < matrix.rows(); ++i) {
        const Index start = matrix.outerIndexPtr()[i];
        const auto size = static_cast<std::size_t>(matrix.innerVector(i).nonZeros());
        rows.push_back({{matrix.innerIndexPtr() + start, size}, {matrix.valuePtr() + start, size}});
      }
    }

    [[nodiscard]] RowMatrix to_dense() const {
      RowMatrix matrix = RowMatrix::Zero(std::ssize(rows), feature_count);
      for (Index i = 0; i < matrix.rows(); ++i)
        for (Index k = 0; k < rows[i].size(); ++k) matrix(i, rows[i].features[k]) = rows[i].values[k];
      return matrix;
    }

    [[nodiscard]] Builder to_sparse() const {
      Builder builder;
      for (const Cells& row : rows) {
        for (Index k = 0; k < row.size(); ++k) builder.add(row.features[k], row.values[k]);
        builder.end_sample();
      }
      return builder;
    }
  };

  explicit Table(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  template <EigenMatrix Matrix>
  static std::shared_ptr<Data> copy_of(const Matrix& matrix) {
    auto data = std::make_shared<Data>();
    if constexpr (std::same_as<typename Matrix::StorageKind, Eigen::Sparse>) {
      const SparseMatrix by_row = matrix.template cast<double>();
      data->point_at(by_row);
      data->own(data->to_sparse());
    } else {
      data->own(RowMatrix(matrix.template cast<double>()));
    }
    return data;
  }

  /// Names and checks the cells, and moves them to the layout that suits their filling.
  static std::shared_ptr<const Data> settle(std::shared_ptr<Data> data, Names samples, Names features) {
    const Index sample_count = std::ssize(data->rows);
    data->samples = detail::checked_names(std::move(samples), sample_count, "sample");
    data->features = detail::checked_names(std::move(features), data->feature_count, "feature");

    Index filled = 0;
    for (Index i = 0; i < sample_count; ++i) {
      const Cells& row = data->rows[i];
      for (Index k = 0, previous = -1; k < row.size(); previous = row.features[k++]) {
        if (row.features[k] <= previous || row.features[k] >= data->feature_count) {
          throw InvalidArgument(detail::message("sample ", detail::quote(data->samples[i]), " has feature ",
                                                row.features[k], " out of order or out of range"));
        }
        if (!std::isfinite(row.values[k])) {
          throw InvalidArgument(detail::message(
              "sample ", detail::quote(data->samples[i]), " has ", row.values[k], " for feature ",
              detail::quote(data->features[row.features[k]]), ", but a table holds finite numbers only"));
        }
        filled += row.values[k] != 0 ? 1 : 0;
      }
    }

    const bool suits_dense = 2 * filled >= sample_count * data->feature_count;
    if (suits_dense && !data->is_dense) data->own(data->to_dense());
    if (!suits_dense && data->is_dense) data->own(data->to_sparse());
    return data;
  }

  std::shared_ptr<const Data> data_;
};

}  // namespace tmap::inline v0
