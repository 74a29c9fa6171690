// Cuts a sweep to fit a device. A batch is the runs that are there together. A page is the outputs of a batch
// whose frames and measures are there together, and a window those whose raw states are.
#pragma once

#include "device/device.hpp"
#include "integrate/codegen/program.hpp"

namespace gpusolve {

struct OutputRange {
  int first = 0, count = 0;

  int end() const { return first + count; }
};

struct PageRange {
  OutputRange outputs, frames, samples;
  bool final = false;  // the last page of a job with stop_when: one frame and sample, where each run ended
};

struct Tiling {
  int workers;           // on the device, each with a batch
  long long batch_runs;  // whole groups
  int window_outputs;
  std::vector<PageRange> pages;
  std::size_t page_bytes;  // of the largest page but the final one

  // For one run.
  std::size_t field_bytes, state_bytes, frame_bytes, sample_bytes;
};

// `runs` is the device's part of the sweep.
Tiling tile(const Problem& problem, const Program& program, const Plan& plan, long long runs,
            const Capacity& capacity, long long groups_at_once);

}  // namespace gpusolve
