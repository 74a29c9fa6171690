// gpusolve merge SHARD.. -o FILE
#pragma once

#include "job_options.hpp"

namespace gpusolve {

struct MergeOptions : OutputOptions {
  std::vector<std::string> shards;
};

// Returns the exit code.
int merge_shards(const MergeOptions& options);

}  // namespace gpusolve
