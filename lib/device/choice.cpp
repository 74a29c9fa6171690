#include "device/choice.hpp"

#include <strings.h>

#include <charconv>

#include "device/cpu.hpp"
#include "device/gpu.hpp"
#include "support/errors.hpp"

namespace gpusolve {

DeviceChoice::DeviceChoice(const std::string& text, int threads) : threads_(threads) {
  const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  may_use_cpu_ = is("auto") || is("cpu");
  may_use_gpu_ = !is("cpu");
  if (may_use_cpu_ || is("gpu")) return;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), gpu_number_);
  if (error == std::errc() && *end == ',')
    throw Refusal("--device {}: several GPUs at once are not supported yet", text);
  if (error != std::errc() || *end != '\0' || gpu_number_ < 0) {
    throw Refusal("--device {}: expected auto, cpu, gpu or a GPU's number", text);
  }
}

std::unique_ptr<Device> DeviceChoice::open(Console& console) const {
  if (!may_use_gpu_) return open_cpu(threads_);
  try {
    std::unique_ptr<Device> gpu = open_gpu(gpu_number_);
    if (may_use_cpu_) console.note(fmt::format("using {}, the first visible GPU", gpu->name()));
    return gpu;
  } catch (const MachineFailure& failure) {
    if (!may_use_cpu_) throw MachineFailure("no usable GPU: {}", failure.what());
    console.note(fmt::format("using the CPU, as there is no usable GPU: {}", failure.what()));
    return open_cpu(threads_);
  }
}

std::string describe_devices() {
  std::string text;
  try {
    int number = 0;
    for (const std::string& gpu : describe_gpus()) text += fmt::format("{:<4} {}\n", number++, gpu);
  } catch (const MachineFailure& failure) {
    text += fmt::format("gpu  none usable: {}\n", failure.what());
  }
  try {
    text += fmt::format("cpu  {}\n", open_cpu(0)->name());
  } catch (const MachineFailure& failure) {
    text += fmt::format("cpu  not usable: {}\n", failure.what());
  }
  return text;
}

}  // namespace gpusolve
