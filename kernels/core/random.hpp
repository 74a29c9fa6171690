// Philox4x32-10: random bits that are a pure function of a key and a counter.
// Salmon, Moraes, Dror and Shaw, Parallel random numbers: as easy as 1, 2, 3, SC11 (2011).
#pragma once

#include "core/functions.hpp"

namespace gs {

struct Words {
  unsigned word[4];
};

GS_FN Words philox(unsigned long long key, Words counter) {
  repeat<10>([&](int round) GS_INLINE {
    const auto& [a, b, c, d] = counter.word;
    const unsigned long long first = 0xD2511F53ULL * a;
    const unsigned long long second = 0xCD9E8D57ULL * c;
    const unsigned low_key = static_cast<unsigned>(key) + round * 0x9E3779B9U;
    const unsigned high_key = static_cast<unsigned>(key >> 32) + round * 0xBB67AE85U;
    counter = {{static_cast<unsigned>(second >> 32) ^ b ^ low_key, static_cast<unsigned>(second),
                static_cast<unsigned>(first >> 32) ^ d ^ high_key, static_cast<unsigned>(first)}};
  });
  return counter;
}

// Strictly between 0 and 1. There are two such numbers in the bits.
GS_FN double uniform_from(Words bits, int which = 0) {
  const unsigned long long mantissa =
      (static_cast<unsigned long long>(bits.word[2 * which]) << 32 | bits.word[2 * which + 1]) >> 12;
  return (static_cast<double>(mantissa) + 0.5) * 0x1p-52;
}

// The arguments are whole numbers, but for an index halfway between two points.
template <bool Normal, class T>
GS_FN T draw(T key, T run, T index, T step) {
  T first{};
  T second{};
  for (int i = 0; i < width_of<T>(); ++i) {
    const auto steps = static_cast<unsigned long long>(element(step, i));
    const Words bits = philox(static_cast<unsigned long long>(element(key, i)),
                              {{static_cast<unsigned>(element(run, i)),
                                static_cast<unsigned>(static_cast<int>(2 * element(index, i))),
                                static_cast<unsigned>(steps), static_cast<unsigned>(steps >> 32)}});
    set_element(first, i, uniform_from(bits, 0));
    set_element(second, i, uniform_from(bits, 1));
  }
  // Box and Muller
  return Normal ? fn::sqrt(-2 * fn::log(first)) * fn::cos(6.283185307179586 * second) : first;
}

}  // namespace gs
