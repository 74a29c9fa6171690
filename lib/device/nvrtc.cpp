// Compiling for the GPU at run time.
#include <cuda.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include "device/gpu.hpp"
#include "support/shared_library.hpp"

namespace gpusolve {
namespace {

constexpr const char* kFlags[] = {"--std=c++20", "--device-as-default-execution-space",
                                  "--ptxas-options=--verbose"};

struct Nvrtc {
  SharedLibrary library{fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000), "CUDA's run-time compiler"};
  GPUSOLVE_LOADED(version, nvrtcVersion);
  GPUSOLVE_LOADED(error_text, nvrtcGetErrorString);
  GPUSOLVE_LOADED(create, nvrtcCreateProgram);
  GPUSOLVE_LOADED(destroy, nvrtcDestroyProgram);
  GPUSOLVE_LOADED(compile, nvrtcCompileProgram);
  GPUSOLVE_LOADED(log_size, nvrtcGetProgramLogSize);
  GPUSOLVE_LOADED(log, nvrtcGetProgramLog);
  GPUSOLVE_LOADED(cubin_size, nvrtcGetCUBINSize);
  GPUSOLVE_LOADED(cubin, nvrtcGetCUBIN);
};

const Nvrtc& nvrtc() {
  static const Nvrtc loaded;
  return loaded;
}

void check(nvrtcResult result, std::string_view log = "") {
  if (result != NVRTC_SUCCESS)
    throw MachineFailure("NVRTC failed: {}\n{:.4000}", nvrtc().error_text(result), log);
}

std::pair<int, int> version() {
  std::pair<int, int> number;
  check(nvrtc().version(&number.first, &number.second));
  return number;
}

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

CompiledForGpu compile_for_gpu(const std::string& source, int architecture) {
  nvrtcProgram program = nullptr;
  check(nvrtc().create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(Nvrtc::destroy)> owner(&program, nvrtc().destroy);
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  std::vector<const char*> flags(std::begin(kFlags), std::end(kFlags));
  flags.push_back(target.c_str());
  // Both shorten a compile. NVRTC's own cache would start the driver, and only repeat the one in front of it.
  if (version() >= std::pair(12, 4)) flags.push_back("--minimal");
  if (version() >= std::pair(12, 9)) flags.push_back("--no-cache");
  const nvrtcResult result = nvrtc().compile(program, static_cast<int>(flags.size()), flags.data());
  std::string log = fetch(program, nvrtc().log_size, nvrtc().log);
  check(result, log);
  return {fetch(program, nvrtc().cubin_size, nvrtc().cubin), std::move(log)};
}

std::string gpu_compiler_identity() {
  const auto [major, minor] = version();
  return fmt::format("NVRTC {}.{} {}", major, minor, fmt::join(kFlags, " "));
}

}  // namespace gpusolve
