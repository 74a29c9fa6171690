// What the workers of a sweep share.
#pragma once

#include <atomic>

#include "integrate/sweep/device_data.hpp"
#include "integrate/sweep/halt.hpp"
#include "integrate/sweep/run_queue.hpp"
#include "integrate/sweep/tiling.hpp"
#include "io/result_file.hpp"
#include "job/selection.hpp"
#include "support/busy_clock.hpp"

namespace gpusolve {

// How the work is cut. None of it changes a bit of the result.
struct Pace {
  // A kill costs about this much work at most.
  double checkpoint_seconds = 40;
  // Of one launch of the time loop, so that a sweep can be watched and stopped.
  double slice_seconds = 0.1;
  // Further devices start only then, since a short job would end before they were ready.
  double helpers_after_seconds = 0.3;
  std::size_t most_memory_bytes = -1;
  // Runs are regrouped when the time lost to idle lanes is this many times what regrouping takes.
  double regroup_threshold = 1;
};

struct Campaign {
  const Problem& problem;
  const Program& program;
  const Plan& plan;
  const Selection& selection;
  const Pace& pace;
  const ResultFile& file;
  RunQueue& queue;
  Halt halt = {};
  Clocks clocks = {};
  std::atomic<double> runs_covered = 0;  // counting parts of runs
};

// A device that is ready for a campaign.
struct Station {
  Device& device;
  Capacity capacity;
  PerKernel<std::unique_ptr<Kernel>> kernels = {};
  Tiling tiling = {};
  DeviceData data = {};
};

}  // namespace gpusolve
