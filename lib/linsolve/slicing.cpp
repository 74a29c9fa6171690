#include "linsolve/slicing.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr long long kPlacesAtOnce = 4096;
// Sorting costs the lanes their neighbouring columns, so it must save this much.
constexpr double kWorthSorting = 0.9;
constexpr int kBankBytes = 128;  // of all banks of a GPU's shared memory
constexpr long long kPieceSteps = 16, kMostPiecesOfRow = 64;

int length_at(const SparseRows& matrix, const Slicing& slicing, int row) {
  return row >= 0 && matrix.counts[row] <= slicing.longest ? matrix.counts[row] : 0;
}

int as_steps(long long steps) {
  if (steps > std::numeric_limits<int>::max())
    throw Refusal("matrix: it has too many entries for this device");
  return static_cast<int>(steps);
}

std::vector<int> starts_of(const SparseRows& matrix, const Slicing& slicing, std::span<const int> row_at) {
  std::vector<int> starts = {0};
  for (; !row_at.empty(); row_at = row_at.subspan(slicing.height)) {
    long long steps = 0;
    for (const int row : row_at.first(slicing.height))
      steps = std::max<long long>(steps, length_at(matrix, slicing, row));
    starts.push_back(as_steps(starts.back() + steps));
  }
  return starts;
}

// Windows are sorted up and down in turn, so that no warp always has the longest slice.
Buffer<int> sorted_by_length(const SparseRows& matrix, const Slicing& slicing, long long window_rows) {
  Buffer<int> row_at = slicing.row_at;
  in_parallel(std::ssize(row_at), round_up(kPlacesAtOnce, window_rows), [&](long long first, long long end) {
    for (; first < end; first += window_rows) {
      const int sign = first / window_rows % 2 == 0 ? -1 : 1;
      std::ranges::stable_sort(std::span(row_at).subspan(first, std::min(window_rows, end - first)), {},
                               [&](int row) { return sign * length_at(matrix, slicing, row); });
    }
  });
  return row_at;
}

void cut_long_rows(const SparseRows& matrix, Slicing& slicing) {
  if (std::ranges::max(matrix.counts) <= slicing.longest) return;
  for (const int row : slicing.row_at) {
    slicing.first_pieces.push_back(slicing.pieces());
    if (row < 0 || matrix.counts[row] <= slicing.longest) continue;
    const long long steps = divide_up(matrix.counts[row], slicing.height);
    const long long each = std::max(kPieceSteps, divide_up(steps, kMostPiecesOfRow));
    for (long long left = steps; left > 0; left -= each)
      slicing.piece_starts.push_back(as_steps(slicing.piece_starts.back() + std::min(left, each)));
  }
  slicing.first_pieces.push_back(slicing.pieces());
}

bool is_narrow(const SparseRows& matrix, const Slicing& slicing, long long window_rows) {
  std::atomic<bool> narrow = true;
  in_parallel(matrix.rows, kPlacesAtOnce, [&](long long first, long long end) {
    for (auto row = static_cast<int>(first); row < end; ++row) {
      if (length_at(matrix, slicing, row) == 0) continue;
      const std::span<const int> columns = matrix.columns_of(row);
      if (std::max(row - columns.front(), columns.back() - row) + 2 * window_rows >
          std::numeric_limits<short>::max())
        narrow = false;
    }
  });
  return narrow || slicing.rows() <= std::numeric_limits<short>::max();
}

template <class T>
T* sized(Buffer<std::byte>& bytes, long long count) {
  bytes.resize(count * sizeof(T));
  return reinterpret_cast<T*>(bytes.data());
}

template <class Scalar, class Column>
class Filler {
 public:
  Filler(const Systems& systems, const Slicing& slicing, double scale, SlicedValues& sliced)
      : matrix_(systems.matrix),
        slicing_(slicing),
        scale_(scale),
        height_(slicing.height),
        numbers_(matrix_.block * matrix_.block * systems.parts()),
        spread_(numbers_ / matrix_.entry_numbers()),
        columns_(sized<Column>(sliced.columns, slicing.starts.back() * height_)),
        values_(sized<Scalar>(sliced.values, slicing.starts.back() * height_ * numbers_)),
        piece_columns_(sized<int>(sliced.piece_columns, slicing.piece_starts.back() * height_)),
        piece_values_(sized<Scalar>(sliced.piece_values, slicing.piece_starts.back() * height_ * numbers_)),
        diagonal_(sized<Scalar>(sliced.diagonal, slicing.rows() * numbers_)) {}

  // Padding is 0 times the row's own value.
  void fill(int place) const {
    const int row = slicing_.row_at[place];
    put(diagonal_ + place * numbers_, 1,
        row < 0 ? nullptr : &matrix_.diagonal[static_cast<std::size_t>(row) * matrix_.entry_numbers()]);
    const int length = length_at(matrix_, slicing_, row);
    const long long first = slicing_.starts[place / height_];
    const long long lane = place % height_;
    for (long long step = first; step < slicing_.starts[place / height_ + 1]; ++step) {
      const bool is_entry = step - first < length;
      columns_[step * height_ + lane] = static_cast<Column>(is_entry ? column(row, step - first) - place : 0);
      put(values_ + step * numbers_ * height_ + lane, height_,
          is_entry ? matrix_.value(row, step - first) : nullptr);
    }
    if (!slicing_.first_pieces.empty()) fill_pieces(place, row);
  }

