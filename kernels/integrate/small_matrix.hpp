// Square matrices of a few rows, in registers.
#pragma once

#include "core/team.hpp"

namespace gs {

template <class T, int Size>
struct SmallMatrix {
  T cells[Size * Size];

  GS_FN T& operator()(int row, int column) { return cells[row * Size + column]; }
  GS_FN T operator()(int row, int column) const { return cells[row * Size + column]; }

  template <class Entry>
  GS_FN static SmallMatrix of(Entry entry) {
    SmallMatrix result;
    repeat<Size * Size>([&](int n) GS_INLINE { result.cells[n] = entry(n / Size, n % Size); });
    return result;
  }

  GS_FN SmallMatrix operator+(const SmallMatrix& b) const {
    return of([&](int i, int j) GS_INLINE { return (*this)(i, j) + b(i, j); });
  }

  GS_FN SmallMatrix operator-() const {
    return of([&](int i, int j) GS_INLINE { return -(*this)(i, j); });
  }

  GS_FN SmallMatrix operator*(const SmallMatrix& b) const {
    return of([&](int i, int j) GS_INLINE {
      T sum = (*this)(i, 0) * b(0, j);
      repeat<Size - 1>([&](int k) GS_INLINE { sum += (*this)(i, k + 1) * b(k + 1, j); });
      return sum;
    });
  }

  // total += this * vector
  GS_FN void add_product(T* total, const T* vector) const {
    repeat<Size * Size>([&](int n) GS_INLINE { total[n / Size] += cells[n] * vector[n % Size]; });
  }

  template <class To>
  GS_FN SmallMatrix<To, Size> converted() const {
    return SmallMatrix<To, Size>::of([&](int i, int j) GS_INLINE { return as<To>((*this)(i, j)); });
  }

  // Gauss-Jordan, without pivoting.
  GS_FN SmallMatrix inverse() const {
    SmallMatrix m = *this;
    repeat<Size>([&](int k) GS_INLINE {
      const T pivot = 1 / m(k, k);
      m = of([&](int i, int j) GS_INLINE {
        if (i == k) return j == k ? pivot : m(k, j) * pivot;
        return j == k ? -m(i, k) * pivot : m(i, j) - m(i, k) * (m(k, j) * pivot);
      });
    });
    return m;
  }
};

// to[lane] = from[lane + by]
template <class T, int Size>
GS_FN void shift_matrices(int by, const PerLane<SmallMatrix<T, Size>>& from,
                          PerLane<SmallMatrix<T, Size>>& to) {
  team::shift<Size * Size>(
      by, [&](int lane, int n) GS_INLINE { return from[lane].cells[n]; },
      [&](int lane, int n, T value) GS_INLINE { to[lane].cells[n] = value; });
}

template <int Size>
GS_FN void shift_vectors(int by, const PerLane<Real[Size]>& from, PerLane<Real[Size]>& to) {
  team::shift<Size>(
      by, [&](int lane, int n) GS_INLINE { return from[lane][n]; },
      [&](int lane, int n, Real value) GS_INLINE { to[lane][n] = value; });
}

}  // namespace gs
