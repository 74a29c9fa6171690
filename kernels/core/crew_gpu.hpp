// Crews on the GPU. The generated head defines kMostThreads, and kSpread: whether a crew has several blocks.
#pragma once

namespace gs::crew {

constexpr int kOwn = 1;

GS_FN int lane() { return threadIdx.x % kSlice; }
// Read from one lane, the number is known to be uniform, and so is a branch on it.
GS_FN int warp() { return __shfl_sync(0xffffffffU, threadIdx.x / kSlice, 0); }
GS_FN int warps() { return blockDim.x / kSlice; }
GS_FN void block_barrier() { __syncthreads(); }

GS_FN char* on_chip() {
  extern __shared__ __align__(16) char shared[];
  return shared;
}

template <int Lanes = kSlice>
GS_FN double sum_of_lanes(double value) {
  GS_UNROLL
  for (int by = 1; by < Lanes; by *= 2) value += __shfl_xor_sync(0xffffffffU, value, by);
  return value;
}

template <class T>
GS_FN T stream(const T* place) {
  return __ldcs(place);
}

struct Crew : Mailbox {
  // A warp for each value adds up the block's warps, and then the blocks.
  template <bool Publishes, int Count>
  GS_FN void sum(double (&values)[Count]) {
    constexpr int kMostWarps = kMostThreads / kSlice;
    Tray& tray = own_tray();
    repeat<Count>([&](int n) {
      const double of_warp = sum_of_lanes(values[n]);
      if (lane() == 0) tray.of_warps[n][threadIdx.x / kSlice] = of_warp;
    });
    __syncthreads();
    ++meetings;
    GS_ROLLED
    for (int n = warp(); n < Count; n += warps()) {
      const int source = lane() % kMostWarps;
      double total = sum_of_lanes<kMostWarps>(source < warps() ? tray.of_warps[n][source] : 0);
      if constexpr (kSpread) total = sum_of_blocks<Publishes>(row(n), total);
      if (lane() == 0) tray.totals[n] = total;
    }
    __syncthreads();
    repeat<Count>([&](int n) { values[n] = tray.totals[n]; });
  }

 private:
  struct Tray {
    double of_warps[kMostSums][kSlice];
    double totals[kMostSums];
  };

  GS_FN static Tray& own_tray() {
    __shared__ Tray tray;
    return tray;
  }

  GS_FN static void release() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

  // Where it exists, the one-sided fence saves a trip to memory.
  GS_FN static void acquire() {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 13
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    release();
#endif
  }

  template <bool Publishes>
  GS_FN double sum_of_blocks(Letter* letters, double own) const {
    constexpr int kAtOnce = 5;
    if (Publishes) release();
    const Letter sent = seal(__double_as_longlong(own));
    if (lane() == 0)
      asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(letters + block), "l"(sent.low),
                   "l"(sent.high)
                   : "memory");
    double total = 0;
    GS_ROLLED
    for (int first = lane(); first < blocks; first += kAtOnce * kSlice) {
      Letter got[kAtOnce];
      for (bool complete = false; !complete;) {
        repeat<kAtOnce>([&](int n) {
          got[n] = seal(0);
          if (first + n * kSlice < blocks) {
            asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                         : "=l"(got[n].low), "=l"(got[n].high)
                         : "l"(letters + first + n * kSlice)
                         : "memory");
          }
        });
        complete = true;
        repeat<kAtOnce>([&](int n) { complete &= is_current(got[n]); });
      }
      repeat<kAtOnce>([&](int n) { total += __longlong_as_double(open(got[n])); });
    }
    total = sum_of_lanes(total);
    if (Publishes) acquire();
    return total;
  }
};

}  // namespace gs::crew

// Crews of several blocks are few, so each takes one problem after another.
#define GS_CREW_KERNEL(Body, Arguments)                                                    \
  extern "C" __global__ void __launch_bounds__(gs::kMostThreads, 1)                        \
      gs_kernel(const Arguments arguments, const int crews) {                              \
    const int blocks = gs::kSpread ? arguments.blocks : 1;                                 \
    for (int number = blockIdx.x / blocks; number < crews; number += gridDim.x / blocks) { \
      Body::run(arguments, number, blockIdx.x % blocks);                                   \
      __syncthreads();                                                                     \
    }                                                                                      \
  }
