// Makes compressed rows of entries that come in any order.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "linsolve/sparse_rows.hpp"
#include "support/parallel.hpp"

namespace gpusolve {

constexpr long long kRowsAtOnce = 4096;

// An entry of a row, and where its numbers come from.
struct Mention {
  int column;
  long long source;

  auto operator<=>(const Mention&) const = default;
};

// `matrix` has its sizes, and in `counts` the most that each row mentions. list(row, mentions) appends a
// row's, and number(row, source, n) is the n-th number of one. Mentions of one column add up.
template <class List, class Number>
void assemble(SparseRows& matrix, const Entry& entry, const List& list, const Number& number) {
  const int numbers = matrix.entry_numbers();
  matrix.starts.resize(matrix.rows + 1LL);
  matrix.starts[0] = 0;
  for (int row = 0; row < matrix.rows; ++row)
    matrix.starts[row + 1] = matrix.starts[row] + matrix.counts[row];
  matrix.columns.resize(matrix.starts.back());
  matrix.values.resize(matrix.starts.back() * numbers);
  matrix.diagonal.resize(static_cast<std::size_t>(matrix.rows) * numbers);
  std::mutex mutex;
  in_parallel(matrix.rows, kRowsAtOnce, [&](long long first, long long end) {
    std::vector<Mention> mentions;
    double largest = 0;
    for (auto row = static_cast<int>(first); row < end; ++row) {
      mentions.clear();
      list(row, mentions);
      if (!std::ranges::is_sorted(mentions)) std::ranges::sort(mentions);
      double* const diagonal = &matrix.diagonal[static_cast<std::size_t>(row) * numbers];
      std::fill_n(diagonal, numbers, 0);
      long long next = matrix.starts[row];
      for (const auto& [column, source] : mentions) {
        const bool is_new =
            column != row && (next == matrix.starts[row] || matrix.columns[next - 1] != column);
        if (is_new) matrix.columns[next++] = column;
        double* const sums = column == row ? diagonal : &matrix.values[(next - 1) * numbers];
        for (int n = 0; n < numbers; ++n) {
          sums[n] = number(row, source, n) + (is_new ? 0 : sums[n]);
          largest = std::max(largest, std::abs(sums[n]));
          if (std::isfinite(sums[n])) continue;
          const int in_block = n / (matrix.complex ? 2 : 1);
          entry.refuse(fmt::format("the matrix has {} in row {}, column {}",
                                   std::isnan(sums[n]) ? "NaN" : "Inf",
                                   1LL * row * matrix.block + in_block % matrix.block + 1,
                                   1LL * column * matrix.block + in_block / matrix.block + 1));
        }
      }
      matrix.counts[row] = static_cast<int>(next - matrix.starts[row]);
    }
    const std::lock_guard lock(mutex);
    matrix.largest = std::max(matrix.largest, largest);
  });
}

}  // namespace gpusolve
