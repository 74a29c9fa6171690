// What a method sees of one system: its vectors, passes over them, and the product with the shifted matrix. A
// row always falls to the same lane, so only kGathered needs a barrier.
//
// The generated head defines Column; kVectors, the method's; kJacobi; kLongRows; kVectorsOnChip;
// kMatrixOnChip, for as much of it as fits; kStreamed, for a matrix that no cache can hold; and
// kSlicesAtOnce.
#pragma once

#include "linsolve/slice_product.hpp"

namespace gs::linear {

class Space {
  static constexpr int kAllVectors = kVectors + (kJacobi ? kBlock : 0);
  static constexpr int kFirstOnChip = !kVectorsOnChip ? kAllVectors : kSpread ? kCorrection : kGathered;

 public:
  GS_FN Space(const Arguments& arguments, int system, int block, const Record& record)
      : crew{{arguments.letters + system * crew::letters_for(arguments.blocks), block, arguments.blocks,
              record.meetings}},
        arguments_(arguments),
        system_(system),
        first_slice_(arguments.first_slices[block]),
        end_slice_(arguments.first_slices[block + 1]),
        own_slice_(first_slice_ + crew::warp()),
        own_steps_(steps_of(own_slice_)),
        shift_(rounded<Scalar>(exact(record.shift))) {
    if constexpr (kMatrixOnChip) cache_matrix();
  }

  GS_FN Cell* operator[](int vector) const {
    if (vector < kFirstOnChip) return stored(vector);
    return reinterpret_cast<Cell*>(crew::on_chip()) +
           ((vector - kFirstOnChip) * arguments_.chip_rows - first_slice_ * kSlice);
  }
  GS_FN Cell* solution() const {
    return static_cast<Cell*>(arguments_.solutions) + static_cast<long long>(system_) * rows();
  }
  GS_FN const Cell* rhs() const {
    return static_cast<const Cell*>(arguments_.rhs) + static_cast<long long>(system_) * rows();
  }
  GS_FN int rows() const { return arguments_.rows; }

  // What a pass has read of one row.
  template <int Count>
  struct Row {
    int number;
    Cell cells[Count];
    Block inverse;

    GS_FN Cell preconditioned(Cell cell) const {
      if constexpr (kJacobi) cell = plus_product(Cell{}, inverse, cell);
      return cell;
    }
  };

  GS_FN Cell preconditioned(int row, Cell cell) const { return read(row, rhs()).preconditioned(cell); }

  // visit(row) for each row, with its cells of these vectors.
  template <class Visit, class... Vectors>
  GS_FN void each(const Visit& visit, const Vectors*... vectors) const {
    const int stride = crew::warps() * kSlice;
    const int end = end_slice_ * kSlice;
    GS_ROLLED
    for (int first = own_slice_ * kSlice + crew::lane(); first < end; first += kSlicesAtOnce * stride) {
      constexpr int kCount = kSlicesAtOnce * crew::kOwn;
      const auto row_at = [&](int n) GS_INLINE { return first + n / crew::kOwn * stride + n % crew::kOwn; };
      Row<sizeof...(vectors)> rows[kCount];
      repeat<kCount>([&](int n) GS_INLINE {
        if (n < crew::kOwn || row_at(n) < end) rows[n] = read(row_at(n), vectors...);
      });
      repeat<kCount>([&](int n) GS_INLINE {
        if (n < crew::kOwn || row_at(n) < end) visit(rows[n]);
      });
    }
  }

  // visit(row, its cell of kGathered, its cell of the product with that), summed in the precision T. The last
  // meeting must have published kGathered, and one must follow before that is changed.
  template <class T, class Visit, class... Vectors>
  GS_FN void multiply(const Visit& visit, const Vectors*... vectors) {
    if constexpr (kLongRows) multiply_pieces<T>();
    const Cell* gathered = (*this)[kGathered];
    Steps steps = own_steps_;
    GS_ROLLED
    for (int slice = own_slice_; slice < end_slice_; slice += crew::warps()) {
      const Steps next = steps_of(slice + crew::warps());
      const int first = slice * kSlice + crew::lane();
      Row<sizeof...(vectors)> rows[crew::kOwn];
      Block diagonals[crew::kOwn];
      CellOf<T> sums[crew::kOwn] = {};
      repeat<crew::kOwn>([&](int own) GS_INLINE {
        rows[own] = read(first + own, vectors...);
        diagonals[own] = diagonal()[first + own];
      });
      if (kMatrixOnChip && steps.first >= cached_from_) {
        const int step = steps.first - cached_from_;
        add_slice_product<false, true>(sums, chip_columns() + step * kSlice,
                                       chip_values() + step * kSlice * kEntryScalars, steps.end - steps.first,
                                       gathered + first);
      } else {
        add_stored<true, Column>(sums, arguments_.near, steps, gathered + first);
      }
      repeat<crew::kOwn>([&](int own) GS_INLINE {
        const Cell cell = gathered[first + own];
        if constexpr (kLongRows) add_pieces(sums[own], first + own);
        visit(rows[own], cell, plus(plus_product(sums[own], diagonals[own], cell), rounded<T>(shift_), cell));
      });
      steps = next;
    }
  }

  GS_FN void publish() {
    if constexpr (kSpread) {
      double nothing[1] = {};
      crew.sum<true>(nothing);
    } else {
      crew::block_barrier();
    }
  }

  GS_FN void invert_diagonal() {
    if constexpr (kJacobi) {
      each_row([&](int row) GS_INLINE {
        const Block inverse = inverse_of(diagonal()[row], rounded<double>(shift_));
        repeat<kBlock>([&](int j) GS_INLINE { (*this)[kVectors + j][row] = inverse.columns[j]; });
      });
    }
  }

