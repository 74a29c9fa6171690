// The Fourier transform of kPoints real values, held by one team.
//
// With Z the complex transform of the points taken two by two, mode k is kept as
//     conj(Z[kHalf - k]) - i tan(pi/4 - pi k/kPoints) Z[k],
// which is the Fourier coefficient times a fixed complex factor. Multiplying modes by a symbol does not care
// about that factor, and leaving it in makes the step from Z to the modes one multiply-add a number.
#pragma once

#include "fft/butterfly.hpp"
#include "fft/layout.hpp"
#include "fft/roots.hpp"

namespace gs::fft {

class RealTransform {
 public:
  struct Shared {
    Mode buffers[kTeams][kBufferSize];
  };

  GS_FN RealTransform(Shared& shared, const Root* roots)
      : buffer_(shared.buffers[team::place_in_group()]), roots_(roots) {
    team::local([&](int lane) GS_INLINE {
      load_twiddles<1>(lane);
      repeat<kModes / 2>([&](int pair) GS_INLINE {
        const int mode = mode_number(lane, pair / kLastRadix * 2 * kLastRadix + pair % kLastRadix);
        tangents_[lane][pair] = mode == 0 ? 0 : roots[mode].tangent;
      });
    });
  }

  // forward() leaves a mode too large by the inverse of this factor.
  GS_FN double scale(int mode) const { return (1 + roots_[mode].sine) / kPoints; }

  // give(lane, modes) fills kModes modes; take(lane, points) receives kPerLane points as pairs.
  template <class Give, class Take>
  GS_FN void inverse(Give give, Take take) {
    start_inverse(give);
    team::each([&](int lane) GS_INLINE {
      Mode points[kModes];
      to_points(lane, points);
      take(lane, points);
    });
  }

  template <class Give, class Take>
  GS_FN void forward(Give give, Take take) {
    team::barrier();
    team::each([&](int lane) GS_INLINE {
      Mode points[kModes];
      give(lane, points);
      from_points(lane, points);
    });
    finish_forward(take);
  }

  // inverse(), change(lane, points) and forward(), without putting the points down in between.
  template <class Give, class Change, class Take>
  GS_FN void round_trip(Give give, Change change, Take take) {
    start_inverse(give);
    team::each([&](int lane) GS_INLINE {
      Mode points[kModes];
      to_points(lane, points);
      change(lane, points);
      from_points(lane, points);
    });
    finish_forward(take);
  }

 private:
  template <int Pass>
  GS_FN void load_twiddles(int lane) {
    constexpr unsigned kRadix = radix(Pass);
    constexpr unsigned kLows = lows(Pass);
    repeat<kModes / kRadix>([&](int n) GS_INLINE {
      const unsigned number = lane + kLanes * (Pass == kLast ? n / 2 : n);
      const unsigned low = Pass == kLast && n % 2 == 1 ? partner_low(number) : number % kLows;
      repeat<kRadix>([&](int j) GS_INLINE {
        const Root& root = roots_[j * low * (kPoints / kLows / kRadix)];
        twiddles_[lane][Pass - 1][n * kRadix + j] = {Scalar(root.cosine), Scalar(root.sine)};
      });
    });
    if constexpr (Pass < kLast) load_twiddles<Pass + 1>(lane);
  }

  template <int Pass, int Exchange>
  GS_FN void read(int low, int rest, Mode* values) const {
    repeat<radix(Pass)>([&](int j) GS_INLINE { values[j] = buffer_[address<Pass, Exchange>(low, rest, j)]; });
  }

  template <int Pass, int Exchange>
  GS_FN void write(int low, int rest, const Mode* values) {
    repeat<radix(Pass)>([&](int j) GS_INLINE { buffer_[address<Pass, Exchange>(low, rest, j)] = values[j]; });
  }

  // The passes between the first and the last, from `Pass` on: upwards in a forward transform, whose Sign is
  // -1.
  template <int Pass, int Sign>
  GS_FN void middle_passes() {
    if constexpr (Pass > 0 && Pass < kLast) {
      constexpr int kRadix = radix(Pass);
      constexpr unsigned kLows = lows(Pass);
      team::each([&](int lane) GS_INLINE {
        Mode in[kModes];
        repeat<kModes / kRadix>([&](int n) GS_INLINE {
          const unsigned number = lane + kLanes * n;
          read<Pass, (Sign < 0 ? Pass - 1 : Pass)>(number % kLows, number / kLows, in + n * kRadix);
        });
        repeat<kModes / kRadix>([&](int n) GS_INLINE {
          const unsigned number = lane + kLanes * n;
          Mode out[kRadix];
          butterfly<kRadix, Sign>(in + n * kRadix, out, &twiddles_[lane][Pass - 1][n * kRadix]);
          write<Pass, (Sign < 0 ? Pass : Pass - 1)>(number % kLows, number / kLows, out);
        });
      });
      middle_passes<Pass - Sign, Sign>();
    }
  }

