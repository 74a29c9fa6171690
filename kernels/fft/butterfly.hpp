// Discrete Fourier transforms of 2 to 16 values in registers, by decimation in time down to an odd size. That
// form puts every twiddle in front of a sum and a difference, which together cost six fused multiply-adds.
#pragma once

#include "core/complex.hpp"
#include "core/numbers.hpp"

namespace gs {

using Mode = Complex<Real>;
using Twiddle = Complex<Scalar>;

// cos(2 pi k/n), from the series in the first octant
constexpr double cosine(int k, int n) {
  k %= n;
  if (2 * k > n) return cosine(n - k, n);
  if (4 * k > n) return -cosine(n - 2 * k, 2 * n);
  const bool by_sine = 8 * k > n;
  const double angle = 1.5707963267948966 * (by_sine ? n - 4 * k : 4 * k) / n;
  double sum = 1;
  for (int power = by_sine ? 21 : 20; power > 1; power -= 2)
    sum = 1 - sum * angle * angle / (power * (power - 1));
  return by_sine ? angle * sum : sum;
}

constexpr double sine(int k, int n) { return cosine(4 * k + 3 * n, 4 * n); }

GS_FN Mode twiddled(Mode value, Twiddle w) {
  return {value.re * w.re - value.im * w.im, value.im * w.re + value.re * w.im};
}

// even + w odd, and even - w odd
GS_FN void add_and_subtract(Mode even, Twiddle w, Mode odd, Mode& sum, Mode& difference) {
  sum = add_product(even, w, odd);
  difference = {fn::twice_less(even.re, sum.re), fn::twice_less(even.im, sum.im)};
}

// A recursion, since NVRTC's time grows with the number of loops that it has to unroll.
template <int Size, int Sign, int K = 0>
GS_FN void combine_halves(Mode* values) {
  constexpr int kHalf = Size / 2;
  const Mode even = values[K];
  const Mode odd = 4 * K == Size ? times_i<Sign>(values[K + kHalf]) : values[K + kHalf];
  if constexpr (K == 0 || 4 * K == Size) {
    values[K] = even + odd;
    values[K + kHalf] = even - odd;
  } else {
    constexpr Scalar kCosine = cosine(K, Size);
    constexpr Scalar kSine = Sign * sine(K, Size);
    add_and_subtract(even, {kCosine, kSine}, odd, values[K], values[K + kHalf]);
  }
  if constexpr (K + 1 < kHalf) combine_halves<Size, Sign, K + 1>(values);
}

// Outputs K and Size - K share their products. values[j] is the sum of inputs j and Size - j, and
// values[Size - j] their difference.
template <int Size, int Sign, int K = 1, int J = 1>
GS_FN void combine_mirrored(const Mode* values, Mode* out, Mode even, Mode odd) {
  constexpr Scalar kCosine = cosine(J * K, Size);
  constexpr Scalar kSine = sine(J * K, Size);
  even = even + kCosine * values[J];
  odd = J == 1 ? kSine * values[Size - J] : odd + kSine * values[Size - J];
  if constexpr (J < Size / 2) {
    combine_mirrored<Size, Sign, K, J + 1>(values, out, even, odd);
  } else {
    out[K] = even + times_i<Sign>(odd);
    out[Size - K] = even - times_i<Sign>(odd);
    if constexpr (K < Size / 2) combine_mirrored<Size, Sign, K + 1>(values, out, values[0], odd);
  }
}

// Transforms in[First], in[First + Stride], ..
template <int Size, int Stride, int First, int Sign, bool Twiddled>
GS_FN void transform_strided(const Mode* in, Mode* out, const Twiddle* twiddles) {
  if constexpr (Size == 1) {
    out[0] = in[First];
  } else if constexpr (Size % 2 == 1) {
    const auto input = [&](int j) GS_INLINE {
      const int place = First + j * Stride;
      return Twiddled && place > 0 ? twiddled(in[place], conjugate(twiddles[place])) : in[place];
    };
    Mode values[Size];
    out[0] = values[0] = input(0);
    repeat<Size / 2>([&](int n) GS_INLINE {
      values[n + 1] = input(n + 1) + input(Size - 1 - n);
      values[Size - 1 - n] = input(n + 1) - input(Size - 1 - n);
      out[0] = out[0] + values[n + 1];
    });
    combine_mirrored<Size, Sign>(values, out, values[0], values[0]);
  } else if constexpr (Size == 2 && Twiddled) {
    const Mode even = First == 0 ? in[0] : twiddled(in[First], conjugate(twiddles[First]));
    add_and_subtract(even, conjugate(twiddles[First + Stride]), in[First + Stride], out[0], out[1]);
  } else {
    constexpr int kHalf = Size / 2;
    transform_strided<kHalf, 2 * Stride, First, Sign, Twiddled>(in, out, twiddles);
    transform_strided<kHalf, 2 * Stride, First + Stride, Sign, Twiddled>(in, out + kHalf, twiddles);
    combine_halves<Size, Sign>(out);
  }
}

// out[k] = sum of in[j] exp(Sign 2 pi i j k/Radix)
template <int Radix, int Sign>
GS_FN void butterfly(const Mode* in, Mode* out) {
  transform_strided<Radix, 1, 0, Sign, false>(in, out, nullptr);
}

// Forwards, in[j] is first divided by twiddles[j]; backwards, out[j] is then multiplied by it. So both
// directions share their twiddles, and few products need three registers, which cost the GPU half as much
// again as two.
template <int Radix, int Sign>
GS_FN void butterfly(const Mode* in, Mode* out, const Twiddle* twiddles) {
  transform_strided<Radix, 1, 0, Sign, (Sign < 0)>(in, out, twiddles);
  if constexpr (Sign > 0)
    repeat<Radix - 1>([&](int j) GS_INLINE { out[j + 1] = twiddled(out[j + 1], twiddles[j + 1]); });
}

}  // namespace gs
