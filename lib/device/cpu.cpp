#include "device/cpu.hpp"

#include <sys/mman.h>

#include <cstring>

#include "device/cache.hpp"
#include "device/headers.hpp"
#include "device/system_compiler.hpp"
#include "device/workers.hpp"
#include "support/buffer.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/shared_library.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kMemoryBytes = 384 << 20;
constexpr double kPointStepsPerThreadSecond = 1e8;

// A file in memory can be loaded even where home and /tmp forbid running programs.
Descriptor file_in_memory(const std::string& bytes) {
  Descriptor file(memfd_create("gpusolve-kernel", MFD_CLOEXEC));
  if (!file.is_open() || !write_at(file.number(), 0, bytes))
    throw MachineFailure("cannot load a kernel: {}", system_error_text());
  return file;
}

class CpuKernel : public Kernel {
 public:
  CpuKernel(const std::string& machine_code, int blocks, Workers& workers)
      : file_(file_in_memory(machine_code)),
        library_(fmt::format("/proc/self/fd/{}", file_.number()), "a kernel"),
        entry_(library_.find<void(const void*, int)>("gs_kernel")),
        stack_bytes_(SystemCompiler::stack_bytes(machine_code)),
        blocks_(blocks),
        workers_(workers) {}
  ~CpuKernel() override { library_.unload(); }

  long long groups_at_once() const override { return workers_.most() / blocks_; }

  // Tasks are taken in order, so the blocks of a group come to run together.
  void run(const void* arguments, long long groups) override {
    workers_.run(groups * blocks_, stack_bytes_,
                 [&](long long task) { entry_(arguments, static_cast<int>(task)); });
  }

 private:
  Descriptor file_;  // stays open, since the loader knows a library by its path
  SharedLibrary library_;
  void (*entry_)(const void*, int);
  std::size_t stack_bytes_;
  int blocks_;
  Workers& workers_;
};

class Cpu : public Device {
 public:
  explicit Cpu(int threads) : threads_(threads), workers_(threads) {}

  std::string name() const override {
    return fmt::format("CPU ({} thread{}, {}-bit vectors)", threads_, threads_ == 1 ? "" : "s",
                       8 * compiler_.vector_bytes());
  }

  Target target() const override {
    return {.vector_bytes = compiler_.vector_bytes(), .processors = threads_};
  }

  std::string compile(const std::string& source) const override {
    const std::string whole = with_headers(source);
    return cache_.get(compiler_.identity() + whole, [&] { return compiler_.compile(whole); });
  }

  void start() override {}

  Capacity capacity() const override {
    return {kMemoryBytes, static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
            threads_ * kPointStepsPerThreadSecond, 1};
  }

  std::unique_ptr<Kernel> load(const std::string& machine_code, std::optional<LaunchShape> shape) override {
    return std::make_unique<CpuKernel>(machine_code, shape ? shape->blocks : 1, workers_);
  }

  Memory allocate(std::size_t bytes) override {
    // The widest pack is two vectors: the doubles that go with a vector of floats.
    constexpr std::align_val_t kAlignment{128};
    void* const start = operator new(bytes, kAlignment);
    advise_large_pages(start, bytes);
    return {static_cast<std::byte*>(start), [](std::byte* memory) { operator delete(memory, kAlignment); }};
  }

  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  Memory allocate_staging(std::size_t bytes) override { return allocate(bytes); }

 private:
  int threads_;
  SystemCompiler compiler_;
  Cache cache_ = Cache::of_user();
  Workers workers_;
};

}  // namespace

std::unique_ptr<Device> open_cpu(int threads) {
  return std::make_unique<Cpu>(threads > 0 ? threads : available_threads());
}

}  // namespace gpusolve
