// gpusolve submit JOB.json --shards N
#pragma once

#include "job_options.hpp"

namespace gpusolve {

struct SubmitOptions : JobOptions {
  long long shards = 1;
  bool dry_run = false;
  std::vector<std::string> sbatch_options;
};

// Returns the exit code.
int submit_job(const SubmitOptions& options);

}  // namespace gpusolve
