// The "integrate" task, from a job to a result file.
#pragma once

#include "device/choice.hpp"
#include "integrate/codegen/program.hpp"
#include "io/destination.hpp"
#include "io/result_info.hpp"
#include "support/stopwatch.hpp"

namespace gpusolve {

struct Outcome {
  ResultInfo info;
  std::string summary;
  bool all_sound = true;
};

class IntegrateTask {
 public:
  // Refuses a faulty job, without a device and without writing.
  explicit IntegrateTask(const Document& document);

  // `command` has run since the program started.
  Outcome run(const DeviceChoice& choice, const Destination& destination, Console& console,
              const Stopwatch& command) const;

 private:
  std::string job_;
  Problem problem_;
  Program program_;
};

}  // namespace gpusolve
