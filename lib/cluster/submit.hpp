// Freezes a job in a folder, and has Slurm run its shards and merge them.
#pragma once

#include "cluster/slurm.hpp"
#include "io/result_info.hpp"
#include "support/console.hpp"

namespace gpusolve {

struct Submission {
  slurm::Request request;
  Identity identity;  // of the whole result
  long long runs;
  double result_bytes;
  std::map<std::string, std::filesystem::path> inputs = {};  // by the names of their copies
};

// Shards of this job that are finished already are not submitted again. Returns what to tell the user.
std::string submit(const Submission& submission, Console& console);
// The commands that submit() would give, and their scripts. Writes nothing.
std::string rehearse(const Submission& submission);

}  // namespace gpusolve
