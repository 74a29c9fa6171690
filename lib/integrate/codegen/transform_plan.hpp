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

struct TransformPlan {
  bool chirp = false;
  int length = 0;
  std::vector<int> radices;
  int lanes = 1;
  int modes = 0;  // slots in a lane

  // The real numbers of the twiddles that a lane holds.
  int twiddle_numbers() const;
};

// `wanted_modes` is how many complex values a lane has registers for.
TransformPlan plan_transform(int points, int scalar_bytes, int wanted_modes, const Target& target);

std::vector<gs::Root> transform_table(int points, const TransformPlan& plan);

}  // namespace gpusolve
