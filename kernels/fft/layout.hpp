// Where the values of a complex transform live. The generated head defines kLength, kPasses, radix(pass),
// kInPlace and row_stride(exchange).
//
// Pass 0 touches the points and the last pass the modes; between passes the lanes trade values through a
// buffer. A butterfly of a pass is named by `low`, the frequency that the passes before it fix, and `rest`,
// the digits of the position that later passes consume. A lane takes one butterfly a turn, and may sit out
// the last.
#pragma once

#include "core/team.hpp"

namespace gs::fft {

constexpr int kModes = kPerLane / 2;  // slots in each lane
constexpr int kLast = kPasses - 1;
constexpr int kFirstRadix = radix(0);
constexpr int kLastRadix = radix(kLast);

GS_FN bool is_real_mode(int mode) { return mode == 0 || 2 * mode == kPoints; }

constexpr int lows(int pass) { return pass == 0 ? 1 : lows(pass - 1) * radix(pass - 1); }
constexpr int kLastLows = lows(kLast);

constexpr int turns_for(int butterflies) { return (butterflies + kLanes - 1) / kLanes; }
constexpr int kFirstButterflies = kLength / kFirstRadix;
constexpr int kFirstTurns = turns_for(kFirstButterflies);

template <int Butterflies>
GS_FN bool is_busy(int lane, int turn) {
  return (turn + 1) * kLanes <= Butterflies || lane + kLanes * turn < Butterflies;
}

// The position within its block that `rest` stands for: its digits come in the opposite order.
template <int Pass>
GS_FN int position_of(unsigned rest) {
  if constexpr (Pass >= kLast - 1) {
    return rest;
  } else {
    constexpr int kRadix = radix(Pass + 1);
    constexpr int kBlock = kLength / lows(Pass + 2);
    return rest % kRadix * kBlock + position_of<Pass + 1>(rest / kRadix);
  }
}

// The position of a value of pass 0.
GS_FN int first_position(int lane, int turn, int digit) {
  return digit * kFirstButterflies + position_of<0>(lane + kLanes * turn);
}

// An exchange is a table with a row for each `rest` and a column for each `low` of the pass after it.
// Exchanges alternate between two buffers, with rows of a length that the host has chosen against bank
// conflicts. Where there is room for only one, a butterfly writes where it has read, and only pass 0 is
// spared conflicts.
constexpr unsigned padded(unsigned place) {
  return kFirstRadix % 2 == 0 ? place + place / kFirstRadix : place;
}

constexpr int largest_exchange(int first) {
  if (first >= kLast) return 0;
  const int size = row_stride(first) * (kLength / lows(first + 1));
  return size > largest_exchange(first + 2) ? size : largest_exchange(first + 2);
}

constexpr int kBufferUsed = kInPlace ? padded(kLength) : largest_exchange(0) + largest_exchange(1);
// Teams that share a warp start in different banks.
constexpr int kBufferSize = (kBufferUsed + 15) / 16 * 16 + kLanes % 16;

// The place of a butterfly's value number `digit` in the exchange that follows pass `Exchange`.
template <int Pass, int Exchange>
GS_FN int address(unsigned low, unsigned rest, int digit) {
  constexpr int kLows = lows(Pass);
  constexpr int kRadix = radix(Pass);
  if constexpr (kInPlace) {
    constexpr int kPaddedLows = padded(kLows);
    return padded(low + kLows * kRadix * rest) + kPaddedLows * digit;
  } else {
    constexpr int kStart = Exchange % 2 == 0 ? 0 : largest_exchange(0);
    constexpr int kRow = row_stride(Exchange);
    return kStart +
           (Pass == Exchange ? low + kRow * rest + kLows * digit : low + kRow * kRadix * rest + kRow * digit);
  }
}

}  // namespace gs::fft
