// What --device asks for.
#pragma once

#include "device/device.hpp"
#include "support/console.hpp"

namespace gpusolve {

class DeviceChoice {
 public:
  // "auto", "cpu", "gpu" or GPUs' numbers, such as "0,1". `threads` is for the CPU; 0 means all.
  DeviceChoice(const std::string& text, int threads);

  bool is_cpu() const { return !may_use_gpu_; }
  bool is_by_number() const { return !gpu_numbers_.empty(); }

  // Says what `auto` has taken, and why.
  Devices open(Console& console, bool only_one = false) const;

 private:
  bool may_use_gpu_, may_use_cpu_;
  std::vector<int> gpu_numbers_;
  int threads_;
};

// Such as "4 x NVIDIA H100".
std::string name_of(const Devices& devices);

// Unlike GPUs round differently, and a result would depend on which of them was free. So only those like the
// first, which CUDA takes to be the fastest, are kept. Where they were `named`, a mix is refused.
Devices keep_alike(Devices gpus, bool named, Console& console);

// The text of `gpusolve devices`.
std::string describe_devices();

}  // namespace gpusolve
