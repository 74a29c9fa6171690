// The calls that are used of the NVIDIA driver.
#pragma once

#include <cuda.h>

#include "support/shared_library.hpp"

namespace gpusolve {

struct CudaDriver {
  SharedLibrary library{"libcuda.so.1", "the NVIDIA driver"};
  GPUSOLVE_LOADED(init, cuInit);
  GPUSOLVE_LOADED(version, cuDriverGetVersion);
  GPUSOLVE_LOADED(error_text, cuGetErrorString);
  GPUSOLVE_LOADED(device_count, cuDeviceGetCount);
  GPUSOLVE_LOADED(device, cuDeviceGet);
  GPUSOLVE_LOADED(device_name, cuDeviceGetName);
  GPUSOLVE_LOADED(device_memory, cuDeviceTotalMem);
  GPUSOLVE_LOADED(device_attribute, cuDeviceGetAttribute);
  GPUSOLVE_LOADED(set_context_flags, cuDevicePrimaryCtxSetFlags);
  GPUSOLVE_LOADED(retain_context, cuDevicePrimaryCtxRetain);
  GPUSOLVE_LOADED(set_context, cuCtxSetCurrent);
  GPUSOLVE_LOADED(memory_info, cuMemGetInfo);
  GPUSOLVE_LOADED(allocate, cuMemAlloc);
  GPUSOLVE_LOADED(free, cuMemFree);
  GPUSOLVE_LOADED(allocate_pinned, cuMemAllocHost);
  GPUSOLVE_LOADED(free_pinned, cuMemFreeHost);
  GPUSOLVE_LOADED(upload, cuMemcpyHtoDAsync);
  GPUSOLVE_LOADED(download, cuMemcpyDtoHAsync);
  GPUSOLVE_LOADED(synchronize, cuStreamSynchronize);
  GPUSOLVE_LOADED(load_module, cuModuleLoadData);
  GPUSOLVE_LOADED(unload_module, cuModuleUnload);
  GPUSOLVE_LOADED(find_function, cuModuleGetFunction);
  GPUSOLVE_LOADED(find_global, cuModuleGetGlobal);
  GPUSOLVE_LOADED(set_function_attribute, cuFuncSetAttribute);
  GPUSOLVE_LOADED(blocks_per_processor, cuOccupancyMaxActiveBlocksPerMultiprocessor);
  GPUSOLVE_LOADED(launch, cuLaunchKernel);
  GPUSOLVE_LOADED(launch_together, cuLaunchCooperativeKernel);

  void check(CUresult result, const char* action) const {
    if (result == CUDA_SUCCESS) return;
    const char* text = "unknown error";
    error_text(result, &text);
    throw MachineFailure("CUDA could not {}: {}", action, text != nullptr ? text : "unknown error");
  }
};

}  // namespace gpusolve
