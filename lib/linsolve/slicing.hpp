// The matrix as the kernel reads it: in slices of rows that are padded to one length, so that the lanes of a
// warp read neighbouring entries. Rows of like length are put together where that saves padding, and rows
// that are far longer than the rest are cut into pieces; see kernels/linsolve/arguments.hpp.
#pragma once

#include "linsolve/systems.hpp"

namespace gpusolve {

struct Slicing {
  // Rows are reordered within windows of `window` slices.
  Slicing(const SparseRows& matrix, int slice_rows, int window);

  int slices() const { return static_cast<int>(starts.size()) - 1; }
  int rows() const { return slices() * height; }
  int pieces() const { return static_cast<int>(piece_starts.size()) - 1; }
  int column_bytes() const { return narrow ? 2 : 4; }

  int height;
  int longest;              // of the rows in slices
  Buffer<int> row_at;       // the matrix's row in each place, or -1
  Buffer<int> place_of;     // the reverse
  std::vector<int> starts;  // of the slices, in steps
  std::vector<int> piece_starts = {0};
  std::vector<int> first_pieces;  // of each place; none without long rows
  bool narrow = true;             // whether 16 bits reach every column from its row
};

struct SlicedValues {
  Buffer<std::byte> columns, values, piece_columns, piece_values, diagonal;
};

// In the systems' type of number, and times `scale`. `in_banks` says that the vector will be in shared
// memory.
SlicedValues slice_values(const Systems& systems, const Slicing& slicing, double scale, bool in_banks);

}  // namespace gpusolve
