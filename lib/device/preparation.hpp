// Starting a GPU takes as long as all the rest of a usual job, so it and the compiles go on side by side,
// while the caller does other work.
#pragma once

#include "device/device.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {

class Preparation {
 public:
  Preparation(const std::shared_ptr<Device>& device, const std::vector<std::string>& sources);

  // The machine code of each source. Adds the time of the longest compile.
  std::vector<std::string> finish(double& compile_seconds);

 private:
  struct Compiled {
    std::string machine_code;
    double seconds;
  };

  Errand<void> starting_;
  std::vector<Errand<Compiled>> compiles_;
};

}  // namespace gpusolve
