// How a Fourier transform is cut into passes and spread over lanes; see fft/layout.hpp.
#pragma once

#include <vector>

#include "device/device.hpp"
#include "fft/roots.hpp"

namespace gpusolve {

constexpr int kWarp = 32;
// A GPU block of more threads than this has fewer registers for each.
constexpr int kFullSizeThreads = 256;
constexpr int kMostThreads = 512;

// A team of more lanes than that is spread over small blocks, so that one team's work fills another's waits.
constexpr int kSpreadThreads = 64;

struct TransformPlan {
  enum Kind { kReal, kDirect, kChirp };

  Kind kind = kReal;
  int length = 0;
  std::vector<int> radices;
  int lanes = 1;
  int modes = 0;  // slots in a lane

  // The real numbers of the twiddles that a lane holds.
  int twiddle_numbers() const;
};

// `wanted_modes` is how many modes a lane has registers for.
TransformPlan plan_transform(int points, int scalar_bytes, int wanted_modes, const Target& target);

// For each exchange, the length of its rows that gives a GPU's shared memory the fewest bank conflicts.
std::vector<int> row_strides(const TransformPlan& plan, int scalar_bytes);

std::vector<gs::Root> transform_table(int points, const TransformPlan& plan);

}  // namespace gpusolve
