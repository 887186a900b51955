#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <deque>
#include <numeric>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/formats/biom/contents.hpp>
#include <tmap/formats/json_listener.hpp>
#include <tmap/io/number_text.hpp>

namespace tmap::inline v0::detail {

/// BIOM 1.0, sparse or dense, with its keys in any order. The text streams past and only the cells are kept.
/// R's biomformat wraps each value in a list, so lists around a value are looked through.
class BiomJsonReader final : JsonListener {
 public:
  BiomJsonReader(Input& input, const Execution& execution)
      : JsonListener(input), input_(&input), execution_(&execution) {}

  TableFile read() && {
    read_document();
    for (const std::string key : {"rows", "columns", "data"})
      if (!keys_.contains(key))
        input_->fail("this JSON is no BIOM table, as it has no '", key, "'; give the feature table");
    const std::vector<double> counts{static_cast<double>(biom_.features.size()),
                                     static_cast<double>(biom_.samples.size())};
    if (keys_.contains("shape") && shape_ != counts) {
      input_->fail("'shape' does not match the ", counted(std::ssize(biom_.features), "row"), " and ",
                   counted(std::ssize(biom_.samples), "column"), "; write the table again");
    }
    if (is_dense()) spread_triples();
    gather_by_sample();
    return blaming(input_->name(), [&] { return biom_table(std::move(biom_), "BIOM 1.0", *execution_); });
  }

 private:
  enum class Section { other, matrix_type, shape, data, rows, columns };
  enum class Field { other, id, metadata };

  /// A feature, a sample and a value; or a whole row of a dense table with three samples.
  using Triple = std::array<double, 3>;

  [[nodiscard]] bool is_in_ids() const {
    return (section_ == Section::rows || section_ == Section::columns) && depth() >= 3;
  }
  Names& ids() { return section_ == Section::rows ? biom_.features : biom_.samples; }

  void on_block() override { execution_->report("reading", input_->done()); }

  void on_key(const std::string& key) override {
    if (depth() == 1) {
      constexpr std::array<std::string_view, 6> names{"", "matrix_type", "shape", "data", "rows", "columns"};
      section_ = static_cast<Section>((std::ranges::find(names, key) - names.begin()) % names.size());
      if (is_one_of(key, {"nodes", "multigraph"}))
        fail("this is a network, not a BIOM table; give the feature table");
      if (section_ != Section::other && !keys_.insert(key).second)
        fail(quote(key), " is there twice; write the table again");
    } else if (depth() == 3) {
      field_ = key == "id" ? Field::id : Field::other;
      if (key == "metadata") field_ = Field::metadata;
      metadata_key_.clear();
      is_lineage_ = true;  // R writes a bare list of ranks.
      parts_ = 0;
    } else if (depth() == 4) {
      metadata_key_ = key;
      const bool is_whole = key == "taxonomy" || names_lineages(key);
      is_lineage_ = is_whole || find_rank(key) || fold(key).starts_with("taxonomy");
      if (is_whole || section_ == Section::columns) parts_ = 0;
    }
  }

  void on_open() override {
    if (section_ == Section::data && depth() > 3)
      fail("'data' must be a list of lists of numbers; write the table again");
    if (depth() != 3 || !is_in_ids()) return;
    if (std::ssize(ids()) == limits::ids) fail("there are more ids than the limit of ", limits::ids);
    ids().emplace_back();
    field_ = Field::other;
  }

  void on_close() override {
    if (section_ != Section::data || depth() != 3) return;
    if (list_count_ == 0) width_ = std::ssize(list_);
    if (std::ssize(list_) != width_)
      fail("a list in 'data' has ", counted(std::ssize(list_), "number"), " where the first has ", width_,
           "; write the table again");
    if (width_ == 3) {
      triples_.push_back({list_[0], list_[1], list_[2]});
    } else {
      add_dense_row(list_count_, list_);
    }
    ++list_count_;
    list_.clear();
  }

  void on_number(double value) override {
    if (section_ == Section::data && depth() == 3 && std::ssize(list_) < limits::ids) {
      list_.push_back(value);
    } else if (section_ == Section::shape && shape_.size() < 3) {
      shape_.push_back(value);
    } else {
      on_text(spell_number(value));
    }
  }

