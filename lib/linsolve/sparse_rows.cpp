#include "linsolve/sparse_rows.hpp"

#include <atomic>
#include <numeric>
#include <utility>

#include "linsolve/assemble.hpp"
#include "linsolve/numbers.hpp"

namespace gpusolve {
namespace {

constexpr long long kMostUnknowns = 1 << 30;
constexpr long long kEntriesAtOnce = 1 << 18;

SparseRows empty_rows(const std::vector<long long>& shape, bool complex, const Entry& entry, int block = 1) {
  if (shape.size() != 2 || shape[0] != shape[1])
    entry.refuse(fmt::format("the matrix must be square, but is {}", shape_text(shape)));
  if (shape[0] > kMostUnknowns)
    entry.refuse(fmt::format("{} rows are more than the limit of {}", shape[0], kMostUnknowns));
  SparseRows matrix;
  matrix.rows = static_cast<int>(shape[0] / block);
  matrix.block = block;
  matrix.complex = complex;
  matrix.counts.assign(matrix.rows, 0);
  return matrix;
}

// visit(row, first, end) for each stretch of entries in one row, which files often have.
template <class Visit>
void each_stretch(const SparseArray& array, const Visit& visit) {
  in_parallel(std::ssize(array.row), kEntriesAtOnce, [&](long long first, long long end) {
    for (long long next = first; first < end; first = next) {
      while (next < end && array.row[next] == array.row[first]) ++next;
      visit(array.row[first], first, next);
    }
  });
}

int block_of(const DenseArray& neighbours, const DenseArray& values, const Entry& entry) {
  const long long particles = neighbours.shape[0];
  const char* hint = neighbours.axes_are_guessed
                         ? R"(. If NumPy wrote a row for each particle, add "axes": "numpy" to both)"
                         : "";
  if (neighbours.complex || neighbours.shape.size() != 2 || neighbours.shape[1] < 2) {
    entry["neighbors"].refuse(fmt::format(
        "expected real numbers, with a row for each particle and its count in column 2, but this is {}{}",
        shape_text(neighbours.shape), hint));
  }
  if (values.shape.size() != 2 || (values.shape[0] != particles && values.shape[0] != 3 * particles)) {
    entry["values"].refuse(
        fmt::format("'neighbors' has {} rows, so this needs {}, or {} for 3 x 3 blocks, but it is {}{}",
                    particles, particles, 3 * particles, shape_text(values.shape), hint));
  }
  return static_cast<int>(values.shape[0] / particles);
}

}  // namespace

SparseRows rows_of_sparse(const SparseArray& array, const Entry& entry) {
  SparseRows matrix = empty_rows({array.rows, array.columns}, array.complex, entry);
  each_stretch(array, [&](int row, long long first, long long end) {
    std::atomic_ref(matrix.counts[row]) += static_cast<int>(end - first);
  });
  Buffer<long long> ends(matrix.rows);
  std::exclusive_scan(matrix.counts.begin(), matrix.counts.end(), ends.begin(), 0LL);
  Buffer<long long> sources(array.row.size());
  each_stretch(array, [&](int row, long long first, long long end) {
    const auto place = sources.begin() + std::atomic_ref(ends[row]).fetch_add(end - first);
    std::iota(place, place + (end - first), first);
  });
  const int parts = matrix.entry_numbers();
  assemble(
      matrix, entry,
      [&](int row, std::vector<Mention>& mentions) {
        for (long long n = matrix.starts[row]; n < ends[row]; ++n)
          mentions.push_back({array.column[sources[n]], sources[n]});
      },
      [&](int /*row*/, long long source, int n) { return array.values[source * parts + n]; });
  return matrix;
}

SparseRows rows_of_dense(const DenseArray& array, const Entry& entry) {
  SparseRows matrix = empty_rows(array.shape, array.complex, entry);
  const Numbers numbers(array);
  const int parts = matrix.entry_numbers();
  const auto number = [&](long long row, long long column, int n) {
    return numbers[(column * matrix.rows + row) * parts + n];
  };
  const auto is_entry = [&](long long row, int column) {
    return number(row, column, 0) != 0 || number(row, column, parts - 1) != 0;
  };
  in_parallel(matrix.rows, 256, [&](long long first, long long end) {
    for (int column = 0; column < matrix.rows; ++column) {
      for (long long row = first; row < end; ++row) matrix.counts[row] += is_entry(row, column) ? 1 : 0;
    }
  });
  assemble(
      matrix, entry,
      [&](int row, std::vector<Mention>& mentions) {
        for (int column = 0; column < matrix.rows; ++column) {
          if (is_entry(row, column)) mentions.push_back({column, column});
        }
      },
      number);
  return matrix;
}

SparseRows rows_of_neighbours(const DenseArray& neighbours, const DenseArray& values, const Entry& entry) {
  const int block = block_of(neighbours, values, entry);
  SparseRows matrix = empty_rows({values.shape[0], values.shape[0]}, values.complex, entry, block);
  const long long particles = matrix.rows;
  const Numbers lists(neighbours);
  const long long room = std::min(neighbours.shape[1] - 2, values.shape[1] / block - 1);
  for (int row = 0; row < particles; ++row) {
    const double count = lists[particles + row];
    if (!(count >= 0 && count <= room) || count != std::floor(count)) {
      entry["neighbors"].refuse(
          fmt::format("row {} counts {} neighbours; 'neighbors' has room for {}, and 'values' for {}",
                      row + 1, count, neighbours.shape[1] - 2, values.shape[1] / block - 1));
    }
    matrix.counts[row] = static_cast<int>(count);
  }
  const Numbers numbers(values);
  const int parts = values.complex ? 2 : 1;
  std::vector<long long> offsets(matrix.entry_numbers());
  for (int n = 0; n < matrix.entry_numbers(); ++n)
    offsets[n] = (n / parts / block * values.shape[0] + n / parts % block) * parts + n % parts;
  assemble(
      matrix, entry["values"],
      [&](int row, std::vector<Mention>& mentions) {
        bool has_diagonal = false;
        for (int k = 1; k <= matrix.counts[row]; ++k) {
          const double other = lists[(k + 1) * particles + row];
          if (!(other >= 1 && other <= particles) || other != static_cast<int>(other)) {
            entry["neighbors"].refuse(
                fmt::format("row {}, column {} names particle {}, but the particles are 1 to {}", row + 1,
                            k + 2, other, particles));
          }
          // In its place, it leaves a sorted list sorted.
          if (other > row && !std::exchange(has_diagonal, true)) mentions.push_back({row, 0});
          mentions.push_back({static_cast<int>(other) - 1, k});
        }
        if (!has_diagonal) mentions.push_back({row, 0});
      },
      [&](long long row, long long k, int n) {
        return numbers[(k * values.shape[0] + row) * block * parts + offsets[n]];
      });
  return matrix;
}

}  // namespace gpusolve
