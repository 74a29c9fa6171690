// Square matrices of a few rows, in registers.
#pragma once

#include "core/team.hpp"

namespace gs {

// A larger one is left to loops and memory.
constexpr int kLargestUnrolledMatrix = 4;

template <class T, int Size>
struct SmallMatrix {
  static constexpr bool kInRegisters = Size <= kLargestUnrolledMatrix;

  T cells[Size * Size];

  GS_FN T& operator()(int row, int column) { return cells[row * Size + column]; }
  GS_FN T operator()(int row, int column) const { return cells[row * Size + column]; }

  template <class Visit>
  GS_FN static void each_cell(const Visit& visit) {
    repeat<Size * Size, kInRegisters>([&](int n) GS_INLINE { visit(n / Size, n % Size); });
  }

  template <class Entry>
  GS_FN static SmallMatrix of(const Entry& entry) {
    SmallMatrix result;
    each_cell([&](int i, int j) GS_INLINE { result(i, j) = entry(i, j); });
    return result;
  }

  GS_FN SmallMatrix operator+(const SmallMatrix& b) const {
    return of([&](int i, int j) GS_INLINE { return (*this)(i, j) + b(i, j); });
  }

  GS_FN SmallMatrix operator-(const SmallMatrix& b) const {
    return of([&](int i, int j) GS_INLINE { return (*this)(i, j) - b(i, j); });
  }

  // Adds a multiple of the identity.
  GS_FN SmallMatrix operator+(double b) const {
    return of([&](int i, int j) GS_INLINE { return i == j ? (*this)(i, j) + b : (*this)(i, j); });
  }

  GS_FN SmallMatrix operator-() const {
    return of([&](int i, int j) GS_INLINE { return -(*this)(i, j); });
  }

  GS_FN friend SmallMatrix operator*(const SmallMatrix& a, const SmallMatrix& b) {
    return of([&](int i, int j) GS_INLINE {
      T sum = a(i, 0) * b(0, j);
      repeat<Size - 1, kInRegisters>([&](int k) GS_INLINE { sum = sum + a(i, k + 1) * b(k + 1, j); });
      return sum;
    });
  }

  // total += Sign * this * vector
  template <int Sign = 1>
  GS_FN void add_product(T* total, const T* vector) const {
    each_cell([&](int i, int j)
                  GS_INLINE { total[i] += (Sign > 0 ? (*this)(i, j) : -(*this)(i, j)) * vector[j]; });
  }

  template <class To>
  GS_FN SmallMatrix<To, Size> converted() const {
    return SmallMatrix<To, Size>::of([&](int i, int j) GS_INLINE { return as<To>((*this)(i, j)); });
  }

  // Gauss-Jordan, without pivoting.
  GS_FN SmallMatrix inverse() const {
    SmallMatrix m = *this;
    repeat<Size, kInRegisters>([&](int k) GS_INLINE {
      const T pivot = 1 / m(k, k);
      m = of([&](int i, int j) GS_INLINE {
        if (i == k) return j == k ? pivot : m(k, j) * pivot;
        return j == k ? -m(i, k) * pivot : m(i, j) - m(i, k) * (m(k, j) * pivot);
      });
    });
    return m;
  }
};

template <class Factor, class T, int Size>
GS_FN SmallMatrix<T, Size> operator*(const Factor& a, const SmallMatrix<T, Size>& b) {
  return SmallMatrix<T, Size>::of([&](int i, int j) GS_INLINE { return a * b(i, j); });
}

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
