#include "device/gpu.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <future>
#include <numeric>

#include "device/cache.hpp"
#include "device/cuda_driver.hpp"
#include "device/headers.hpp"
#include "support/console.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kMostMemoryBytes = std::size_t{4} << 30;
// Two fall into step, and leave the same gaps.
constexpr int kStreams = 4;
constexpr double kPointStepsPerProcessorSecond = 5e8;

// Setting up the default of eight hardware queues takes a tenth of a second, and two serve. This comes before
// any thread might read the environment.
[[maybe_unused]] const int kQueuesSet = setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", /*replace=*/0);

const CudaDriver& cuda() {
  static const CudaDriver driver = [] {
    CudaDriver loaded;
    loaded.check(loaded.init(0), "start");
    int version = 0;
    loaded.check(loaded.version(&version), "tell its version");
    if (version / 1000 < CUDA_VERSION / 1000) {
      throw MachineFailure("the NVIDIA driver is for CUDA {}, and this gpusolve was built with CUDA {}",
                           version / 1000, CUDA_VERSION / 1000);
    }
    return loaded;
  }();
  return driver;
}

int gpu_count() {
  int count = 0;
  cuda().check(cuda().device_count(&count), "count the GPUs");
  if (count == 0) throw MachineFailure("no GPU is visible");
  return count;
}

CUdeviceptr address_of(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }

std::byte* pointer_to(CUdeviceptr address) { return std::bit_cast<std::byte*>(address); }

class Card {
 public:
  explicit Card(int number) { cuda().check(cuda().device(&handle_, number), "find the GPU"); }

  CUdevice handle() const { return handle_; }

  std::string name() const {
    std::array<char, 256> name{};
    cuda().check(cuda().device_name(name.data(), name.size(), handle_), "name the GPU");
    return name.data();
  }

  int attribute(CUdevice_attribute which) const {
    int value = 0;
    cuda().check(cuda().device_attribute(&value, which, handle_), "describe the GPU");
    return value;
  }

  int architecture() const {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

 private:
  CUdevice handle_ = 0;
};

// Each host thread has a stream of its own, so that one thread's copies overlap another's kernels.
class Context {
 public:
  void open(const Card& card) {
    // Threads that wait for the GPU must leave their cores to those that write; a batch job may have only
    // one.
    cuda().set_context_flags(card.handle(), CU_CTX_SCHED_YIELD);
    cuda().check(cuda().retain_context(&handle_, card.handle()), "open the GPU");
  }

  // The driver, with this context current in the calling thread.
  const CudaDriver* operator->() const {
    cuda().set_context(handle_);
    return &cuda();
  }

  // Checks that work was queued, and waits for it.
  static void finish(CUresult queued, const char* action) {
    cuda().check(queued, action);
    cuda().check(cuda().synchronize(CU_STREAM_PER_THREAD), action);
  }

 private:
  CUcontext handle_ = nullptr;
};

class GpuKernel : public Kernel {
  static constexpr const char* kAction = "load a kernel";

 public:
  GpuKernel(const Context& context, const std::string& machine_code, std::optional<LaunchShape> shape,
            int processors)
      : context_(context) {
    cuda().check(context->load_module(&module_, machine_code.data()), kAction);
    cuda().check(context->find_function(&function_, module_, "gs_kernel"), kAction);
    shape_ = shape ? *shape : own_shape();
    cuda().check(context->set_function_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                 shape_.shared_bytes),
                 "find enough shared memory for a run of this size");
    int resident = 0;
    cuda().check(context->blocks_per_processor(&resident, function_, shape_.threads, shape_.shared_bytes),
                 kAction);
    const int fitting = std::max(resident * processors / shape_.blocks, 1);
    shape_.groups_at_once = shape_.blocks == 1 ? fitting : std::min(fitting, shape_.groups_at_once);
  }
  ~GpuKernel() override { context_->unload_module(module_); }

  long long groups_at_once() const override { return shape_.groups_at_once; }

