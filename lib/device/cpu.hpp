#pragma once

#include "device/device.hpp"

namespace gpusolve {

// With `threads` 0, it takes every processor that this process may use.
std::unique_ptr<Device> open_cpu(int threads);

}  // namespace gpusolve
