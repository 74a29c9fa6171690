// The Fourier transform of an even number of real points, taken two by two as kLength complex values.
//
// With Z the complex transform, mode k is kept as
//     conj(Z[kLength - k]) - i tan(pi/4 - pi k/kPoints) Z[k],
// which is the Fourier coefficient times a fixed complex factor. Multiplying modes by a symbol does not care
// about that factor, and leaving it in makes the step from Z to the modes one multiply-add a number.
//
// In the last pass a lane takes the butterflies `low` and kLastLows - low, so it holds modes k and kLength -
// k together, in slots s and s + kLastRadix. Lows 0 and kLastLows/2 are their own partners, and go together.
#pragma once

#include "fft/passes.hpp"
#include "fft/two_way_transform.hpp"

namespace gs::fft {

class RealEnds : public Passes<kPoints> {
  static constexpr int kRadix = kLastRadix;
  static constexpr int kUpper = (kRadix + 1) / 2;
  static constexpr int kPairs = (kLastLows + 1) / 2;
  static constexpr int kTurns = turns_for(kPairs);

 public:
  // Slot 0 of lane 0 holds two real modes: the mean, and in its imaginary part the Nyquist mode.
  static constexpr bool kPacksNyquist = true;

  GS_FN static bool is_point(int lane, int slot) {
    return is_busy<kFirstButterflies>(lane, slot / 2 / kFirstRadix);
  }

  GS_FN static int point_index(int lane, int slot) {
    return 2 * first_position(lane, slot / 2 / kFirstRadix, slot / 2 % kFirstRadix) + slot % 2;
  }

  GS_FN static bool is_mode(int lane, int slot) {
    const int turn = slot / (2 * kRadix);
    const bool needs_partner = slot % kRadix >= kUpper || (slot == kRadix && kRadix % 2 == 1);
    return is_busy<kPairs>(lane, turn) && (has_partner(lane, turn) || !needs_partner);
  }

  GS_FN static int mode_number(int lane, int slot) {
    const int low = lane + kLanes * (slot / (2 * kRadix));
    const int j = slot % kRadix;
    const int first = (low == 0 && j >= kUpper ? kLastLows / 2 : low) + kLastLows * j;
    if (!is_mode(lane, slot)) return 0;
    if (slot % (2 * kRadix) < kRadix) return first;
    return first == 0 ? kLength / 2 : kLength - first;
  }

  GS_FN RealEnds(Shared& shared, const Root* roots) : Passes(shared, roots) {
    team::local([&](int lane) GS_INLINE {
      repeat<kTurns>([&](int turn) GS_INLINE {
        const int low = is_busy<kPairs>(lane, turn) ? lane + kLanes * turn : 0;
        load_twiddles<kLast>(low, twiddles_[lane][turn][0]);
        load_twiddles<kLast>(partner_low(low), twiddles_[lane][turn][1]);
        repeat<kRadix>([&](int j) GS_INLINE {
          const int mode = mode_number(lane, turn * 2 * kRadix + j);
          tangents_[lane][turn][j] = mode == 0 ? 0 : roots[mode].tangent;
        });
      });
    });
  }

  // forward() leaves a mode too large by the inverse of this factor.
  GS_FN double scale(int mode) const { return (1 + roots_[mode].sine) / kPoints; }

 protected:
  GS_FN void to_pairs(int lane, Mode* pairs) const { to_points(lane, pairs); }
  GS_FN void from_pairs(int lane, const Mode* pairs) { from_points(lane, pairs); }

  GS_FN void from_modes(int lane, const Mode* modes) {
    repeat<kTurns>([&](int turn) GS_INLINE {
      if (is_busy<kPairs>(lane, turn)) tangle(lane, turn, modes + 2 * turn * kRadix);
    });
  }

  GS_FN void to_modes(int lane, Mode* modes) const {
    repeat<kTurns>([&](int turn) GS_INLINE {
      if (is_busy<kPairs>(lane, turn)) untangle(lane, turn, modes + 2 * turn * kRadix);
    });
  }

 private:
  GS_FN static int partner_low(int low) { return low == 0 ? kLastLows / 2 : kLastLows - low; }
  GS_FN static bool has_partner(int lane, int turn) { return kLastLows % 2 == 0 || turn > 0 || lane > 0; }

  GS_FN static Mode choose(bool first, Mode a, Mode b) { return {first ? a.re : b.re, first ? a.im : b.im}; }

  GS_FN void tangle(int lane, int turn, const Mode* modes) {
    const int low = lane + kLanes * turn;
    const bool own_partner = turn == 0 && lane == 0;
    Mode first[kRadix];
    Mode second[kRadix];
    repeat<kRadix>([&](int j) GS_INLINE {
      const Scalar tangent = tangents_[lane][turn][j];
      first[j] = conjugate(modes[kRadix + j]) + tangent * times_i(modes[j]);
      second[j] = conjugate(modes[j]) - tangent * times_i(modes[kRadix + j]);
    });
    Mode a[kRadix];
    Mode b[kRadix];
    repeat<kRadix>([&](int j) GS_INLINE {
      const bool upper = j >= kUpper;
      const Mode own = j == 0            ? Mode{second[0].re - second[0].im, second[0].re + second[0].im}
                       : 2 * j == kRadix ? first[0]
                                         : second[kRadix - j];
      a[j] = choose(own_partner && (upper || j == 0), own, first[j]);
      b[j] = choose(own_partner && 2 * j + 1 >= kRadix, first[upper ? j : 0], second[kRadix - 1 - j]);
    });
    Mode out[kRadix];
    butterfly<kRadix, 1>(a, out, twiddles_[lane][turn][0]);
    write<kLast, kLast - 1>(low, 0, out);
    butterfly<kRadix, 1>(b, out, twiddles_[lane][turn][1]);
    if (has_partner(lane, turn)) write<kLast, kLast - 1>(partner_low(low), 0, out);
  }

  GS_FN void untangle(int lane, int turn, Mode* modes) const {
    const int low = lane + kLanes * turn;
    const bool own_partner = turn == 0 && lane == 0;
    Mode in[kRadix];
    Mode a[kRadix];
    Mode b[kRadix];
    read<kLast, kLast - 1>(low, 0, in);
    butterfly<kRadix, -1>(in, a, twiddles_[lane][turn][0]);
    if (has_partner(lane, turn)) read<kLast, kLast - 1>(partner_low(low), 0, in);
    butterfly<kRadix, -1>(in, b, twiddles_[lane][turn][1]);
    repeat<kRadix>([&](int j) GS_INLINE {
      const bool upper = j >= kUpper;
      const Mode middle = kRadix % 2 == 0 ? a[kRadix / 2] : b[kRadix / 2];
      const Mode first = choose(own_partner && (upper || j == 0), j == 0 ? middle : b[j], a[j]);
      const Mode own = j == 0 ? Mode{a[0].re + a[0].im, a[0].im - a[0].re} : a[kRadix - j];
      const Mode second = choose(own_partner && !upper, own, b[kRadix - 1 - j]);
      const Scalar tangent = tangents_[lane][turn][j];
      modes[j] = conjugate(second) - tangent * times_i(first);
      modes[kRadix + j] = conjugate(first) + tangent * times_i(second);
    });
  }

  PerLane<Twiddle[kTurns][2][kRadix]> twiddles_;
  PerLane<Scalar[kTurns][kRadix]> tangents_;
};

using RealTransform = TwoWayTransform<RealEnds>;

}  // namespace gs::fft
