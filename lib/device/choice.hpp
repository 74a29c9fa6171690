// What --device asks for.
#pragma once

#include "device/device.hpp"
#include "support/console.hpp"

namespace gpusolve {

class DeviceChoice {
 public:
  // "auto", "cpu", "gpu" or a GPU's number. `threads` is for the CPU; 0 means all.
  DeviceChoice(const std::string& text, int threads);

  // Says which device `auto` has taken, and why.
  std::unique_ptr<Device> open(Console& console) const;

 private:
  bool may_use_gpu_, may_use_cpu_;
  int gpu_number_ = 0;
  int threads_;
};

// The text of `gpusolve devices`.
std::string describe_devices();

}  // namespace gpusolve
