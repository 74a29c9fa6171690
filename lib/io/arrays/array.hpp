// An array from a user's file, as Matlab would show it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/buffer.hpp"

namespace gpusolve {

enum class NumberType { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64, kSingle, kDouble };

// Calls visit(zero), with a zero of the C++ type that holds such numbers.
template <class Visit>
decltype(auto) with_type(NumberType type, Visit visit) {
  switch (type) {
    case NumberType::kInt8: return visit(std::int8_t{0});
    case NumberType::kUint8: return visit(std::uint8_t{0});
    case NumberType::kInt16: return visit(std::int16_t{0});
    case NumberType::kUint16: return visit(std::uint16_t{0});
    case NumberType::kInt32: return visit(std::int32_t{0});
    case NumberType::kUint32: return visit(std::uint32_t{0});
    case NumberType::kInt64: return visit(std::int64_t{0});
    case NumberType::kUint64: return visit(std::uint64_t{0});
    case NumberType::kSingle: return visit(0.0F);
    default: return visit(0.0);
  }
}

std::size_t size_of(NumberType type);
// Matlab's, in the order of NumberType.
const std::vector<std::string>& number_type_names();

struct DenseArray {
  std::vector<long long> shape;  // two lengths or more, none of them 0
  NumberType type = NumberType::kDouble;
  bool complex = false;     // each value is then its real and its imaginary part
  Buffer<std::byte> bytes;  // with the first index fastest
  // Plain HDF5 does not say whether Matlab or NumPy wrote it, and the two list its axes in opposite orders.
  bool axes_are_guessed = false;
  bool is_last_frame = false;  // of a field in a result: points x runs

  long long count() const;
  // Two for each complex value.
  Buffer<double> doubles() const;
  std::size_t value_bytes() const { return size_of(type) * (complex ? 2 : 1); }
  // Number must be the array's type.
  template <class Number>
  Number* numbers() {
    return reinterpret_cast<Number*>(bytes.data());
  }
};

// Entries in any order, from 0 and within the shape. Those at one place add up. Both triangles are there.
struct SparseArray {
  long long rows = 0, columns = 0;
  bool complex = false;
  Buffer<int> row, column;
  Buffer<double> values;  // two for each complex entry
};

using Array = std::variant<DenseArray, SparseArray>;

// "3 x 4"
std::string shape_text(const std::vector<long long>& shape);

// Its values are not set. Refuses an empty shape, and one that this machine's memory cannot hold.
DenseArray new_dense(std::vector<long long> shape, NumberType type, bool complex);
// Before memory is taken on a header's word: refuses more values than the stored bytes can unpack to.
void check_claimed_shape(const std::vector<long long>& shape, double stored_bytes);
// The transpose, for any number of axes.
DenseArray with_axes_reversed(const DenseArray& array);

// Without entries. Refuses an empty shape, and one whose indices do not fit an int.
SparseArray new_sparse(long long rows, long long columns, bool complex);
// Matlab's form: the entries of column c are those from starts[c] to starts[c + 1].
SparseArray from_compressed_columns(long long rows, std::span<const double> starts,
                                    std::span<const double> row_of_entry, Buffer<double> values,
                                    bool complex);
// Refuses more than kMostValuesMadeFull.
constexpr long long kMostValuesMadeFull = 1 << 27;
DenseArray made_full(const SparseArray& sparse);

// Of the shape, the type and the values. It does not depend on the number of threads.
std::uint32_t checksum_of(const Array& array);

}  // namespace gpusolve
