// How a run is spread over lanes and memories. This is the tuning table. It does not depend on the number of
// runs, so a run gives the same bits alone as in any sweep.
#pragma once

#include <algorithm>
#include <vector>

#include "device/device.hpp"

namespace gpusolve {

struct Plan {
  static constexpr int kWarp = 32;

  bool on_gpu = false;
  int width = 1;  // runs in a pack
  int lanes = 1;
  int per_lane = 1;        // points
  bool backwards = false;  // see core/team_cpu.hpp

  // Of a spectral plan; see fft/layout.hpp and integrate/etdrk4.hpp.
  std::vector<int> radices;
  bool second_buffer = false;
  int shared_weights = 0, shared_carries = 0;

  int threads_per_group() const { return on_gpu ? std::max(kWarp, lanes) : 1; }
  int runs_per_group() const { return on_gpu ? threads_per_group() / lanes : width; }
  int slots() const { return lanes * per_lane; }
};

// How many numbers a scheme holds for each point.
enum class Load {
  kLight,
  kMedium,  // several transforms in a stage
  kHeavy,   // complex weights, or a band that is wide or is factored at every step
};

struct Workload {
  int points;
  int scalar_bytes;
  bool spectral;
  Load load;
};

Plan choose_plan(const Workload& workload, const Target& target);

}  // namespace gpusolve
