// The product of one slice with a vector. The generated head defines kStepsAtOnce.
#pragma once

#include "core/crew.hpp"
#include "linsolve/cells.hpp"

namespace gs::linear {

constexpr int kEntryScalars = kBlock * kBlock * kParts;

// Counted in bytes, this is one addressing mode; GCC would otherwise add up the indices first.
GS_FN const Cell* displaced(const Cell* cell, long long cells) {
  return reinterpret_cast<const Cell*>(reinterpret_cast<const char*>(cell) +
                                       cells * static_cast<long long>(sizeof(Cell)));
}

// Adds `steps` steps to the sums of this lane's rows. With FromRow, the columns of its i-th row count from
// vector + i.
template <bool Streamed, bool FromRow, class Column, class T>
GS_FN void add_slice_product(CellOf<T> (&sums)[crew::kOwn], const Column* columns, const Scalar* values,
                             int steps, const Cell* vector) {
  const auto read = [](const auto* place) GS_INLINE { return Streamed ? crew::stream(place) : *place; };
  columns += crew::lane();
  values += crew::lane();
  // All loads of these steps are under way before the first is needed.
  const auto take = [&]<int Steps, bool Whole>(int left) GS_INLINE {
    repeat<crew::kOwn>([&](int own) GS_INLINE {
      int places[Steps];
      Block entries[Steps];
      Cell factors[Steps];
      repeat<Steps>([&](int step) GS_INLINE {
        places[step] = Whole || step < left ? read(columns + step * kSlice + own) : 0;
      });
      repeat<Steps>([&](int step) GS_INLINE {
        repeat<kBlock>([&](int j) GS_INLINE {
          entries[step].columns[j] = make_cell<Scalar>([&](int i) GS_INLINE {
            const Scalar* first = values + (step * kEntryScalars + (j * kBlock + i) * kParts) * kSlice + own;
            return Whole || step < left ? number<Scalar>(read(first), kComplex ? read(first + kSlice) : 0)
                                        : Number<Scalar>{};
          });
        });
      });
      repeat<Steps>([&](int step) GS_INLINE {
        factors[step] =
            Whole || step < left ? *displaced(vector + (FromRow ? own : 0), places[step]) : Cell{};
      });
      repeat<Steps>([&](int step)
                        GS_INLINE { sums[own] = plus_product(sums[own], entries[step], factors[step]); });
    });
    columns += Steps * kSlice;
    values += Steps * kSlice * kEntryScalars;
  };
  GS_ROLLED
  for (; steps >= kStepsAtOnce; steps -= kStepsAtOnce) take.template operator()<kStepsAtOnce, true>(steps);
  if constexpr (kStepsAtOnce > 1) {
    if (steps > 0) take.template operator()<kStepsAtOnce - 1, false>(steps);
  }
}

}  // namespace gs::linear
