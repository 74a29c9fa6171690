// The Fourier transform of an odd number of real points, as a complex one of the same length. Only the lower
// half of the modes is kept. It offers what fft/real_transform.hpp does.
#pragma once

#include "fft/two_way_transform.hpp"
#include "fft/whole_passes.hpp"

namespace gs::fft {

class DirectEnds : public WholePasses {
  static constexpr int kValues = kFirstTurns * kFirstRadix;
  static constexpr int kDigits = (kLastRadix + 1) / 2;  // of the last pass, that reach the lower half

 public:
  using WholePasses::WholePasses;

  GS_FN static bool is_point(int lane, int slot) {
    return is_busy<kFirstButterflies>(lane, slot / kFirstRadix);
  }
  GS_FN static int point_index(int lane, int slot) {
    return first_position(lane, slot / kFirstRadix, slot % kFirstRadix);
  }

  GS_FN static bool is_mode(int lane, int slot) {
    return is_busy<kLastLows>(lane, slot / kDigits) && 2 * frequency(lane, slot) < kPoints;
  }
  GS_FN static int mode_number(int lane, int slot) { return is_mode(lane, slot) ? frequency(lane, slot) : 0; }

 protected:
  GS_FN void to_pairs(int lane, Mode* pairs) const {
    Mode values[kValues] = {};
    to_points(lane, values);
    repeat<kValues>([&](int slot) GS_INLINE { point_in(pairs, slot) = values[slot].re; });
  }

  GS_FN void from_pairs(int lane, Mode* pairs) {
    Mode values[kValues];
    repeat<kValues>([&](int slot) GS_INLINE { values[slot] = {point_in(pairs, slot), Real{}}; });
    from_points(lane, values);
  }

  GS_FN void from_modes(int lane, const Mode* modes) {
    each_turn(lane, [&](int turn) GS_INLINE {
      Mode spectrum[kLastRadix] = {};
      repeat<kDigits>([&](int j) GS_INLINE { spectrum[j] = modes[turn * kDigits + j]; });
      from_spectrum(lane, turn, spectrum);
    });
  }

  GS_FN void to_modes(int lane, Mode* modes) const {
    each_turn(lane, [&](int turn) GS_INLINE {
      Mode spectrum[kLastRadix];
      to_spectrum(lane, turn, spectrum);
      repeat<kDigits>([&](int j) GS_INLINE { modes[turn * kDigits + j] = spectrum[j]; });
    });
    modes[0].im = lane == 0 ? Real{} : modes[0].im;
  }

 private:
  GS_FN static int frequency(int lane, int slot) {
    return lane + kLanes * (slot / kDigits) + kLastLows * (slot % kDigits);
  }
};

using DirectTransform = TwoWayTransform<DirectEnds>;

}  // namespace gs::fft
