#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <tmap/io/delimited.hpp>
#include <tmap/io/write.hpp>
#include <tmap/tmap.hpp>

namespace fs = std::filesystem;
using tmap::all_distances;
using tmap::Index;
using tmap::IndexLists;
using tmap::Names;
using Indices = std::vector<Index>;

inline fs::path shared(const std::string& name) { return fs::path(TMAP_DATA_DIR) / name; }
inline bool lacks_data() { return std::string(TMAP_DATA_DIR).empty(); }

/// What `action` throws as an `Exception`, or "nothing was thrown".
template <class Exception = tmap::Error, class Action>
std::string complaint(Action action) {
  try {
    static_cast<void>(action());
  } catch (const Exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline void check_mentions(const std::string& text, const Names& parts) {
  for (const std::string& part : parts)
    CHECK_MESSAGE(text.find(part) != std::string::npos, "no '", part, "' in: ", text);
}

inline Eigen::MatrixXd column(const std::vector<double>& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

inline double largest_gap(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  REQUIRE(a.rows() == b.rows());
  REQUIRE(a.cols() == b.cols());
  return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// Positive and skewed, with about `filled` of the cells not zero and no empty row.
inline tmap::RowMatrix random_abundances(Index rows, Index columns, double filled, std::uint64_t seed) {
  tmap::Random random(seed);
  tmap::RowMatrix values(rows, columns);
  for (double& value : values.reshaped()) value = random.uniform() < filled ? std::exp(random.normal()) : 0;
  for (Index i = 0; i < rows; ++i) values(i, random.below(columns)) += 0.5;
  return values;
}

inline Eigen::MatrixXd random_normals(Index rows, Index columns, std::uint64_t seed) {
  tmap::Random random(seed);
  Eigen::MatrixXd values(rows, columns);
  for (double& value : values.reshaped()) value = random.normal();
  return values;
}

/// Where a free shuffle starts from: without gaps, the values that differ from the lower median come first.
inline Eigen::VectorXd before_shuffling(const Eigen::VectorXd& values) {
  if (values.hasNaN()) return values;
  Eigen::VectorXd rising = values;
  std::ranges::sort(rising);
  const double median = rising[(rising.size() - 1) / 2];
  Eigen::VectorXd packed = Eigen::VectorXd::Constant(values.size(), median);
  std::ranges::remove_copy(values, packed.begin(), median);
  return packed;
}

inline tmap::AnySpace euclidean_space(const Eigen::MatrixXd& points) {
  return tmap::TableSpace(tmap::Table(points), tmap::Euclidean{});
}

inline std::string text_of(const tmap::Table& table) {
  std::ostringstream out;
  tmap::write_table(out, table);
  return out.str();
}

inline IndexLists sorted(IndexLists lists) {
  std::ranges::sort(lists);
  return lists;
}

/// Calls `action` once under each instruction set that this processor has.
template <class Action>
void with_each_instruction_set(Action action) {
  for (const auto set : tmap::simd::supported()) {
    INFO("instruction set ", std::string(tmap::simd::name(set)));
    tmap::simd::select(set);
    action();
  }
}

/// Every pair must have the same bits alone, in any tile, either way round and on any instruction set.
inline void check_consistent(const tmap::AnySpace& space) {
  const tmap::RowMatrix all = tmap::all_distances(space);
  CHECK(all == all.transpose());
  CHECK(all.diagonal().isZero(0));
  with_each_instruction_set([&] {
    CHECK(all_distances(space) == all);
    tmap::Random random(3);
    for (int trial = 0; trial < 30; ++trial) {
      Indices rows(1 + random.below(3));
      Indices columns(1 + random.below(trial < 15 ? 2 : 70));
      for (Indices* ids : {&rows, &columns})
        for (Index& id : *ids) id = random.below(space.size());
      CHECK(tmap::distances(space, rows, columns) == tmap::RowMatrix(all(rows, columns)));
    }
  });
}

/// A new folder that is removed afterwards.
struct Scratch {
  fs::path path = fs::temp_directory_path() / ("tmap-test-" + std::to_string(std::random_device()()));

  Scratch() { fs::create_directory(path); }
  Scratch(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(path / name, std::ios::binary) << text;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return tmap::Input(path / name).take_all();
  }
};
