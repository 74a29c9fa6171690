// The weights of ETDRK4 for one mode, in double precision. Its symbol is a real or complex number, or a
// matrix of them. Cox and Matthews, Exponential time differencing for stiff systems, J. Comput. Phys. 176
// (2002).
#pragma once

#include "core/complex.hpp"
#include "integrate/small_matrix.hpp"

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

  template <class Map>
  GS_FN auto each(const Map& map) const {
    return EtdWeights<decltype(map(growth))>{map(growth), map(stage), map(first), map(middle), map(last)};
  }
};

template <class T>
GS_FN EtdWeights<T> weights_from(const T& growth, const T& stage, const T& phi1, const T& phi2,
                                 const T& phi3) {
  return {growth, stage, phi1 - 3.0 * phi2 + 4.0 * phi3, 2.0 * phi2 - 4.0 * phi3, 4.0 * phi3 - phi2};
}

// phi_3(z) = sum of z^n/(n + 3)!, to round-off for |z| < 1
template <class T>
GS_FN T phi3_series(T z) {
  constexpr int kLastTerm = 19;
  double coefficient = 1 / 121645100408832000.0;  // 1/19!
  T sum = T{} + coefficient;
  repeat<kLastTerm - 3, sizeof(T) <= sizeof(Complex<Wide>)>([&](int n) GS_INLINE {
    coefficient *= kLastTerm - n;
    sum = z * sum + coefficient;
  });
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
  return weights_from(growth, stage, phi1, phi2, phi3);
}

// A matrix may have no eigenbasis, as the wave equation's at k = 0. So it is halved until the series serves,
// and
//     phi_k(2 z) = (exp(z) phi_k(z) + sum over j <= k of phi_j(z)/(k - j)!)/2^k
// leads back.
template <class T, int Size>
GS_FN EtdWeights<SmallMatrix<T, Size>> etd_weights(const SmallMatrix<T, Size>& whole) {
  using Matrix = SmallMatrix<T, Size>;
  Wide squared_norm{};
  for (const T& cell : whole.cells) squared_norm += squared_size(cell);
  Wide factor = as<Wide>(0.5);
  Wide doublings = as<Wide>(1);
  for (Wide large; any_element(large = fn::less(as<Wide>(1), squared_norm * factor * factor));) {
    factor = fn::ifelse(large, 0.5 * factor, factor);
    doublings += large;
  }
  const Matrix z = factor * whole;
  Matrix phi3 = phi3_series(z);
  Matrix phi2 = z * phi3 + 0.5;
  Matrix phi1 = z * phi2 + 1.0;
  Matrix gain = z * phi1;  // exp(z) - 1
  Matrix growth{};
  Matrix stage{};
  for (Wide due; any_element(due = fn::less(Wide{}, doublings)); doublings -= 1) {
    const auto update = [&](Matrix& old, const Matrix& value) GS_INLINE {
      old = Matrix::of([&](int i, int j) GS_INLINE { return pick(due, value(i, j), old(i, j)); });
    };
    const Matrix sum = gain + 2.0;
    update(growth, gain);
    update(stage, 0.5 * phi1);
    update(phi3, 0.125 * (sum * phi3 + phi2 + 0.5 * phi1));
    update(phi2, 0.25 * (sum * phi2 + phi1));
    update(phi1, 0.5 * (sum * phi1));
    update(gain, sum * gain);
  }
  return weights_from(growth, stage, phi1, phi2, phi3);
}

}  // namespace gs
