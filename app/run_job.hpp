// gpusolve JOB.json
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/stopwatch.hpp"

namespace gpusolve {

struct RunOptions {
  std::string job;
  std::optional<std::string> output, report;
  std::string device = "auto";
  std::vector<std::string> settings;
  int threads = 0;
  bool force = false, quiet = false;
};

// Returns the exit code.
int run_job(const RunOptions& options, const Stopwatch& command);

}  // namespace gpusolve
