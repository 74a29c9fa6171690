#include "io/arrays/array.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <numeric>

#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr long long kPiece = 1 << 20;

// As a double, which no header can overflow.
double product(const std::vector<long long>& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
}

void refuse_if_empty(const std::vector<long long>& shape) {
  if (std::ranges::min(shape) < 1) throw Refusal("the array is empty ({})", shape_text(shape));
}

template <class Value>
std::string_view as_text(const Value* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(Value)};
}

template <class Value>
std::uint32_t parallel_checksum(const Buffer<Value>& values, std::uint32_t before) {
  std::vector<std::uint32_t> sums(divide_up(std::ssize(values), kPiece));
  in_parallel(std::ssize(values), kPiece, [&](long long first, long long end) {
    sums[first / kPiece] = checksum(as_text(&values[first], end - first));
  });
  return checksum(as_text(sums.data(), sums.size()), before);
}

}  // namespace

std::size_t size_of(NumberType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

const std::vector<std::string>& number_type_names() {
  static const std::vector<std::string> names = {"int8",   "uint8", "int16",  "uint16", "int32",
                                                 "uint32", "int64", "uint64", "single", "double"};
  return names;
}

long long DenseArray::count() const {
  return std::accumulate(shape.begin(), shape.end(), 1LL, std::multiplies<>());
}

Buffer<double> DenseArray::doubles() const {
  Buffer<double> result(count() * (complex ? 2 : 1));
  with_type(type, [&]<class Number>(Number /*zero*/) {
    const auto* stored = reinterpret_cast<const Number*>(bytes.data());
    in_parallel(std::ssize(result), kPiece, [&](long long first, long long end) {
      std::copy(stored + first, stored + end, &result[first]);
    });
  });
  return result;
}

std::string shape_text(const std::vector<long long>& shape) {
  return fmt::format("{}", fmt::join(shape, " x "));
}

DenseArray new_dense(std::vector<long long> shape, NumberType type, bool complex) {
  if (shape.size() < 2) shape.resize(2, 1);
  refuse_if_empty(shape);
  DenseArray array = {std::move(shape), type, complex, {}};
  const double bytes = product(array.shape) * array.value_bytes();
  if (bytes > static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE)) {
    throw Refusal("an array of {} takes {:.3g} GB, more than this machine's memory", shape_text(array.shape),
                  bytes / 1e9);
  }
  array.bytes.resize(array.count() * array.value_bytes());
  return array;
}

void check_claimed_shape(const std::vector<long long>& shape, double stored_bytes) {
  constexpr double kBestDeflateRatio = 1032;
  // HDF5 stores nothing for parts that were never written.
  constexpr double kHarmlessCount = 1 << 24;
  if (product(shape) > kHarmlessCount + kBestDeflateRatio * stored_bytes)
    throw Refusal("it claims to be {}, but only {} bytes are stored", shape_text(shape), stored_bytes);
}

DenseArray with_axes_reversed(const DenseArray& array) {
  DenseArray result = new_dense({array.shape.rbegin(), array.shape.rend()}, array.type, array.complex);
  const std::size_t size = array.value_bytes();
  const long long length = result.shape[0];
  const long long columns = array.count() / length;
  in_parallel(columns, divide_up(kPiece, length), [&](long long first, long long end) {
    for (long long column = first; column < end; ++column) {
      long long source = 0;
      for (long long rest = column, axis = 1; axis < std::ssize(result.shape); rest /= result.shape[axis++])
        source = source * result.shape[axis] + rest % result.shape[axis];
      for (long long n = 0; n < length; ++n)
        std::memcpy(&result.bytes[(column * length + n) * size], &array.bytes[(source + n * columns) * size],
                    size);
    }
  });
  return result;
}

SparseArray new_sparse(long long rows, long long columns, bool complex) {
  refuse_if_empty({rows, columns});
  if (std::max(rows, columns) > INT_MAX)
    throw Refusal("a sparse matrix may have {} rows and columns at most, not {} x {}", INT_MAX, rows,
                  columns);
  return {rows, columns, complex, {}, {}, {}};
}

SparseArray from_compressed_columns(long long rows, std::span<const double> starts,
                                    std::span<const double> row_of_entry, Buffer<double> values,
                                    bool complex) {
  SparseArray sparse = new_sparse(rows, std::ssize(starts) - 1, complex);
  const std::size_t parts = complex ? 2 : 1;
  const auto is_entry = [&](double n) {
    return n >= 0 && n <= std::min(row_of_entry.size(), values.size() / parts);
  };
  if (starts.front() != 0 || !std::ranges::all_of(starts, is_entry) || !std::ranges::is_sorted(starts))
    throw Refusal("the sparse matrix is damaged: its columns do not fit its entries");
  const auto entries = static_cast<std::size_t>(starts.back());
  sparse.row.resize(entries);
  sparse.column.resize(entries);
  for (std::size_t n = 0, column = 0; n < entries; ++n) {
    while (n >= starts[column + 1]) ++column;
    if (!(row_of_entry[n] >= 0 && row_of_entry[n] < rows)) {
      throw Refusal("the sparse matrix is damaged: column {} has an entry in row {} of {}", column + 1,
                    row_of_entry[n] + 1, rows);
    }
    sparse.row[n] = static_cast<int>(row_of_entry[n]);
    sparse.column[n] = static_cast<int>(column);
  }
  sparse.values = std::move(values);
  sparse.values.resize(entries * parts);
  return sparse;
}

DenseArray made_full(const SparseArray& sparse) {
  if (sparse.rows * sparse.columns > kMostValuesMadeFull) {
    throw Refusal(
        "a full array is needed here, and a sparse one of {} x {} is made full only up to {} values",
        sparse.rows, sparse.columns, kMostValuesMadeFull);
  }
  DenseArray full = new_dense({sparse.rows, sparse.columns}, NumberType::kDouble, sparse.complex);
  std::ranges::fill(full.bytes, std::byte{0});
  const std::size_t parts = sparse.complex ? 2 : 1;
  for (std::size_t n = 0; n < sparse.values.size(); ++n) {
    const long long place = sparse.row[n / parts] + sparse.rows * sparse.column[n / parts];
    full.numbers<double>()[place * parts + n % parts] += sparse.values[n];
  }
  return full;
}

std::uint32_t checksum_of(const Array& array) {
  if (const auto* dense = std::get_if<DenseArray>(&array)) {
    const std::string form =
        fmt::format("{} {} {}", shape_text(dense->shape), static_cast<int>(dense->type), dense->complex);
    return parallel_checksum(dense->bytes, checksum(form));
  }
  const auto& sparse = std::get<SparseArray>(array);
  const std::uint32_t form = checksum(shape_text({sparse.rows, sparse.columns}));
  return parallel_checksum(sparse.values,
                           parallel_checksum(sparse.column, parallel_checksum(sparse.row, form)));
}

}  // namespace gpusolve
