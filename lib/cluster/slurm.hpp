// The batch scripts and sbatch commands of a campaign. Users' text reaches the scripts only as arguments.
#pragma once

#include <filesystem>

#include "support/process.hpp"

namespace gpusolve::slurm {

struct Script {
  const char* name;
  const char* text;
};

extern const Script kShardScript, kMergeScript;
// The frozen job, in the campaign's folder. Shards are named after it.
constexpr const char* kJobName = "job.json";

struct Request {
  std::filesystem::path program, folder, result;  // absolute
  long long shards;
  bool on_cpu;
  int threads;  // 0 for the default
  bool force;
  Command options;  // the user's, for sbatch
};

Command array_command(const Request& request, const std::vector<long long>& shards);
// `after` is the array's number, or empty.
Command merge_command(const Request& request, const std::string& after, bool with_gpu);

// Returns the job's number.
std::string submit(const Command& command);

}  // namespace gpusolve::slurm
