// The file RESULT.checkpoint, which holds the runs that are suspended midway. The result itself says which
// runs are finished, so without this file only the suspended ones start again.
#pragma once

#include <filesystem>

#include "integrate/codegen/program.hpp"
#include "integrate/sweep/run_queue.hpp"
#include "io/result_info.hpp"
#include "support/console.hpp"

namespace gpusolve {

class Checkpoint {
 public:
  Checkpoint(const std::filesystem::path& result, const Identity& identity, const Problem& problem,
             const Plan& plan);

  // Refuses runs that were stored for another plan. A damaged file is reported, and counts as empty.
  SuspendedRuns load(Console& console) const;
  // Writes a draft. load() prefers a whole draft, so this alone outlasts the process.
  void save(const SuspendedRuns& runs) const;
  // Makes the draft outlast the machine, in place of the one before.
  void make_durable() const;
  void remove() const;

 private:
  struct Head {
    std::uint64_t job, layout, value_bytes, runs;
  };

  std::optional<SuspendedRuns> read(const std::filesystem::path& path) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_, draft_path_;
  Head head_;
};

}  // namespace gpusolve
