// NVIDIA GPUs. Each call throws a MachineFailure that says why, if there is no driver, no card or no NVRTC.
#pragma once

#include <vector>

#include "device/device.hpp"

namespace gpusolve {

// A line for each visible GPU; there is at least one.
std::vector<std::string> describe_gpus();

// With no numbers, all that are visible.
Devices open_gpus(const std::vector<int>& numbers);

struct CompiledForGpu {
  std::string machine_code;
  std::string log;  // with the registers used and spilled
};

// Needs no GPU. `architecture` is 90 for an H100. The source must stand alone.
CompiledForGpu compile_for_gpu(const std::string& source, int architecture);
// NVRTC's version and flags.
std::string gpu_compiler_identity();

}  // namespace gpusolve
