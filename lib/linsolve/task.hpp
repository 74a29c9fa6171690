// The "linsolve" task, from a job to a result file.
#pragma once

#include "io/destination.hpp"
#include "linsolve/solver.hpp"
#include "support/console.hpp"

namespace gpusolve {

class LinsolveTask {
 public:
  // Refuses a faulty job, without a device and without writing.
  explicit LinsolveTask(const Document& document);

  Identity identity() const { return identity_; }
  const std::vector<std::filesystem::path>& input_files() const { return input_files_; }
  const Systems& systems() const { return systems_; }

  // `command` has run since the program started.
  Outcome run(const Destination& destination, const std::shared_ptr<Device>& device, Console& console,
              const Stopwatch& command, const SolverPace& pace = {}) const;

 private:
  Identity identity_;
  std::vector<std::filesystem::path> input_files_;
  Systems systems_;
};

}  // namespace gpusolve