  // Blocks that wait for each other must be on the chip together, which only a cooperative launch ensures.
  void run(const void* arguments, long long groups) override {
    auto count = static_cast<int>(groups);
    std::array<void*, 2> parameters = {const_cast<void*>(arguments), &count};
    Context::finish(
        shape_.blocks == 1
            ? context_->launch(function_, count, 1, 1, shape_.threads, 1, 1, shape_.shared_bytes,
                               CU_STREAM_PER_THREAD, parameters.data(), nullptr)
            : context_->launch_together(function_, std::min(count, shape_.groups_at_once) * shape_.blocks, 1,
                                        1, shape_.threads, 1, 1, shape_.shared_bytes, CU_STREAM_PER_THREAD,
                                        parameters.data()),
        "run a kernel");
  }

 private:
  LaunchShape own_shape() const {
    LaunchShape shape{};
    CUdeviceptr address = 0;
    cuda().check(context_->find_global(&address, nullptr, module_, "gs_launch"), kAction);
    Context::finish(context_->download(&shape, address, sizeof shape, CU_STREAM_PER_THREAD), kAction);
    return shape;
  }

  const Context& context_;
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
  LaunchShape shape_{};
};

class Gpu : public Device {
 public:
  Gpu(int number, const std::string& compiler)
      : card_(number),
        name_(card_.name()),
        architecture_(card_.architecture()),
        shared_bytes_(card_.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
        compiler_(fmt::format("{} sm_{}\n", compiler, architecture_)) {}

  std::string name() const override { return name_; }
  Target target() const override {
    return {.is_gpu = true,
            .shared_bytes = shared_bytes_,
            .processors = card_.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
  }

  std::string compile(const std::string& source) const override {
    const std::string whole = with_headers(source);
    return cache_.get(compiler_ + whole, [&] { return compile_for_gpu(whole, architecture_).machine_code; });
  }

  void start() override { context_.open(card_); }

  Capacity capacity() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    cuda().check(context_->memory_info(&free, &total), "tell the free memory");
    return {std::min(free / 2, kMostMemoryBytes), free, target().processors * kPointStepsPerProcessorSecond,
            kStreams};
  }

  std::unique_ptr<Kernel> load(const std::string& machine_code, std::optional<LaunchShape> shape) override {
    return std::make_unique<GpuKernel>(context_, machine_code, shape, target().processors);
  }

  Memory allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    cuda().check(context_->allocate(&address, std::max<std::size_t>(bytes, 1)), "allocate memory on the GPU");
    return {pointer_to(address), [this](std::byte* memory) { context_->free(address_of(memory)); }};
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    Context::finish(context_->upload(address_of(to), from, bytes, CU_STREAM_PER_THREAD), "copy to the GPU");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    Context::finish(context_->download(to, address_of(from), bytes, CU_STREAM_PER_THREAD),
                    "copy from the GPU");
  }

  Memory allocate_staging(std::size_t bytes) override {
    void* memory = nullptr;
    cuda().check(context_->allocate_pinned(&memory, bytes), "pin host memory");
    return {static_cast<std::byte*>(memory), [this](std::byte* pinned) { context_->free_pinned(pinned); }};
  }

 private:
  Card card_;
  std::string name_;
  int architecture_;
  std::size_t shared_bytes_;
  std::string compiler_;
  Cache cache_ = Cache::of_user();
  Context context_;
};

}  // namespace

std::vector<std::string> describe_gpus() {
  std::vector<std::string> lines;
  for (int number = 0; number < gpu_count(); ++number) {
    const Card card(number);
    std::size_t bytes = 0;
    cuda().check(cuda().device_memory(&bytes, card.handle()), "describe the GPU");
    lines.push_back(fmt::format("{}, {}, compute capability {:.1f}", card.name(), readable_bytes(bytes),
                                card.architecture() / 10.0));
  }
  gpu_compiler_identity();
  return lines;
}

Devices open_gpus(const std::vector<int>& numbers) {
  // Without a driver this throws at once. With one, NVRTC loads while the driver starts.
  const SharedLibrary driver("libcuda.so.1", "the NVIDIA driver");
  std::future<std::string> compiler = std::async(std::launch::async, gpu_compiler_identity);
  const int visible = gpu_count();
  std::vector<int> all(visible);
  std::iota(all.begin(), all.end(), 0);
  const std::string identity = compiler.get();
  Devices gpus;
  for (const int number : numbers.empty() ? all : numbers) {
    if (number >= visible)
      throw MachineFailure("there is no GPU {}; the visible ones are 0 to {}", number, visible - 1);
    gpus.push_back(std::make_shared<Gpu>(number, identity));
  }
  return gpus;
}

}  // namespace gpusolve
