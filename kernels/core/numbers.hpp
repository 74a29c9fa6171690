// The number types of a kernel. Its generated head defines Scalar and kWidth, the runs in a pack.
#pragma once

#include "core/functions.hpp"

namespace gs {

#ifdef __CUDACC__
using Real = Scalar;
using Wide = double;
#else
using Real = Scalar __attribute__((vector_size(kWidth * sizeof(Scalar))));
using Wide = double __attribute__((vector_size(kWidth * sizeof(double))));
#endif

constexpr double kEpsilon = sizeof(Scalar) == sizeof(float) ? 0x1p-23 : 0x1p-52;

GS_FN double infinity() {
#ifdef __CUDACC__
  return __longlong_as_double(0x7ff0000000000000LL);
#else
  return __builtin_inf();
#endif
}

GS_FN double not_a_number() {
#ifdef __CUDACC__
  return __longlong_as_double(0x7ff8000000000000LL);
#else
  return __builtin_nan("");
#endif
}

template <bool First, class A, class B>
struct Choose {
  using Type = A;
};
template <class A, class B>
struct Choose<false, A, B> {
  using Type = B;
};
template <bool First, class A, class B>
using Chosen = typename Choose<First, A, B>::Type;

}  // namespace gs
