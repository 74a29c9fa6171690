// The functions of the expression language, for scalars and packs. The host evaluates parameters with them
// too. Truth is a number, as in Matlab: 1 or 0.
#pragma once

#include "core/pack.hpp"

// With these declarations GCC calls the C library's vector versions.
#if !defined(__CUDACC__) && !defined(__clang__) && defined(__x86_64__) && __has_include(<gnu/libc-version.h>)
#include <features.h>
#define GS_VECTORISED(name, ...)                                                                     \
  extern "C" __attribute__((simd("notinbranch"))) double name(double __VA_OPT__(, double)) noexcept; \
  extern "C" __attribute__((simd("notinbranch"))) float name##f(float __VA_OPT__(, float)) noexcept;
GS_VECTORISED(sin)
GS_VECTORISED(cos)
GS_VECTORISED(exp)
GS_VECTORISED(log)
GS_VECTORISED(pow, binary)
#if __GLIBC_PREREQ(2, 35)
GS_VECTORISED(tan)
GS_VECTORISED(atan)
GS_VECTORISED(sinh)
GS_VECTORISED(cosh)
GS_VECTORISED(tanh)
GS_VECTORISED(erf)
GS_VECTORISED(erfc)
#endif
#endif

namespace gs::fn {

#ifdef __CUDACC__
#define GS_FROM_C_LIBRARY(name)     \
  template <class T, class... More> \
  GS_FN T name(T x, More... more) { \
    return ::name(x, more...);      \
  }
#else
// Out of line, so that every call gives the same bits and an unrolled loop stays small.
#define GS_FROM_C_LIBRARY(name)                                                          \
  template <class T, class... More>                                                      \
  __attribute__((noinline, const)) T name(T x, More... more) {                           \
    constexpr int kCount = width_of<T>();                                                \
    T result{};                                                                          \
    GS_ROLLED                                                                            \
    for (int i = 0; i < kCount; ++i) {                                                   \
      if constexpr (sizeof(element(x, 0)) == sizeof(float)) {                            \
        set_element(result, i, __builtin_##name##f(element(x, i), element(more, i)...)); \
      } else {                                                                           \
        set_element(result, i, __builtin_##name(element(x, i), element(more, i)...));    \
      }                                                                                  \
    }                                                                                    \
    return result;                                                                       \
  }
#endif

GS_FROM_C_LIBRARY(sin)
GS_FROM_C_LIBRARY(cos)
GS_FROM_C_LIBRARY(tan)
GS_FROM_C_LIBRARY(asin)
GS_FROM_C_LIBRARY(acos)
GS_FROM_C_LIBRARY(atan)
GS_FROM_C_LIBRARY(atan2)
GS_FROM_C_LIBRARY(sinh)
GS_FROM_C_LIBRARY(cosh)
GS_FROM_C_LIBRARY(tanh)
GS_FROM_C_LIBRARY(asinh)
GS_FROM_C_LIBRARY(atanh)
GS_FROM_C_LIBRARY(exp)
GS_FROM_C_LIBRARY(log)
GS_FROM_C_LIBRARY(log10)
GS_FROM_C_LIBRARY(sqrt)
GS_FROM_C_LIBRARY(pow)
GS_FROM_C_LIBRARY(floor)
GS_FROM_C_LIBRARY(ceil)
GS_FROM_C_LIBRARY(round)
GS_FROM_C_LIBRARY(erf)
GS_FROM_C_LIBRARY(erfc)

template <class T>
GS_FN T sech(T x) {
  return 1 / cosh(x);
}

template <class T>
GS_FN T abs(T x) {
#ifdef __CUDACC__
  return ::fabs(x);
#else
  return x < 0 ? -x : x;
#endif
}

template <class T>
GS_FN T ifelse(T condition, T yes, T no) {
  return condition != 0 ? yes : no;
}

template <class T>
GS_FN T less(T a, T b) {
  return a < b ? as<T>(1) : T{};
}

template <class T>
GS_FN T at_most(T a, T b) {
  return a <= b ? as<T>(1) : T{};
}

template <class T>
GS_FN T equal(T a, T b) {
  return a == b ? as<T>(1) : T{};
}

template <class T>
GS_FN T is_nan(T x) {
  return x != x ? as<T>(1) : T{};  // NOLINT(misc-redundant-expression)
}

// Like Matlab's, min and max pass over a NaN.
template <class T>
GS_FN T max(T a, T b) {
#ifdef __CUDACC__
  return ::fmax(a, b);
#else
  return b > a ? b : ifelse(is_nan(a), b, a);
#endif
}

template <class T>
GS_FN T min(T a, T b) {
  return -max(-a, -b);
}

// Zero and NaN come back as they are.
template <class T>
GS_FN T sign(T x) {
  return x > 0 ? as<T>(1) : x < 0 ? as<T>(-1) : x;
}

// The result has the sign of b, and mod(a, 0) is a.
template <class T>
GS_FN T mod(T a, T b) {
  const T quotient = a / b;
  const T rest = a - floor(quotient) * b;
  // A quotient that is whole but for round-off, as in mod(0.3, 0.1), leaves nothing.
  const T round_off = as<T>(sizeof(element(a, 0)) == sizeof(float) ? 0x1p-23 : 0x1p-52) * abs(quotient);
  return b == 0 ? a : abs(quotient - round(quotient)) <= round_off ? T{} : rest;
}

// 2 a - b in one instruction. Left to itself, the GPU's compiler makes two additions of it.
template <class T>
GS_FN T twice_less(T a, T b) {
#ifdef __CUDACC__
  return ::fma(T(2), a, -b);
#else
  return 2 * a - b;
#endif
}

}  // namespace gs::fn
