// Cuts a sweep to fit a device. A batch is the runs that are there together. A page is the outputs of a batch
// whose frames and measures are there together, and a window those whose raw states are.
#pragma once

#include "device/device.hpp"
#include "integrate/codegen/program.hpp"

namespace gpusolve {

struct OutputRange {
  int first = 0, count = 0;
};

struct PageRange {
  OutputRange outputs, frames, samples;
  bool final = false;  // the last page of a job with stop_when: one frame and sample, where each run ended
};

struct Tiling {
  long long batch_runs;  // whole groups
  int window_outputs;
  std::vector<PageRange> pages;
  std::size_t page_bytes;  // of the largest page

  // For one run.
  std::size_t field_bytes, state_bytes, frame_bytes, sample_bytes;
};

Tiling tile(const Problem& problem, const Program& program, const Plan& plan, const Capacity& capacity);

}  // namespace gpusolve
