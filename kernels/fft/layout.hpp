// Where the values of a real transform live. The generated head defines kPoints, kPerLane, kPasses,
// radix(pass) and kSecondBuffer.
//
// The points are taken two by two as kHalf complex values. Pass 0 touches the points and the last pass the
// modes; between passes the lanes trade values through shared memory. A butterfly of a pass is named by
// `low`, the frequency that the passes before it fix, and `rest`, the digits of the position that later
// passes consume.
#pragma once

#include "core/team.hpp"

namespace gs::fft {

constexpr int kHalf = kPoints / 2;
constexpr int kModes = kPerLane / 2;  // in each lane
constexpr int kLast = kPasses - 1;
constexpr int kLastRadix = radix(kLast);

constexpr int lows(int pass) { return pass == 0 ? 1 : lows(pass - 1) * radix(pass - 1); }
constexpr int kLastLows = lows(kLast);

// The position within its block that `rest` stands for: its digits come in the opposite order.
template <int Pass>
GS_FN int position_of(unsigned rest) {
  if constexpr (Pass >= kLast - 1) {
    return rest;
  } else {
    constexpr int kRadix = radix(Pass + 1);
    constexpr int kBlock = kHalf / lows(Pass + 2);
    return rest % kRadix * kBlock + position_of<Pass + 1>(rest / kRadix);
  }
}

GS_FN int point_index(int lane, int slot) {
  constexpr int kRadix = radix(0);
  const int value = slot / 2;
  return 2 * (value % kRadix * (kHalf / kRadix) + position_of<0>(lane + kLanes * (value / kRadix))) +
         slot % 2;
}

// In the last pass a lane takes the butterflies `low` and kLastLows - low, so it holds modes k and kHalf - k
// together and untangles the real transform alone. Lows 0 and kLastLows/2 are their own partners.
GS_FN int partner_low(int low) { return low == 0 ? kLastLows / 2 : kLastLows - low; }

// Slots s and s + kLastRadix hold such a pair. Slot 0 of lane 0 holds two real modes: the mean, and in its
// imaginary part the Nyquist mode.
GS_FN int mode_number(int lane, int slot) {
  const int low = lane + kLanes * (slot / (2 * kLastRadix));
  const int j = slot % kLastRadix;
  const int first = (low == 0 && j >= kLastRadix / 2 ? kLastLows / 2 : low) + kLastLows * j;
  if (slot % (2 * kLastRadix) < kLastRadix) return first;
  return first == 0 ? kHalf / 2 : kHalf - first;
}

// Pass 0 needs padding against bank conflicts, and the descending partners of the last pass need none. A
// second buffer lets both have their way when there is a pass between them.
constexpr int padded(int place) { return place + place / radix(0); }
constexpr int kBufferUsed = padded(kHalf) + (kSecondBuffer ? kHalf : 0);
// Teams that share a warp start in different banks.
constexpr int kBufferSize = (kBufferUsed + 15) / 16 * 16 + kLanes % 16;

// The place of a butterfly's value number `digit` in the exchange that follows pass `Exchange`.
template <int Pass, int Exchange>
GS_FN int address(unsigned low, unsigned rest, int digit) {
  constexpr int kStride = lows(Pass);
  constexpr int kFirstRadix = radix(0);
  constexpr int kBlock = lows(Pass + 1);
  constexpr int kPaddedHalf = padded(kHalf);
  const unsigned first = low + kBlock * rest;
  if constexpr (kSecondBuffer && Exchange > 0) {
    return kPaddedHalf + first + kStride * digit;
  } else {
    return first + first / kFirstRadix + (kStride + kStride / kFirstRadix) * digit;
  }
}

}  // namespace gs::fft
