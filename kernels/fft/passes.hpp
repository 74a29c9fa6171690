// All but the last pass of a complex transform that one team holds. Each kind of transform has its own last
// pass.
#pragma once

#include "fft/butterfly.hpp"
#include "fft/layout.hpp"
#include "fft/roots.hpp"

namespace gs::fft {

constexpr int most_middle_values(int pass = 1) {
  if (pass >= kLast) return 1;
  const int own = turns_for(kLength / radix(pass)) * radix(pass);
  return own > most_middle_values(pass + 1) ? own : most_middle_values(pass + 1);
}

// The table starts with Roots roots of unity.
template <int Roots>
class Passes {
 public:
  using Shared = TeamArray<Mode, kBufferSize>;

 protected:
  GS_FN Passes(Shared& shared, const Root* roots) : roots_(roots), buffer_(shared.own()) {
    team::local([&](int lane) GS_INLINE { load_middle_twiddles<1>(lane); });
  }

  GS_FN Twiddle entry(int number) const {
    return {Scalar(roots_[number].cosine), Scalar(roots_[number].sine)};
  }

  template <int Pass>
  GS_FN void load_twiddles(unsigned low, Twiddle* twiddles) const {
    constexpr int kRadix = radix(Pass);
    constexpr int kStep = Roots / lows(Pass + 1);
    repeat<kRadix>([&](int j) GS_INLINE { twiddles[j] = entry(j * low * kStep); });
  }

  template <int Pass, int Exchange>
  GS_FN void read(int low, int rest, Mode* values) const {
    repeat<radix(Pass)>([&](int j) GS_INLINE { values[j] = buffer_[address<Pass, Exchange>(low, rest, j)]; });
  }

  template <int Pass, int Exchange>
  GS_FN void write(int low, int rest, const Mode* values) {
    repeat<radix(Pass)>([&](int j) GS_INLINE { buffer_[address<Pass, Exchange>(low, rest, j)] = values[j]; });
  }

  // From `Pass` on: upwards in a forward transform, whose Sign is -1.
  template <int Pass, int Sign>
  GS_FN void middle_passes() {
    if constexpr (Pass > 0 && Pass < kLast) {
      constexpr int kRadix = radix(Pass);
      constexpr int kButterflies = kLength / kRadix;
      constexpr int kTurns = turns_for(kButterflies);
      constexpr unsigned kLows = lows(Pass);
      team::each([&](int lane) GS_INLINE {
        Mode in[kTurns * kRadix];
        repeat<kTurns>([&](int turn) GS_INLINE {
          const unsigned number = lane + kLanes * turn;
          if (is_busy<kButterflies>(lane, turn))
            read<Pass, (Sign < 0 ? Pass - 1 : Pass)>(number % kLows, number / kLows, in + turn * kRadix);
        });
        repeat<kTurns>([&](int turn) GS_INLINE {
          if (!is_busy<kButterflies>(lane, turn)) return;
          const unsigned number = lane + kLanes * turn;
          Mode out[kRadix];
          butterfly<kRadix, Sign>(in + turn * kRadix, out, &twiddles_[lane][Pass - 1][turn * kRadix]);
          write<Pass, (Sign < 0 ? Pass : Pass - 1)>(number % kLows, number / kLows, out);
        });
      });
      middle_passes<Pass - Sign, Sign>();
    }
  }

  // Leaves the values of a turn that the lane sits out as they are.
  GS_FN void to_points(int lane, Mode* points) const {
    repeat<kFirstTurns>([&](int turn) GS_INLINE {
      if (!is_busy<kFirstButterflies>(lane, turn)) return;
      Mode in[kFirstRadix];
      read<0, 0>(0, lane + kLanes * turn, in);
      butterfly<kFirstRadix, 1>(in, points + turn * kFirstRadix);
    });
  }

  GS_FN void from_points(int lane, const Mode* points) {
    repeat<kFirstTurns>([&](int turn) GS_INLINE {
      if (!is_busy<kFirstButterflies>(lane, turn)) return;
      Mode out[kFirstRadix];
      butterfly<kFirstRadix, -1>(points + turn * kFirstRadix, out);
      write<0, 0>(0, lane + kLanes * turn, out);
    });
  }

  const Root* roots_;

 private:
  template <int Pass>
  GS_FN void load_middle_twiddles(int lane) {
    if constexpr (Pass < kLast) {
      constexpr int kRadix = radix(Pass);
      constexpr unsigned kLows = lows(Pass);
      repeat<turns_for(kLength / kRadix)>([&](int turn) GS_INLINE {
        load_twiddles<Pass>((lane + kLanes * turn) % kLows, &twiddles_[lane][Pass - 1][turn * kRadix]);
      });
      load_middle_twiddles<Pass + 1>(lane);
    }
  }

  Mode* buffer_;
  PerLane<Twiddle[(kLast > 1 ? kLast - 1 : 1)][most_middle_values()]> twiddles_;
};

}  // namespace gs::fft
