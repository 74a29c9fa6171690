// Checked calls, device memory and graph replay for the CUDA baselines.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// For the runtime, cuBLAS, cuFFT and cuSPARSE alike: all report success as zero.
#define BENCH_CHECK(call) ::bench::check((call), #call)

namespace bench {

template <class Status>
void check(Status status, const char* call) {
  if (static_cast<int>(status) == 0) return;
  std::string reason = "status " + std::to_string(static_cast<int>(status));
  if constexpr (std::is_same_v<Status, cudaError_t>) reason = cudaGetErrorString(status);
  throw std::runtime_error(std::string(call) + ": " + reason);
}

// Owns a handle. A value-initialised handle stands for none.
template <class Handle, auto kRelease>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { release(); }

  Handle get() const { return handle_; }
  Handle* destination() {
    release();
    return &handle_;
  }

 private:
  void release() {
    if (handle_ == Handle{}) return;
    const int status = static_cast<int>(kRelease(std::exchange(handle_, Handle{})));
    if (status != 0) std::fprintf(stderr, "releasing a CUDA resource: status %d\n", status);
  }

  Handle handle_{};
};

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size) : size_(size) {
    BENCH_CHECK(cudaMalloc(memory_.destination(), size * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) { upload(values); }

  T* get() const { return static_cast<T*>(memory_.get()); }
  int size() const { return static_cast<int>(size_); }

  void upload(const std::vector<T>& values) { copy(get(), values.data()); }
  void copy_from(const DeviceArray& other) { copy(get(), other.get()); }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    copy(values.data(), get());
    return values;
  }

 private:
  // Waits on both sides, so that callers need not think about streams. Copies are never timed.
  void copy(T* to, const T* from) const {
    BENCH_CHECK(cudaDeviceSynchronize());
    BENCH_CHECK(cudaMemcpy(to, from, size_ * sizeof(T), cudaMemcpyDefault));
    BENCH_CHECK(cudaDeviceSynchronize());
  }

  std::size_t size_;
  Owned<void*, cudaFree> memory_;
};

// A chunk of steps, recorded once and replayed without the cost of launching each kernel.
class StepGraph {
 public:
  StepGraph() { BENCH_CHECK(cudaStreamCreate(stream_.destination())); }

  cudaStream_t stream() const { return stream_.get(); }

  template <class QueueStep>
  void record(int steps, QueueStep queue_step) {
    Owned<cudaGraph_t, cudaGraphDestroy> graph;
    // Relaxed, because the libraries may set themselves up during their first call.
    BENCH_CHECK(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed));
    for (int step = 0; step < steps; ++step) queue_step();
    BENCH_CHECK(cudaStreamEndCapture(stream(), graph.destination()));
    BENCH_CHECK(cudaGraphInstantiate(executable_.destination(), graph.get(), 0));
  }

  void replay(int times) const {
    for (int time = 0; time < times; ++time) BENCH_CHECK(cudaGraphLaunch(executable_.get(), stream()));
    BENCH_CHECK(cudaStreamSynchronize(stream()));
  }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

struct LaunchShape {
  int blocks;
  int block_threads;
  std::size_t shared_bytes = 0;
};

inline LaunchShape thread_per_item(int items, int block_threads = 256) {
  return {(items + block_threads - 1) / block_threads, block_threads};
}

__device__ inline int item_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), LaunchShape shape, cudaStream_t stream, Arguments... arguments) {
  kernel<<<shape.blocks, shape.block_threads, shape.shared_bytes, stream>>>(arguments...);
  BENCH_CHECK(cudaGetLastError());
}

}  // namespace bench
