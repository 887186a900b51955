#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Asks for large pages behind an array that has not been touched yet. For all the distances of a table,
/// taking small pages one fault at a time costs about as much as computing them. The system may say no.
template <class Number>
void prefer_huge_pages([[maybe_unused]] Number* values, [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  void* start = values;
  std::size_t bytes = count * sizeof(Number);
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

/// A matrix whose cells are not set yet, on large pages if it is big enough.
template <class Matrix = Eigen::MatrixXd>
Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  prefer_huge_pages(matrix.data(), matrix.size());
  return matrix;
}

}  // namespace tmap::inline v0::detail
