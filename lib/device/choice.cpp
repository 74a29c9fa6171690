#include "device/choice.hpp"

#include <strings.h>

#include <charconv>

#include "device/cpu.hpp"
#include "device/gpu.hpp"
#include "support/errors.hpp"

namespace gpusolve {

namespace {

constexpr std::size_t kMostGpus = 64;

}  // namespace

DeviceChoice::DeviceChoice(const std::string& text, int threads) : threads_(threads) {
  const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  may_use_cpu_ = is("auto") || is("cpu");
  may_use_gpu_ = !is("cpu");
  if (may_use_cpu_ || is("gpu")) return;
  for (const char* next = text.data();;) {
    const auto [end, error] = std::from_chars(next, text.data() + text.size(), gpu_numbers_.emplace_back());
    if (error != std::errc() || (*end != '\0' && *end != ',') || gpu_numbers_.back() < 0 ||
        gpu_numbers_.size() > kMostGpus)
      throw Refusal("--device {}: expected auto, cpu, gpu, or up to {} GPUs' numbers, such as 0,1", text,
                    kMostGpus);
    if (*end == '\0') return;
    next = end + 1;
  }
}

Devices DeviceChoice::open(Console& console, bool only_one) const {
  if (!may_use_gpu_) return {open_cpu(threads_)};
  try {
    Devices gpus = open_gpus(gpu_numbers_);
    if (only_one) gpus.resize(1);
    gpus = keep_alike(std::move(gpus), is_by_number(), console);
    if (may_use_cpu_) console.note(fmt::format("using {}, as a GPU is visible", name_of(gpus)));
    return gpus;
  } catch (const MachineFailure& failure) {
    if (!may_use_cpu_) throw MachineFailure("no usable GPU: {}", failure.what());
    console.note(fmt::format("using the CPU, as there is no usable GPU: {}", failure.what()));
    return {open_cpu(threads_)};
  }
}

std::string name_of(const Devices& devices) {
  return (devices.size() > 1 ? fmt::format("{} x ", devices.size()) : "") + devices[0]->name();
}

Devices keep_alike(Devices gpus, bool named, Console& console) {
  const std::string first = gpus[0]->name();
  std::erase_if(gpus, [&](const std::shared_ptr<Device>& gpu) {
    if (gpu->name() == first) return false;
    const std::string cause = fmt::format("{} would not give the same bits as {}", gpu->name(), first);
    if (named) throw Refusal("--device: {}. Give each its own --shard", cause);
    console.warn(cause + ", and is left out");
    return true;
  });
  return gpus;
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
