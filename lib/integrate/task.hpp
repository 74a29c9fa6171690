// The "integrate" task, from a job to a result file.
#pragma once

#include "integrate/sweep/campaign.hpp"
#include "io/destination.hpp"
#include "support/console.hpp"

namespace gpusolve {

class IntegrateTask {
 public:
  // Refuses a faulty job, without a device and without writing.
  explicit IntegrateTask(const Document& document);

  long long runs() const { return problem_.sweep.runs(); }
  Identity identity(const Selection& selection) const {
    return {job_, selection.name(), problem_.inputs.fingerprint()};
  }
  const Inputs& inputs() const { return problem_.inputs; }
  double result_bytes(const Selection& selection) const;
  void warn_of_unused(Console& console) const;
  const Program& program() const { return program_; }

  struct Setting {
    Devices devices;
    Pace pace = {};
    std::optional<Plan> plan = {};  // instead of the best for the devices
    Stopwatch command = {};         // has run since the program started
  };

  // Goes on from the destination's unfinished result, if it has one.
  Outcome run(const Selection& selection, const Destination& destination, const Setting& setting,
              Console& console) const;

 private:
  std::string job_;
  Problem problem_;
  Program program_;
};

}  // namespace gpusolve
