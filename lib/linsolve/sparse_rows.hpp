// A square matrix, checked and in compressed rows. A row here is a row of blocks.
#pragma once

#include <span>

#include "io/arrays/array.hpp"
#include "job/entry.hpp"

namespace gpusolve {

struct SparseRows {
  int rows = 0;
  int block = 1;  // or 3
  bool complex = false;
  double largest = 0;  // of the sizes of all numbers

  // Without the diagonal, and with ascending columns. A row may end before the next one starts.
  Buffer<long long> starts;
  Buffer<int> counts;
  Buffer<int> columns;
  Buffer<double> values;    // [entry][column of the block][row of the block][part]
  Buffer<double> diagonal;  // likewise

  int entry_numbers() const { return block * block * (complex ? 2 : 1); }
  long long unknowns() const { return static_cast<long long>(rows) * block; }
  std::span<const int> columns_of(int row) const {
    return {columns.data() + starts[row], static_cast<std::size_t>(counts[row])};
  }
  const double* value(int row, long long k) const {
    return values.data() + (starts[row] + k) * entry_numbers();
  }
};

// The entries name the arrays in refusals.
SparseRows rows_of_sparse(const SparseArray& array, const Entry& entry);
SparseRows rows_of_dense(const DenseArray& array, const Entry& entry);
SparseRows rows_of_neighbours(const DenseArray& neighbours, const DenseArray& values, const Entry& entry);

}  // namespace gpusolve
