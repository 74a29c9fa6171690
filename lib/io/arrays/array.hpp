// An array from a user's file, as Matlab would show it.
#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "support/buffer.hpp"

namespace gpusolve {

enum class NumberType { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64, kSingle, kDouble };

struct DenseArray {
  std::vector<long long> shape;  // two lengths or more, none of them 0
  NumberType type = NumberType::kDouble;
  bool complex = false;     // each value is then its real and its imaginary part
  Buffer<std::byte> bytes;  // with the first index fastest
  // Plain HDF5 does not say whether Matlab or NumPy wrote it, and the two list its axes in opposite orders.
  bool axes_are_guessed = false;

  long long count() const;
  // Two for each complex value.
  Buffer<double> doubles() const;
};

// Entries in any order, from 0 and within the shape. Those at one place add up. Both triangles are there.
struct SparseArray {
  long long rows = 0, columns = 0;
  bool complex = false;
  Buffer<int> row, column;
  Buffer<double> values;  // two for each complex entry
};

using Array = std::variant<DenseArray, SparseArray>;

}  // namespace gpusolve
