// Teams on the GPU. Small teams share a warp, which is then the whole block; a larger one has a block to
// itself; and the largest spread over kBlocks blocks, which meet in device memory. The generated head defines
// kBlocks, and kGroupsAtOnce, the most such teams that are on the chip together.
#pragma once

namespace gs {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = 0xffffffffU;
constexpr int kThreads = kLanes < kWarp ? kWarp : kLanes / kBlocks;
constexpr int kTeams = kLanes < kWarp ? kWarp / kLanes : 1;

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

// There is one of these for each type and size, not one for each place that uses it.
template <class T, int Count>
__device__ T across_blocks[kGroupsAtOnce][Count];

template <class T, int Count>
struct TeamArray {
  T cells[kTeams][kBlocks == 1 ? Count : 1];
  GS_FN T* own() {
    if constexpr (kBlocks == 1) {
      return cells[threadIdx.x / kLanes];
    } else {
      return across_blocks<T, Count>[blockIdx.x / kBlocks];
    }
  }
};

namespace team {

GS_FN int own_lane() {
  return kBlocks == 1 ? threadIdx.x % kLanes : blockIdx.x % kBlocks * kThreads + threadIdx.x;
}

// The count of arrivals only ever grows, so it needs no reset.
template <int Blocks>
GS_FN void wait_for_other_blocks() {
  constexpr int kCacheLine = 16;
  unsigned long long* arrivals = across_blocks<unsigned long long, kCacheLine>[blockIdx.x / Blocks];
  unsigned long long count = 0;
  asm volatile("atom.release.gpu.add.u64 %0, [%1], 1;" : "=l"(count) : "l"(arrivals) : "memory");
  const unsigned long long all_here = (count / Blocks + 1) * Blocks;
  do {
    asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(count) : "l"(arrivals) : "memory");
  } while (count < all_here);
}

// A team of one lane is a group by itself: it waits for no other thread.
GS_FN void barrier() {
  if constexpr (kThreads > kWarp) {
    __syncthreads();
  } else if constexpr (kLanes > 1) {
    __syncwarp();
  }
  if constexpr (kBlocks > 1) {
    if (threadIdx.x == 0) wait_for_other_blocks<kBlocks>();
    __syncthreads();
  }
}

template <class Phase>
GS_FN void local(const Phase& phase) {
  phase(own_lane());
}

template <class Phase>
GS_FN void each(const Phase& phase) {
  phase(own_lane());
  barrier();
}

template <class Work>
GS_FN void leader(const Work& work) {
  barrier();
  if (own_lane() == 0) work();
  barrier();
}

// Every type of number goes through doubles, so that all can share one array.
template <int Count>
GS_FN double* mailbox() {
  __shared__ TeamArray<double, Count> mail;
  return mail.own();
}

template <int Count, class Give, class Take>
GS_FN void shift(int by, const Give& give, const Take& take) {
  constexpr int kAtOnce = 4;
  const int lane = own_lane();
  const int source = (lane + by) & (kLanes - 1);
  if constexpr (kLanes == 1) {
    repeat<Count>([&](int i) { take(lane, i, give(lane, i)); });
  } else if constexpr (kLanes <= kWarp) {
    repeat<Count>([&](int i) { take(lane, i, __shfl_sync(kWholeWarp, give(lane, i), source, kLanes)); });
  } else {
    double* mail = mailbox<kAtOnce * kLanes>();
    repeat<(Count + kAtOnce - 1) / kAtOnce>([&](int round) {
      repeat<kAtOnce>([&](int n) {
        if (round * kAtOnce + n < Count) mail[n * kLanes + lane] = give(lane, round * kAtOnce + n);
      });
      barrier();
      repeat<kAtOnce>([&](int n) {
        if (round * kAtOnce + n < Count)
          take(lane, round * kAtOnce + n, static_cast<decltype(give(0, 0))>(mail[n * kLanes + source]));
      });
      barrier();
    });
  }
}

template <int Threads, class T, class Combine>
GS_FN T reduce_in_warp(T value, const Combine& combine) {
  GS_UNROLL
  for (int by = 1; by < Threads && by < kWarp; by *= 2) {
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, by));
  }
  return value;
}

template <class Combine, class Give>
GS_FN auto reduce(const Combine& combine, const Give& give) {
  using T = decltype(give(0));
  T value = reduce_in_warp<kLanes>(give(own_lane()), combine);
  if constexpr (kLanes > kWarp) {
    constexpr int kWarps = kLanes / kWarp;
    double* mail = mailbox<kWarps>();
    if (threadIdx.x % kWarp == 0) mail[own_lane() / kWarp] = value;
    barrier();
    // Many warps are shared out over the threads of each, with the odd ones left for all.
    constexpr int kSharedOut = kWarps / kWarp * kWarp;
    value = static_cast<T>(mail[kSharedOut > 0 ? threadIdx.x % kWarp : 0]);
    if constexpr (kSharedOut > 0) {
      for (int warp = kWarp; warp < kSharedOut; warp += kWarp)
        value = combine(value, static_cast<T>(mail[warp + threadIdx.x % kWarp]));
      value = reduce_in_warp<kWarp>(value, combine);
    }
    for (int warp = kSharedOut > 0 ? kSharedOut : 1; warp < kWarps; ++warp)
      value = combine(value, static_cast<T>(mail[warp]));
    barrier();
  }
  return value;
}

// Read from one lane, the result is known to be uniform, and so is a branch on it.
GS_FN int group_min(int value) {
  if constexpr (kLanes == 1) return value;
  if constexpr (kTeams > 1) value = reduce_in_warp<kWarp>(value, [](int a, int b) { return a < b ? a : b; });
  return __shfl_sync(kWholeWarp, value, 0);
}

GS_FN bool group_any(bool flag) {
  if constexpr (kLanes == 1) {
    return flag;
  } else if constexpr (kBlocks > 1) {
    return reduce([](int a, int b) { return a | b; }, [flag](int /*lane*/) { return flag ? 1 : 0; }) != 0;
  } else {
    return (kThreads == kWarp ? __any_sync(kWholeWarp, flag) : __syncthreads_or(flag)) != 0;
  }
}

GS_FN int first_number() {
  return kBlocks == 1 ? blockIdx.x * kTeams + threadIdx.x / kLanes : blockIdx.x / kBlocks;
}

// Teams of several blocks are few, so each takes one group after another.
GS_FN bool moves_on(int& number, int groups) {
  if constexpr (kBlocks == 1) return false;
  barrier();
  number += gridDim.x / kBlocks;
  return number < groups;
}

}  // namespace team
}  // namespace gs

// The host reads gs_launch to shape a launch.
#define GS_KERNEL(Body, Arguments)                                                                   \
  extern "C" {                                                                                       \
  __device__ int gs_launch[] = {sizeof(Body::Shared), gs::kThreads, gs::kBlocks, gs::kGroupsAtOnce}; \
  __global__ void __launch_bounds__(gs::kThreads, 1)                                                 \
      gs_kernel(const Arguments arguments, const int groups) {                                       \
    extern __shared__ __align__(16) char shared[];                                                   \
    int number = gs::team::first_number();                                                           \
    do {                                                                                             \
      Body::run(*reinterpret_cast<Body::Shared*>(shared), arguments, number);                        \
    } while (gs::team::moves_on(number, groups));                                                    \
  }                                                                                                  \
  }
