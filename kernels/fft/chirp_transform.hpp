// The Fourier transform of any number of real points, as a convolution of length kLength >= 3/2 kPoints. With
// the chirp w[n] = exp(-i pi n^2/kPoints),
//     mode[k] = w[k] sum of (point[n] w[n]) conj(w[k - n]).
// Bluestein, A linear filtering approach to the computation of discrete Fourier transform, IEEE Trans. Audio
// Electroacoust. 18 (1970). It offers what fft/real_transform.hpp does.
#pragma once

#include "fft/whole_passes.hpp"

namespace gs::fft {

class ChirpTransform : public WholePasses {
  // The higher digits of pass 0 are padding.
  static constexpr int kModeDigits = kModes / kFirstTurns;
  static constexpr int kPointDigits = 2 * kModeDigits;
  static constexpr int kChirp = kLength;
  static constexpr int kFilter = kChirp + kPoints;

 public:
  using WholePasses::WholePasses;

  GS_FN static int point_index(int lane, int slot) {
    return first_position(lane, slot / kPointDigits, slot % kPointDigits);
  }

  GS_FN static bool is_point(int lane, int slot) {
    return is_busy<kFirstButterflies>(lane, slot / kPointDigits) && point_index(lane, slot) < kPoints;
  }

  GS_FN static bool is_mode(int lane, int slot) {
    return is_busy<kFirstButterflies>(lane, slot / kModeDigits) &&
           2 * point_index(lane, point_slot(slot)) <= kPoints;
  }

  GS_FN static int mode_number(int lane, int slot) {
    return is_mode(lane, slot) ? point_index(lane, point_slot(slot)) : 0;
  }

  // The real part of the sum does not change if it is conjugated, and then it is a forward transform.
  template <class Give, class Take>
  GS_FN void inverse(const Give& give, const Take& take) {
    convolve<-1>(
        [&](int lane, Mode* values) GS_INLINE {
          Mode modes[kModes];
          give(lane, modes);
          repeat<kModes>([&](int slot) GS_INLINE {
            if (is_mode(lane, slot))
              values[value_of(point_slot(slot))] =
                  twiddled(conjugate(modes[slot]), entry(kChirp + mode_number(lane, slot)));
          });
        },
        [&](int lane, const Mode* values) GS_INLINE {
          Mode points[kModes] = {};
          repeat<kPerLane>([&](int slot) GS_INLINE {
            if (slot % kPointDigits >= kFirstRadix || !is_point(lane, slot)) return;
            point_in(points, slot) =
                twiddled(values[value_of(slot)], entry(kChirp + point_index(lane, slot))).re;
          });
          take(lane, points);
        });
  }

  template <class Give, class Take>
  GS_FN void forward(const Give& give, const Take& take) {
    convolve<1>(
        [&](int lane, Mode* values) GS_INLINE {
          Mode points[kModes];
          give(lane, points);
          repeat<kPerLane>([&](int slot) GS_INLINE {
            if (slot % kPointDigits >= kFirstRadix || !is_point(lane, slot)) return;
            const Real point = point_in(points, slot);
            const Twiddle w = entry(kChirp + point_index(lane, slot));
            values[value_of(slot)] = {w.re * point, w.im * point};
          });
        },
        [&](int lane, const Mode* values) GS_INLINE {
          Mode modes[kModes];
          repeat<kModes>([&](int slot) GS_INLINE {
            const int number = mode_number(lane, slot);
            const Mode mode = twiddled(values[value_of(point_slot(slot))], entry(kChirp + number));
            modes[slot] = {mode.re, is_real_mode(number) ? Real{} : mode.im};
          });
          take(lane, modes);
        });
  }

  template <class Give, class Change, class Take>
  GS_FN void round_trip(const Give& give, const Change& change, const Take& take) {
    PerLane<Mode[kModes]> kept;
    inverse(give, [&](int lane, Mode* points) GS_INLINE {
      change(lane, points);
      repeat<kModes>([&](int n) GS_INLINE { kept[lane][n] = points[n]; });
    });
    forward([&](int lane, Mode* points)
                GS_INLINE { repeat<kModes>([&](int n) GS_INLINE { points[n] = kept[lane][n]; }); },
            take);
  }

 private:
  // The slot of the point whose index is this slot's mode number, and a point's place among the values of
  // pass 0.
  GS_FN static int point_slot(int slot) { return slot / kModeDigits * kPointDigits + slot % kModeDigits; }
  GS_FN static int value_of(int slot) { return slot / kPointDigits * kFirstRadix + slot % kPointDigits; }

  // With Direction -1 the filter is mirrored. A lane ends by reading what it will next overwrite, so no
  // barrier follows.
  template <int Direction, class Give, class Take>
  GS_FN void convolve(const Give& give, const Take& take) {
    team::each([&](int lane) GS_INLINE {
      Mode values[kFirstTurns * kFirstRadix] = {};
      give(lane, values);
      from_points(lane, values);
    });
    middle_passes<1, -1>();
    team::each([&](int lane) GS_INLINE {
      each_turn(lane, [&](int turn) GS_INLINE { filter<Direction>(lane, turn); });
    });
    middle_passes<kLast - 1, 1>();
    team::local([&](int lane) GS_INLINE {
      Mode values[kFirstTurns * kFirstRadix] = {};
      to_points(lane, values);
      take(lane, values);
    });
  }

  template <int Direction>
  GS_FN void filter(int lane, int turn) {
    Mode spectrum[kLastRadix];
    to_spectrum(lane, turn, spectrum);
    repeat<kLastRadix>([&](int j) GS_INLINE {
      const int frequency = lane + kLanes * turn + kLastLows * j;
      spectrum[j] = twiddled(
          spectrum[j], entry(kFilter + (Direction > 0 || frequency == 0 ? frequency : kLength - frequency)));
    });
    from_spectrum(lane, turn, spectrum);
  }
};

}  // namespace gs::fft
