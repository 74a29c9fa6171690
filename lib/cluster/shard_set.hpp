// The result files of all shards of one job.
#pragma once

#include <filesystem>

#include "io/result_info.hpp"
#include "job/selection.hpp"

namespace gpusolve {

struct ShardFile {
  std::filesystem::path path;
  ResultInfo info;
  Shard shard;
  std::map<std::string, std::size_t> offsets = {};

  void read(const std::string& variable, std::size_t offset, std::span<std::byte> bytes) const;
};

struct ShardSet {
  std::vector<ShardFile> shards;    // in order
  std::vector<Variable> variables;  // of the whole, without `info`
  std::vector<double> sweep_shape;
  long long runs;
};

// Refuses with every shard that is missing, repeated, unfinished or foreign.
ShardSet read_shard_set(const std::vector<std::filesystem::path>& paths);

}  // namespace gpusolve
