// Philox4x32-10: random bits that are a pure function of a key and a counter.
// Salmon, Moraes, Dror and Shaw, Parallel random numbers: as easy as 1, 2, 3, SC11 (2011).
#pragma once

#include "core/compiler.hpp"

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

// Strictly between 0 and 1.
GS_FN double uniform_from(Words bits) {
  const unsigned long long mantissa =
      (static_cast<unsigned long long>(bits.word[0]) << 32 | bits.word[1]) >> 12;
  return (static_cast<double>(mantissa) + 0.5) * 0x1p-52;
}

}  // namespace gs
