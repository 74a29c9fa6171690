// The numbers of one row of blocks. The generated head defines Scalar, kComplex and kBlock, which is 1 or 3.
#pragma once

#include "core/complex.hpp"
#include "core/numbers.hpp"
#include "linsolve/arguments.hpp"

namespace gs::linear {

template <class T>
using Number = Chosen<kComplex, Complex<T>, T>;
using Exact = Number<double>;
constexpr int kParts = kComplex ? 2 : 1;

template <class T>
GS_FN Number<T> number(T re, [[maybe_unused]] T im) {
  if constexpr (sizeof(Number<T>) == sizeof(T)) {
    return re;
  } else {
    return {re, im};
  }
}

GS_FN double real_part(double a) { return a; }
GS_FN double imaginary_part(double /*a*/) { return 0; }
GS_FN float real_part(float a) { return a; }
GS_FN float imaginary_part(float /*a*/) { return 0; }
template <class T>
GS_FN T real_part(Complex<T> a) {
  return a.re;
}
template <class T>
GS_FN T imaginary_part(Complex<T> a) {
  return a.im;
}

template <class To, class From>
GS_FN Number<To> rounded(From a) {
  return number<To>(real_part(a), imaginary_part(a));
}

GS_FN Exact exact(Pair a) { return number(a.re, a.im); }
GS_FN Pair stored(Exact a) { return {real_part(a), imaginary_part(a)}; }
GS_FN Exact conjugated(Exact a) { return number(real_part(a), -imaginary_part(a)); }
GS_FN double squared(Exact a) { return real_part(conjugated(a) * a); }
GS_FN bool is_finite(Exact a) { return squared(a) < infinity(); }

GS_FN double quotient(double a, double b) { return a / b; }
template <class T>
GS_FN Complex<T> quotient(Complex<T> a, Complex<T> b) {
  return 1 / squared(b) * (conjugate(b) * a);
}

template <class T>
struct CellOf {
  Number<T> at[kBlock];
};
using Cell = CellOf<Scalar>;

struct Block {
  Cell columns[kBlock];
};

template <class To, class Make>
GS_FN CellOf<To> make_cell(const Make& make) {
  CellOf<To> cell;
  repeat<kBlock>([&](int i) GS_INLINE { cell.at[i] = rounded<To>(make(i)); });
  return cell;
}

// base + factor * cell
template <class T, class Factor, class U>
GS_FN CellOf<T> plus(CellOf<T> base, Factor factor, CellOf<U> cell) {
  return make_cell<T>([&](int i) GS_INLINE { return base.at[i] + factor * rounded<T>(cell.at[i]); });
}

// base + block * cell
template <class T>
GS_FN CellOf<T> plus_product(CellOf<T> base, const Block& block, Cell cell) {
  repeat<kBlock>([&](int j) GS_INLINE { base = plus(base, rounded<T>(cell.at[j]), block.columns[j]); });
  return base;
}

// a' * b, in double precision
GS_FN Exact dot(Cell a, Cell b) {
  Exact sum = conjugated(rounded<double>(a.at[0])) * rounded<double>(b.at[0]);
  for (int i = 1; i < kBlock; ++i)
    sum = sum + conjugated(rounded<double>(a.at[i])) * rounded<double>(b.at[i]);
  return sum;
}

// Of diagonal + shift I. A singular block gives way to its diagonal, and a zero there to 1.
GS_FN Block inverse_of(const Block& diagonal, Exact shift) {
  const auto entry = [&](int i, int j) GS_INLINE {
    return rounded<double>(diagonal.columns[j % kBlock].at[i % kBlock]) +
           (i % kBlock == j % kBlock ? shift : Exact{});
  };
  const auto cofactor = [&](int i, int j) GS_INLINE {
    return entry(i + 1, j + 1) * entry(i + 2, j + 2) - entry(i + 1, j + 2) * entry(i + 2, j + 1);
  };
  Exact determinant{};
  double terms = 0;
  repeat<kBlock>([&](int j) GS_INLINE {
    determinant = determinant + entry(0, j) * cofactor(0, j);
    terms += squared(entry(0, j)) * squared(entry(1, j + 1) * entry(2, j + 2));
  });
  const bool regular = kBlock > 1 && squared(determinant) > 64 * kEpsilon * kEpsilon * terms;
  const Exact one = number(1.0, 0.0);
  Block inverse;
  repeat<kBlock>([&](int j) GS_INLINE {
    inverse.columns[j] = make_cell<Scalar>([&](int i) GS_INLINE {
      if (regular) return quotient(cofactor(j, i), determinant);
      return i != j ? Exact{} : squared(entry(i, i)) > 0 ? quotient(one, entry(i, i)) : one;
    });
  });
  return inverse;
}

}  // namespace gs::linear
