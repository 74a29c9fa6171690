// The struct `info` that every result has.
#pragma once

#include <optional>

#include "io/result_file.hpp"
#include "support/errors.hpp"
#include "support/timing.hpp"

namespace gpusolve {

extern const char* const kVersion;

// What a result is the result of.
struct Identity {
  std::string job;
  std::string part = {};    // which runs, if not all
  std::string inputs = {};  // the fingerprint of the arrays from files, if there are any

  std::string text() const { return job + part + inputs; }
  bool operator==(const Identity&) const = default;
};

struct ResultInfo {
  Identity identity;
  Timing timing = {};
  bool finished = false;
  int exit_code = kExitSignal;
  std::string version = kVersion;
};

ResultInfo new_info(const Identity& identity, const std::string& device, long long runs);

struct Outcome {
  ResultInfo info;
  std::string summary = {};
  bool all_sound = true;
};

// The texts must be final.
std::vector<Variable> info_variables(const ResultInfo& info);
// A file is marked as finished last, once all earlier writes are known to have succeeded.
void write_info(const ResultFile& file, const ResultInfo& info);

// info.shape fits the runs of its file. A part of a sweep has the sweep's lengths in this variable too.
constexpr const char* kSweepShape = "info/sweep_shape";
std::vector<Variable> shape_variables(const std::vector<double>& shape, bool is_part);
void write_shape(const ResultFile& file, const std::vector<double>& shape,
                 std::optional<long long> runs_of_part);

// Nothing, if the file is not a result.
std::optional<ResultInfo> read_info(const std::filesystem::path& path);

}  // namespace gpusolve
