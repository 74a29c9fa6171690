// Takes doctest's options, and --needs=cpu, gpu or nvrtc. The first two choose the device that jobs run on.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include "device/gpu.hpp"
#include "harness/solve.hpp"
#include "support/errors.hpp"

int main(int count, char** arguments) {
  constexpr int kSkipped = 77;
  try {
    for (const std::string_view argument : std::span(arguments, count)) {
      if (argument == "--needs=nvrtc") gpusolve::gpu_compiler_identity();
      if (argument != "--needs=gpu") continue;
      gpusolve::describe_gpus();
      gpusolve::testing::device_name() = "gpu";
    }
  } catch (const gpusolve::MachineFailure& failure) {
    std::cout << "skipped: " << failure.what() << '\n';
    return kSkipped;
  }
  return doctest::Context(count, arguments).run();
}
