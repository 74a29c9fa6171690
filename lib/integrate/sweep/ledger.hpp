// Stores how far a sweep has come, and finds that again. A run counts as finished once runs.cause says so,
// which is written only after all its values.
#pragma once

#include "integrate/sweep/checkpoint.hpp"
#include "io/result_file.hpp"

namespace gpusolve {

// Of an unfinished result.
Progress recover_progress(const ResultFile& file, const Checkpoint& checkpoint, long long runs,
                          Console& console);

class Ledger {
 public:
  // `info` gives the result's info as of now.
  Ledger(const ResultFile& file, const Checkpoint& checkpoint, std::function<ResultInfo()> info)
      : file_(file), checkpoint_(checkpoint), info_(std::move(info)) {}

  // Outlasts a crash of the machine, but may take long, and gives up when `hurried`.
  void store_durably(RunQueue& queue, const std::function<bool()>& hurried);
  // Outlasts the process.
  void store_quickly(RunQueue& queue);

 private:
  void write_news();

  const ResultFile& file_;
  const Checkpoint& checkpoint_;
  std::function<ResultInfo()> info_;
  News news_;
};

}  // namespace gpusolve
