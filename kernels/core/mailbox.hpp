// Where the blocks of a crew meet; see core/crew.hpp.
#pragma once

namespace gs::crew {

constexpr int kMostSums = 7;

struct alignas(16) Letter {
  unsigned long long low, high;
};

constexpr long long letters_for(int blocks) { return blocks > 1 ? 2LL * kMostSums * blocks : 0; }

struct Mailbox {
  Letter* letters;
  int block, blocks;
  unsigned meetings;

  constexpr Letter* row(int sum) const { return letters + (meetings % 2 * kMostSums + sum) * blocks; }

  constexpr Letter seal(unsigned long long bits) const {
    const unsigned long long stamp = static_cast<unsigned long long>(meetings) << 32;
    return {stamp | (bits & 0xffffffffU), stamp | bits >> 32};
  }
  constexpr bool is_current(Letter letter) const {
    return letter.low >> 32 == meetings && letter.high >> 32 == meetings;
  }
  static constexpr unsigned long long open(Letter letter) {
    return letter.high << 32 | (letter.low & 0xffffffffU);
  }
};

}  // namespace gs::crew
