// Discrete Fourier transforms of 2 to 16 values in registers, by decimation in time. That form puts every
// twiddle in front of a sum and a difference, which together cost six fused multiply-adds.
#pragma once

#include "core/complex.hpp"
#include "core/numbers.hpp"

namespace gs {

using Mode = Complex<Real>;
using Twiddle = Complex<Scalar>;

// cos(2 pi k/16), k <= 4
constexpr double sixteenth_cosine(int k) {
  constexpr double kCosines[] = {1, 0.92387953251128675613, 0.70710678118654752440, 0.38268343236508977173,
                                 0};
  return kCosines[k];
}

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
  constexpr int kQuarter = (Size + 2) / 4;
  constexpr int kTurn = K % kQuarter * 16 / Size;
  const Mode even = values[K];
  const Mode odd = K < kQuarter ? values[K + kHalf] : times_i<Sign>(values[K + kHalf]);
  if constexpr (kTurn == 0) {
    values[K] = even + odd;
    values[K + kHalf] = even - odd;
  } else {
    constexpr Scalar kCosine = sixteenth_cosine(kTurn);
    constexpr Scalar kSine = Sign * sixteenth_cosine(4 - kTurn);
    add_and_subtract(even, {kCosine, kSine}, odd, values[K], values[K + kHalf]);
  }
  if constexpr (K + 1 < kHalf) combine_halves<Size, Sign, K + 1>(values);
}

// Transforms in[First], in[First + Stride], ..
template <int Size, int Stride, int First, int Sign, bool Twiddled>
GS_FN void transform_strided(const Mode* in, Mode* out, const Twiddle* twiddles) {
  if constexpr (Size == 1) {
    out[0] = in[First];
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
