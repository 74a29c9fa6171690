// Teams on the GPU. Small teams share a warp, which is then the whole block; a large one has a block to
// itself.
#pragma once

namespace gs {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = 0xffffffffU;
constexpr int kThreads = kLanes < kWarp ? kWarp : kLanes;
constexpr int kTeams = kThreads / kLanes;

template <class T>
struct PerLane {
  T value;
  GS_FN T& operator[](int /*lane*/) { return value; }
  GS_FN const T& operator[](int /*lane*/) const { return value; }
};

template <class T, int Count, bool InShared>
class Column {
 public:
  struct Shared {
    T cells[Count][kThreads];
  };
  GS_FN explicit Column(Shared& shared) : first_(&shared.cells[0][threadIdx.x]) {}
  GS_FN T& operator()(int /*lane*/, int i) { return first_[i * kThreads]; }

 private:
  T* first_;
};

template <class T, int Count>
class Column<T, Count, false> {
 public:
  struct Shared {};
  GS_FN explicit Column(Shared& /*shared*/) {}
  GS_FN T& operator()(int /*lane*/, int i) { return cells_[i]; }

 private:
  T cells_[Count];
};

namespace team {

GS_FN int place_in_group() { return threadIdx.x / kLanes; }

GS_FN int own_lane() { return threadIdx.x % kLanes; }

GS_FN void barrier() {
  if constexpr (kThreads == kWarp) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

template <class Phase>
GS_FN void local(Phase phase) {
  phase(own_lane());
}

template <class Phase>
GS_FN void each(Phase phase) {
  phase(own_lane());
  barrier();
}

template <class Work>
GS_FN void leader(Work work) {
  barrier();
  if (own_lane() == 0) work();
  barrier();
}

// One array for each type and size, not one for each place that calls.
template <class T, int Count>
GS_FN T* mailbox() {
  __shared__ T mail[Count];
  return mail;
}

template <int Count, class Give, class Take>
GS_FN void shift(int by, Give give, Take take) {
  using T = decltype(give(0, 0));
  const int lane = own_lane();
  const int source = (lane + by) & (kLanes - 1);
  if constexpr (kLanes <= kWarp) {
    T got[Count];
    repeat<Count>([&](int i) { got[i] = __shfl_sync(kWholeWarp, give(lane, i), source, kLanes); });
    repeat<Count>([&](int i) { take(lane, i, got[i]); });
  } else {
    T* mail = mailbox<T, Count * kLanes>();
    repeat<Count>([&](int i) { mail[i * kLanes + lane] = give(lane, i); });
    barrier();
    repeat<Count>([&](int i) { take(lane, i, mail[i * kLanes + source]); });
    barrier();
  }
}

template <int Threads, class T, class Combine>
GS_FN T reduce_threads(T value, Combine combine) {
  GS_UNROLL
  for (int by = 1; by < Threads && by < kWarp; by *= 2) {
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, by));
  }
  if constexpr (Threads > kWarp) {
    T* mail = mailbox<T, Threads / kWarp>();
    if (threadIdx.x % kWarp == 0) mail[threadIdx.x / kWarp] = value;
    barrier();
    value = mail[0];
    for (int warp = 1; warp < Threads / kWarp; ++warp) value = combine(value, mail[warp]);
    barrier();
  }
  return value;
}

template <class Combine, class Give>
GS_FN auto reduce(Combine combine, Give give) {
  return reduce_threads<kLanes>(give(own_lane()), combine);
}

// Read from one lane, the result is known to be uniform, and so is a branch on it.
GS_FN int group_min(int value) {
  return __shfl_sync(kWholeWarp, reduce_threads<kThreads>(value, [](int a, int b) { return a < b ? a : b; }),
                     0);
}

GS_FN bool group_any(bool flag) {
  return (kThreads == kWarp ? __any_sync(kWholeWarp, flag) : __syncthreads_or(flag)) != 0;
}

}  // namespace team
}  // namespace gs

// The host reads the constant to size a launch.
#define GS_KERNEL(Body, Arguments)                                                          \
  extern "C" {                                                                              \
  __device__ int gs_shared_bytes = sizeof(Body::Shared);                                    \
  __global__ void __launch_bounds__(gs::kThreads, 1) gs_kernel(const Arguments arguments) { \
    extern __shared__ __align__(16) char shared[];                                          \
    Body::run(*reinterpret_cast<Body::Shared*>(shared), arguments,                          \
              blockIdx.x* gs::kTeams + gs::team::place_in_group());                         \
  }                                                                                         \
  }