  // Between launches, the vectors on the chip are in device memory.
  GS_FN void load_vectors() {
    for (int vector = kFirstOnChip; vector < kAllVectors; ++vector)
      each_row([&](int row) GS_INLINE { (*this)[vector][row] = stored(vector)[row]; });
    if constexpr (kVectorsOnChip) crew::block_barrier();
  }

  GS_FN void store_vectors() {
    for (int vector = kFirstOnChip; vector < kAllVectors; ++vector)
      each_row([&](int row) GS_INLINE { stored(vector)[row] = (*this)[vector][row]; });
  }

  // For passes that are rare.
  template <class Visit>
  GS_FN void each_row(const Visit& visit) const {
    GS_ROLLED
    for (int slice = own_slice_; slice < end_slice_; slice += crew::warps())
      repeat<crew::kOwn, false>([&](int own) GS_INLINE { visit(slice * kSlice + crew::lane() + own); });
  }

  crew::Crew crew;

 private:
  struct Steps {
    int first, end;
  };

  GS_FN Steps steps_of(int slice) const {
    return slice < end_slice_ ? Steps{arguments_.near.starts[slice], arguments_.near.starts[slice + 1]}
                              : Steps{};
  }
  GS_FN Cell* stored(long long vector) const {
    return static_cast<Cell*>(arguments_.vectors) + (system_ * arguments_.system_cells + vector * rows());
  }
  GS_FN const Block* diagonal() const { return static_cast<const Block*>(arguments_.diagonal); }
  GS_FN Scalar* chip_values() const {
    return reinterpret_cast<Scalar*>(crew::on_chip() +
                                     (kAllVectors - kFirstOnChip) * arguments_.chip_rows * sizeof(Cell));
  }
  GS_FN Column* chip_columns() const {
    return reinterpret_cast<Column*>(chip_values() + arguments_.chip_steps * kSlice * kEntryScalars);
  }

  template <class... Vectors>
  GS_FN Row<sizeof...(Vectors)> read(int number, const Vectors*... vectors) const {
    Row<sizeof...(Vectors)> row = {number, {vectors[number]...}, {}};
    if constexpr (kJacobi)
      repeat<kBlock>([&](int j) GS_INLINE { row.inverse.columns[j] = (*this)[kVectors + j][number]; });
    return row;
  }

  // Slices that do not fit come first, so that other warps have work while those are awaited.
  GS_FN void cache_matrix() {
    const int first = arguments_.near.starts[first_slice_];
    const int end = arguments_.near.starts[end_slice_];
    cached_from_ = end - first < arguments_.chip_steps ? first : end - arguments_.chip_steps;
    const auto copy = [&](void* to, const void* from, int step_bytes) GS_INLINE {
      const crew::Letter* source =
          static_cast<const crew::Letter*>(from) + static_cast<long long>(cached_from_) * (step_bytes / 16);
      const int count = (end - cached_from_) * (step_bytes / 16);
      GS_FOUR_AT_ONCE
      for (int n = crew::warp() * kSlice + crew::lane(); n < count; n += crew::warps() * kSlice)
        static_cast<crew::Letter*>(to)[n] = source[n];
    };
    copy(chip_values(), arguments_.near.values, kSlice * kEntryScalars * sizeof(Scalar));
    copy(chip_columns(), arguments_.near.columns, kSlice * sizeof(Column));
    crew::block_barrier();
  }

  template <bool FromRow, class Index, class T>
  GS_FN static void add_stored(CellOf<T> (&sums)[crew::kOwn], const Slices& slices, Steps steps,
                               const Cell* vector) {
    const long long first = static_cast<long long>(steps.first) * kSlice;
    add_slice_product<kStreamed, FromRow>(sums, static_cast<const Index*>(slices.columns) + first,
                                          static_cast<const Scalar*>(slices.values) + first * kEntryScalars,
                                          steps.end - steps.first, vector);
  }

  GS_FN CellOf<double>* piece_sums() const { return reinterpret_cast<CellOf<double>*>(stored(kAllVectors)); }

  // The pieces are shared out over the whole crew, whoever has their rows.
  template <class T>
  GS_FN void multiply_pieces() {
    GS_ROLLED
    for (int piece = crew::warp() * crew.blocks + crew.block; piece < arguments_.piece_count;
         piece += crew.blocks * crew::warps()) {
      CellOf<T> sums[crew::kOwn] = {};
      add_stored<false, int>(sums, arguments_.pieces,
                             {arguments_.pieces.starts[piece], arguments_.pieces.starts[piece + 1]},
                             (*this)[kGathered]);
      const CellOf<double> total = make_cell<double>([&](int i) GS_INLINE {
        Exact sum{};
        repeat<crew::kOwn>([&](int own) GS_INLINE { sum = sum + rounded<double>(sums[own].at[i]); });
        return number(crew::sum_of_lanes(real_part(sum)),
                      kComplex ? crew::sum_of_lanes(imaginary_part(sum)) : 0);
      });
      if (crew::lane() == 0) piece_sums()[piece] = total;
    }
    publish();
  }

  template <class T>
  GS_FN void add_pieces(CellOf<T>& sum, int row) const {
    const int end = arguments_.first_pieces[row + 1];
    GS_FOUR_AT_ONCE
    for (int piece = arguments_.first_pieces[row]; piece < end; ++piece)
      sum = plus(sum, T{1}, piece_sums()[piece]);
  }

  const Arguments& arguments_;
  int system_;
  int first_slice_, end_slice_, own_slice_;
  Steps own_steps_;  // of this warp's first slice
  int cached_from_ = 0;
  Number<Scalar> shift_;
};

}  // namespace gs::linear
