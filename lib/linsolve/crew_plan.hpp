// How many blocks work on a system, and what they keep on the chip. This is the tuning table.
#pragma once

#include "device/device.hpp"
#include "linsolve/slicing.hpp"

namespace gpusolve {

Slicing slicing_for(const SparseRows& matrix, const Target& target);

struct CrewPlan {
  // `blocks` is for tests; 0 takes the best.
  CrewPlan(const Systems& systems, const Slicing& slicing, const Target& target, Krylov method,
           int blocks = 0);

  LaunchShape shape = {};
  std::vector<int> first_slices;  // of each block
  int chip_rows = 0, chip_steps = 0;
  std::string source;
};

// Of a system in device memory, with room for either method that it may come to use.
long long system_cells(const Systems& systems, const Slicing& slicing);

}  // namespace gpusolve
