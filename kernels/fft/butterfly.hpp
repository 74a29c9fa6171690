// Discrete Fourier transforms of 2 to 16 values in registers, by decimation in time. That form puts every
// twiddle in front of a sum and a difference, which together cost six fused multiply-adds.
#pragma once

#include "core/complex.hpp"
#include "core/numbers.hpp"

namespace gs {

using Mode = Complex<Real>;
using Twiddle = Complex<Scalar>;

// The twiddles of a butterfly with base w, for sizes s = 2, 4, .. radix: entry s/4 + k is
// w^(radix/s) exp(2 pi i k/s), k < s/4. The other half of each size is these times i.
constexpr int twiddle_count(int radix) { return radix / 2; }

// exp(2 pi i k/16), k < 4
GS_FN Twiddle sixteenth_root(int k) {
  constexpr double kCosines[] = {1, 0.92387953251128675613, 0.70710678118654752440, 0.38268343236508977173, 0};
  return {Scalar(kCosines[k]), Scalar(kCosines[4 - k])};
}

template <int Size, int Stride, int Sign, bool Twiddled>
GS_FN void transform_strided(const Mode* in, Mode* out, const Twiddle* twiddles) {
  if constexpr (Size == 1) {
    out[0] = in[0];
  } else {
    constexpr int kHalf = Size / 2;
    constexpr int kQuarter = (Size + 2) / 4;
    transform_strided<kHalf, 2 * Stride, Sign, Twiddled>(in, out, twiddles);
    transform_strided<kHalf, 2 * Stride, Sign, Twiddled>(in + Stride, out + kHalf, twiddles);
    GS_UNROLL
    for (int k = 0; k < kHalf; ++k) {
      const Mode even = out[k];
      const Mode odd = k < kQuarter ? out[k + kHalf] : times_i<Sign>(out[k + kHalf]);
      if (!Twiddled && k % kQuarter == 0) {
        out[k] = even + odd;
        out[k + kHalf] = even - odd;
      } else {
        const Twiddle w = Twiddled ? twiddles[Size / 4 + k % kQuarter] : sixteenth_root(k % kQuarter * 16 / Size);
        out[k] = add_product(even, Sign > 0 ? w : conjugate(w), odd);
        out[k + kHalf] = Scalar(2) * even - out[k];
      }
    }
  }
}

// out[k] = sum of in[j] exp(Sign 2 pi i j k/Radix)
template <int Radix, int Sign>
GS_FN void butterfly(const Mode* in, Mode* out) {
  transform_strided<Radix, 1, Sign, false>(in, out, nullptr);
}

// The same of in[j] w^(Sign j), where `twiddles` belong to the base w.
template <int Radix, int Sign>
GS_FN void butterfly(const Mode* in, Mode* out, const Twiddle* twiddles) {
  transform_strided<Radix, 1, Sign, true>(in, out, twiddles);
}

}  // namespace gs
