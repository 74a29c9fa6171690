// Complex numbers over scalars or packs.
#pragma once

#include "core/functions.hpp"

namespace gs {

// The alignment lets the GPU move both parts in one instruction.
template <class T>
struct alignas(kIsPack<T> ? alignof(T) : 2 * sizeof(T)) Complex {
  T re, im;
};

template <class T>
GS_FN Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
GS_FN Complex<T> operator+(Complex<T> a, double b) {
  return {a.re + b, a.im};
}

template <class T>
GS_FN Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class T>
GS_FN Complex<T> operator-(Complex<T> a) {
  return {-a.re, -a.im};
}

template <class T>
GS_FN Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im};
}

template <class Factor, class T>
GS_FN Complex<T> operator*(Factor a, Complex<T> b) {
  return {a * b.re, a * b.im};
}

template <class T>
GS_FN Complex<T> conjugate(Complex<T> a) {
  return {a.re, -a.im};
}

// Sign * i * a
template <int Sign = 1, class T>
GS_FN Complex<T> times_i(Complex<T> a) {
  return Sign > 0 ? Complex<T>{-a.im, a.re} : Complex<T>{a.im, -a.re};
}

// base + a * b, grouped so that each part is two fused multiply-adds.
template <class T, class Factor>
GS_FN Complex<T> add_product(Complex<T> base, Complex<Factor> a, Complex<T> b) {
  return {base.re + a.re * b.re - a.im * b.im, base.im + a.re * b.im + a.im * b.re};
}

}  // namespace gs
