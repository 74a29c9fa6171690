// The weights of ETDRK4 for one mode, real or complex, in double precision.
// Cox and Matthews, Exponential time differencing for stiff systems, J. Comput. Phys. 176 (2002).
#pragma once

#include "core/complex.hpp"
#include "core/numbers.hpp"

namespace gs {

GS_FN Wide exponential(Wide z) { return fn::exp(z); }
GS_FN Wide reciprocal(Wide z) { return 1 / z; }
GS_FN Wide squared_size(Wide z) { return z * z; }
GS_FN Wide pick(Wide first, Wide a, Wide b) { return fn::ifelse(first, a, b); }

GS_FN Complex<Wide> exponential(Complex<Wide> z) {
  return fn::exp(z.re) * Complex<Wide>{fn::cos(z.im), fn::sin(z.im)};
}
GS_FN Wide squared_size(Complex<Wide> z) { return z.re * z.re + z.im * z.im; }
GS_FN Complex<Wide> reciprocal(Complex<Wide> z) { return (1 / squared_size(z)) * conjugate(z); }
GS_FN Complex<Wide> pick(Wide first, Complex<Wide> a, Complex<Wide> b) {
  return {fn::ifelse(first, a.re, b.re), fn::ifelse(first, a.im, b.im)};
}

// All but `growth` are in units of the step.
template <class T>
struct EtdWeights {
  T growth;  // exp(z/2) - 1; with the 1 in it, single precision would lose slow changes
  T stage, first, middle, last;
};

// phi_3(z) = sum of z^n/(n + 3)!, to round-off for |z| < 1
template <class T>
GS_FN T phi3_series(T z) {
  constexpr int kLastTerm = 19;
  double coefficient = 1 / 121645100408832000.0;  // 1/19!
  T sum = T{} + coefficient;
  GS_UNROLL
  for (int n = kLastTerm; n > 3; --n) {
    coefficient *= n;
    sum = z * sum + coefficient;
  }
  return sum;
}

// z is the step times the mode's symbol. The closed forms cancel near 0, where the series takes over.
template <class T>
GS_FN EtdWeights<T> etd_weights(T z) {
  const Wide small = fn::less(squared_size(z), as<Wide>(1));
  const T half = 0.5 * z;
  const T inverse = reciprocal(z);
  const T growth =
      pick(small, half * (half * (half * phi3_series(half) + 0.5) + 1.0), exponential(half) + -1.0);
  const T series3 = phi3_series(z);
  const T phi1 = pick(small, z * (z * series3 + 0.5) + 1.0, inverse * (growth * (growth + 2.0)));
  const T phi2 = pick(small, z * series3 + 0.5, inverse * (phi1 + -1.0));
  const T phi3 = pick(small, series3, inverse * (phi2 + -0.5));
  const T stage = pick(small, phi1 * reciprocal(growth + 2.0), inverse * growth);
  return {growth, stage, phi1 - 3.0 * phi2 + 4.0 * phi3, 2.0 * phi2 - 4.0 * phi3, 4.0 * phi3 - phi2};
}

}  // namespace gs
