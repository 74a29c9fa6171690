// Stands for gpu.cpp and nvrtc.cpp in a build without the CUDA toolkit.
#include "device/gpu.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

[[noreturn]] void fail() { throw MachineFailure("this gpusolve was built without the CUDA toolkit"); }

}  // namespace

std::vector<std::string> describe_gpus() { fail(); }
Devices open_gpus(const std::vector<int>& /*numbers*/) { fail(); }
CompiledForGpu compile_for_gpu(const std::string& /*source*/, int /*architecture*/) { fail(); }
std::string gpu_compiler_identity() { fail(); }

}  // namespace gpusolve
