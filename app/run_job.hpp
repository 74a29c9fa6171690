// gpusolve JOB.json
#pragma once

#include "job_options.hpp"
#include "support/stopwatch.hpp"

namespace gpusolve {

struct RunOptions : JobOptions {
  std::optional<std::string> report, shard, runs;
  std::optional<double> checkpoint_seconds;
};

// Returns the exit code.
int run_job(const RunOptions& options, const Stopwatch& command);

}  // namespace gpusolve
