// A complex transform whose last pass is like the others: one butterfly a turn, with the frequencies
// low + kLastLows j.
#pragma once

#include "fft/passes.hpp"

namespace gs::fft {

class WholePasses : public Passes<kLength> {
 public:
  static constexpr bool kPacksNyquist = false;

  GS_FN WholePasses(Shared& shared, const Root* roots) : Passes(shared, roots) {
    team::local([&](int lane) GS_INLINE {
      repeat<kTurns>([&](int turn) GS_INLINE {
        load_twiddles<kLast>((lane + kLanes * turn) % kLastLows, twiddles_[lane][turn]);
      });
    });
  }

  // A mode stands for its mirror image too.
  GS_FN static double scale(int mode) { return (is_real_mode(mode) ? 1.0 : 2.0) / kPoints; }

 protected:
  static constexpr int kTurns = turns_for(kLastLows);

  // The points come and go in pairs.
  GS_FN static Real& point_in(Mode* pairs, int slot) {
    return slot % 2 == 0 ? pairs[slot / 2].re : pairs[slot / 2].im;
  }

  template <class Visit>
  GS_FN static void each_turn(int lane, const Visit& visit) {
    repeat<kTurns>([&](int turn) GS_INLINE {
      if (is_busy<kLastLows>(lane, turn)) visit(turn);
    });
  }

  GS_FN void to_spectrum(int lane, int turn, Mode* spectrum) const {
    Mode values[kLastRadix];
    read<kLast, kLast - 1>(lane + kLanes * turn, 0, values);
    butterfly<kLastRadix, -1>(values, spectrum, twiddles_[lane][turn]);
  }

  GS_FN void from_spectrum(int lane, int turn, const Mode* spectrum) {
    Mode values[kLastRadix];
    butterfly<kLastRadix, 1>(spectrum, values, twiddles_[lane][turn]);
    write<kLast, kLast - 1>(lane + kLanes * turn, 0, values);
  }

 private:
  PerLane<Twiddle[kTurns][kLastRadix]> twiddles_;
};

}  // namespace gs::fft