  // Reorders each row, so that the lanes that are served together read from different banks where they can.
  void spread_over_banks(int slice, int banks) const {
    const long long end = slicing_.starts[slice + 1];
    for (long long step = slicing_.starts[slice]; step < end; ++step) {
      std::vector<int> served;
      for (int lane = 0; lane < height_; ++lane) {
        if (lane % banks == 0) served.assign(banks, -1);
        const auto column_at = [&](long long at) {
          return static_cast<int>(slice * height_ + lane + columns_[at * height_ + lane]);
        };
        const auto is_free = [&](int column) {
          return served[column % banks] < 0 || served[column % banks] == column;
        };
        long long chosen = step;
        while (chosen < end && !is_free(column_at(chosen))) ++chosen;
        if (chosen == end) continue;
        served[column_at(chosen) % banks] = column_at(chosen);
        std::swap(columns_[step * height_ + lane], columns_[chosen * height_ + lane]);
        for (int n = 0; n < numbers_; ++n)
          std::swap(values_[(step * numbers_ + n) * height_ + lane],
                    values_[(chosen * numbers_ + n) * height_ + lane]);
      }
    }
  }

 private:
  int column(int row, long long k) const { return slicing_.place_of[matrix_.columns_of(row)[k]]; }

  // A real matrix of complex systems gets imaginary parts of 0.
  void put(Scalar* to, long long stride, const double* entry) const {
    for (int n = 0, source = 0; n < numbers_; n += spread_, ++source) {
      to[n * stride] = entry != nullptr ? static_cast<Scalar>(scale_ * entry[source]) : 0;
      if (spread_ > 1) to[(n + 1) * stride] = 0;
    }
  }

  void fill_pieces(int place, int row) const {
    const long long first = slicing_.piece_starts[slicing_.first_pieces[place]] * height_;
    const long long end = slicing_.piece_starts[slicing_.first_pieces[place + 1]] * height_;
    for (long long at = first; at < end; ++at) {
      const bool is_entry = at - first < matrix_.counts[row];
      piece_columns_[at] = is_entry ? column(row, at - first) : place;
      put(piece_values_ + at / height_ * numbers_ * height_ + at % height_, height_,
          is_entry ? matrix_.value(row, at - first) : nullptr);
    }
  }

  const SparseRows& matrix_;
  const Slicing& slicing_;
  double scale_;
  long long height_, numbers_, spread_;
  Column* columns_;
  Scalar* values_;
  int* piece_columns_;
  Scalar* piece_values_;
  Scalar* diagonal_;
};

template <class Scalar, class Column>
SlicedValues fill_all(const Systems& systems, const Slicing& slicing, double scale, bool in_banks) {
  SlicedValues sliced;
  const Filler<Scalar, Column> filler(systems, slicing, scale, sliced);
  in_parallel(slicing.rows(), kPlacesAtOnce, [&](long long first, long long end) {
    for (long long place = first; place < end; ++place) filler.fill(static_cast<int>(place));
  });
  for (int slice = 0; in_banks && slice < slicing.slices(); ++slice)
    filler.spread_over_banks(slice, kBankBytes / sizeof(Scalar) / systems.parts());
  return sliced;
}

}  // namespace

Slicing::Slicing(const SparseRows& matrix, int slice_rows, int window)
    : height(slice_rows),
      longest(static_cast<int>(std::clamp<long long>(3 * matrix.starts.back() / matrix.rows, 32, 128))),
      row_at(round_up(matrix.rows, height), -1),
      place_of(matrix.rows) {
  std::iota(row_at.begin(), row_at.begin() + matrix.rows, 0);
  starts = starts_of(matrix, *this, row_at);
  Buffer<int> sorted = sorted_by_length(matrix, *this, window * height);
  std::vector<int> sorted_starts = starts_of(matrix, *this, sorted);
  const bool sorts = sorted_starts.back() < kWorthSorting * starts.back();
  if (sorts) {
    row_at = std::move(sorted);
    starts = std::move(sorted_starts);
  }
  for (int place = 0; place < rows(); ++place) {
    if (row_at[place] >= 0) place_of[row_at[place]] = place;
  }
  narrow = is_narrow(matrix, *this, sorts ? window * height : 0);
  cut_long_rows(matrix, *this);
}

SlicedValues slice_values(const Systems& systems, const Slicing& slicing, double scale, bool in_banks) {
  if (systems.single)
    return (slicing.narrow ? fill_all<float, short> : fill_all<float, int>)(systems, slicing, scale,
                                                                            in_banks);
  return (slicing.narrow ? fill_all<double, short> : fill_all<double, int>)(systems, slicing, scale,
                                                                            in_banks);
}

}  // namespace gpusolve