  GS_FN void to_points(int lane, Mode* points) const {
    constexpr int kRadix = radix(0);
    repeat<kModes / kRadix>([&](int n) GS_INLINE {
      Mode in[kRadix];
      read<0, 0>(0, lane + kLanes * n, in);
      butterfly<kRadix, 1>(in, points + n * kRadix);
    });
  }

  GS_FN void from_points(int lane, const Mode* points) {
    constexpr int kRadix = radix(0);
    repeat<kModes / kRadix>([&](int n) GS_INLINE {
      Mode out[kRadix];
      butterfly<kRadix, -1>(points + n * kRadix, out);
      write<0, 0>(0, lane + kLanes * n, out);
    });
  }

  GS_FN static Mode choose(bool first, Mode a, Mode b) { return {first ? a.re : b.re, first ? a.im : b.im}; }

  template <class Give>
  GS_FN void start_inverse(Give give) {
    team::each([&](int lane) GS_INLINE {
      Mode modes[kModes];
      give(lane, modes);
      repeat<kModes / (2 * kLastRadix)>([&](int n)
                                            GS_INLINE { from_modes(lane, n, modes + 2 * n * kLastRadix); });
    });
    middle_passes<kLast - 1, 1>();
  }

  // No barrier ends this: a lane that starts an inverse next overwrites only what it has just read itself.
  template <class Take>
  GS_FN void finish_forward(Take take) {
    middle_passes<1, -1>();
    team::local([&](int lane) GS_INLINE {
      Mode modes[kModes];
      repeat<kModes / (2 * kLastRadix)>([&](int n)
                                            GS_INLINE { to_modes(lane, n, modes + 2 * n * kLastRadix); });
      take(lane, modes);
    });
  }

  GS_FN void from_modes(int lane, int n, const Mode* modes) {
    constexpr int kRadix = kLastRadix;
    const int low = lane + kLanes * n;
    const bool own_partner = n == 0 && lane == 0;
    Mode first[kRadix];
    Mode second[kRadix];
    repeat<kRadix>([&](int j) GS_INLINE {
      const Scalar tangent = tangents_[lane][n * kRadix + j];
      first[j] = conjugate(modes[kRadix + j]) + tangent * times_i(modes[j]);
      second[j] = conjugate(modes[j]) - tangent * times_i(modes[kRadix + j]);
    });
    Mode a[kRadix];
    Mode b[kRadix];
    repeat<kRadix>([&](int j) GS_INLINE {
      const bool upper = j >= kRadix / 2;
      const Mode own = j == 0            ? Mode{second[0].re - second[0].im, second[0].re + second[0].im}
                       : j == kRadix / 2 ? first[0]
                                         : second[kRadix - j];
      a[j] = choose(own_partner && (upper || j == 0), own, first[j]);
      b[j] = choose(own_partner && upper, first[j], second[kRadix - 1 - j]);
    });
    const Twiddle* twiddles = &twiddles_[lane][kLast - 1][2 * n * kRadix];
    Mode out[kRadix];
    butterfly<kRadix, 1>(a, out, twiddles);
    write<kLast, kLast - 1>(low, 0, out);
    butterfly<kRadix, 1>(b, out, twiddles + kRadix);
    write<kLast, kLast - 1>(partner_low(low), 0, out);
  }

  GS_FN void to_modes(int lane, int n, Mode* modes) const {
    constexpr int kRadix = kLastRadix;
    const int low = lane + kLanes * n;
    const bool own_partner = n == 0 && lane == 0;
    const Twiddle* twiddles = &twiddles_[lane][kLast - 1][2 * n * kRadix];
    Mode in[kRadix];
    Mode a[kRadix];
    Mode b[kRadix];
    read<kLast, kLast - 1>(low, 0, in);
    butterfly<kRadix, -1>(in, a, twiddles);
    read<kLast, kLast - 1>(partner_low(low), 0, in);
    butterfly<kRadix, -1>(in, b, twiddles + kRadix);
    repeat<kRadix>([&](int j) GS_INLINE {
      const bool upper = j >= kRadix / 2;
      const Mode first = choose(own_partner && (upper || j == 0), j == 0 ? a[kRadix / 2] : b[j], a[j]);
      const Mode own = j == 0 ? Mode{a[0].re + a[0].im, a[0].im - a[0].re} : a[kRadix - j];
      const Mode second = choose(own_partner && !upper, own, b[kRadix - 1 - j]);
      const Scalar tangent = tangents_[lane][n * kRadix + j];
      modes[j] = conjugate(second) - tangent * times_i(first);
      modes[kRadix + j] = conjugate(first) + tangent * times_i(second);
    });
  }

  Mode* buffer_;
  const Root* roots_;
  PerLane<Twiddle[kLast][kModes]> twiddles_;  // of passes 1 to kLast
  PerLane<Scalar[kModes / 2]> tangents_;
};

}  // namespace gs::fft
