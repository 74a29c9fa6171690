// A GPU or the CPU, behind one interface. Every call may be made from any thread.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpusolve {

// What a generated kernel is fitted to.
struct Target {
  bool is_gpu = false;
  int vector_bytes = 0;          // of the CPU
  std::size_t shared_bytes = 0;  // the most that a GPU block may have
  int processors = 0;            // of the GPU; or the CPU's threads
};

struct Capacity {
  std::size_t memory_bytes;  // that work which can be cut should keep within
  std::size_t all_memory_bytes;
  double point_steps_per_second;  // roughly; it sizes the first slice of work
  int streams;                    // threads that may run kernels at once, and fill each other's gaps
};

// How a group is launched, as core/team_gpu.hpp lays it out. On the CPU a block is a thread.
struct LaunchShape {
  int shared_bytes, threads, blocks, groups_at_once;
};

using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

class Kernel {
 public:
  virtual ~Kernel() = default;
  // As many fill the device.
  virtual long long groups_at_once() const = 0;
  // Returns when the kernel has ended.
  virtual void run(const void* arguments, long long groups) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual Target target() const = 0;

  // Machine code for a source that may include the headers of kernels/. This does not wait for start().
  virtual std::string compile(const std::string& source) const = 0;

  // The slow part of opening a device. The calls below need it done.
  virtual void start() = 0;
  virtual Capacity capacity() const = 0;
  // Without a shape, the kernel has its own.
  virtual std::unique_ptr<Kernel> load(const std::string& machine_code, std::optional<LaunchShape> shape) = 0;
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  // Does not wait for a kernel that another thread is running.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  // Host memory that downloads reach fastest.
  virtual Memory allocate_staging(std::size_t bytes) = 0;
};

// All of one kind, so that it does not matter which of them takes a run.
using Devices = std::vector<std::shared_ptr<Device>>;

}  // namespace gpusolve