  void on_text(std::string_view text) override {
    if (section_ == Section::data)
      fail("'data' holds ", quote(text), " where a list of numbers should be; correct it");
    if (section_ == Section::matrix_type) matrix_type_ = fold(text);
    if (!is_in_ids()) return;
    if (field_ == Field::id) ids().back() = text;
    if (field_ != Field::metadata) return;
    if (section_ == Section::rows && is_lineage_) add_part(biom_.lineages, text);
    if (section_ == Section::columns && !metadata_key_.empty()) add_part(sample_column().cells, text);
  }

  Metadata::Column& sample_column() {
    const auto [place, is_new] = column_places_.try_emplace(metadata_key_, biom_.sample_columns.size());
    if (is_new) biom_.sample_columns.push_back({metadata_key_});
    if (std::ssize(biom_.samples) * std::ssize(biom_.sample_columns) > limits::metadata_cells)
      fail("the metadata has more cells than the limit of ", limits::metadata_cells);
    return biom_.sample_columns[place->second];
  }

  /// Joins the parts of a list with semicolons, in the current id's cell.
  void add_part(Names& cells, std::string_view text) {
    cells.resize(ids().size());
    if (parts_++ == 0) {
      cells.back() = text;
    } else {
      cells.back().append(";").append(text);
    }
  }

  void add_dense_row(Index feature, std::span<const double> values) {
    for (Index sample = 0; sample < std::ssize(values); ++sample)
      if (values[sample] != 0)
        triples_.push_back({static_cast<double>(feature), static_cast<double>(sample), values[sample]});
  }

  [[nodiscard]] bool is_dense() const {
    const bool fits_dense = list_count_ == std::ssize(biom_.features) &&
                            (list_count_ == 0 || width_ == std::ssize(biom_.samples));
    const bool fits_sparse = list_count_ == 0 || width_ == 3;
    if (matrix_type_ == "dense" ? fits_dense : matrix_type_.empty() && !fits_sparse && fits_dense)
      return true;
    if (fits_sparse &&
        (matrix_type_ == "sparse" || (matrix_type_.empty() && (!fits_dense || list_count_ == 0))))
      return false;
    input_->fail(
        "'matrix_type' is ", quote(matrix_type_),
        ", which does not describe 'data'; make it sparse or dense to match, or write the table again");
  }

  void spread_triples() {
    if (width_ != 3) return;
    const std::deque<Triple> rows = std::exchange(triples_, {});
    for (Index feature = 0; feature < std::ssize(rows); ++feature) add_dense_row(feature, rows[feature]);
  }

  void gather_by_sample() {
    const auto is_place = [](double place, const Names& among) {
      return place >= 0 && place < static_cast<double>(among.size()) && place == std::trunc(place);
    };
    biom_.starts.assign(biom_.samples.size() + 1, 0);
    for (const auto& [feature, sample, value] : triples_) {
      if (!is_place(feature, biom_.features) || !is_place(sample, biom_.samples))
        input_->fail("the cell [", feature, ", ", sample,
                     "] in 'data' is outside the table; write the table again");
      ++biom_.starts[static_cast<Index>(sample) + 1];
    }
    std::partial_sum(biom_.starts.begin(), biom_.starts.end(), biom_.starts.begin());
    biom_.cell_features.resize(triples_.size());
    biom_.cell_values.resize(triples_.size());
    std::vector<Index> next = biom_.starts;
    for (const auto& [feature, sample, value] : std::exchange(triples_, {})) {
      const Index place = next[static_cast<Index>(sample)]++;
      biom_.cell_features[place] = static_cast<int>(feature);
      biom_.cell_values[place] = value;
    }
  }

  Input* input_;
  const Execution* execution_;
  BiomContents biom_;
  std::set<std::string> keys_;
  std::string matrix_type_;
  std::vector<double> shape_;

  Section section_ = Section::other;
  Field field_ = Field::other;
  std::string metadata_key_;
  bool is_lineage_ = false;
  Index parts_ = 0;
  std::unordered_map<std::string, std::size_t> column_places_;

  std::vector<double> list_;
  Index list_count_ = 0;
  Index width_ = 0;
  std::deque<Triple> triples_;
};

}  // namespace tmap::inline v0::detail
