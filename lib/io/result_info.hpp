// The struct `info` that every result has.
#pragma once

#include <optional>

#include "io/result_file.hpp"
#include "support/timing.hpp"

namespace gpusolve {

struct ResultInfo {
  std::string job;
  int exit_code = 0;
  Timing timing;
};

extern const char* const kVersion;

// The lengths of the job's text and of the device's name must be final.
std::vector<Variable> info_variables(const ResultInfo& info);
void write_info(const ResultFile& file, const ResultInfo& info);

// Nothing, if the file is not a result.
std::optional<ResultInfo> read_info(const std::filesystem::path& path);

}  // namespace gpusolve
