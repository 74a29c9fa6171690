// Crews on the CPU.
#pragma once

#include <sched.h>

namespace gs::crew {

constexpr int kOwn = kSlice;

GS_FN int lane() { return 0; }
GS_FN int warp() { return 0; }
GS_FN int warps() { return 1; }
GS_FN void block_barrier() {}
GS_FN char* on_chip() { return nullptr; }
GS_FN double sum_of_lanes(double value) { return value; }

template <class T>
GS_FN T stream(const T* place) {
  return *place;
}

struct Crew : Mailbox {
  template <bool Publishes, int Count>
  GS_FN void sum(double (&values)[Count]) {
    if (blocks == 1) return;
    ++meetings;
    for (int n = 0; n < Count; ++n) {
      const Letter letter = seal(__builtin_bit_cast(unsigned long long, values[n]));
      __atomic_store_n(&row(n)[block].low, letter.low, __ATOMIC_RELEASE);
      __atomic_store_n(&row(n)[block].high, letter.high, __ATOMIC_RELEASE);
    }
    for (int n = 0; n < Count; ++n) {
      values[n] = 0;
      for (int other = 0; other < blocks; ++other) values[n] += await(row(n)[other]);
    }
  }

 private:
  double await(const Letter& place) const {
    constexpr int kPatientLooks = 2000;
    for (long long looks = 0;; ++looks) {
      const Letter letter = {__atomic_load_n(&place.low, __ATOMIC_ACQUIRE),
                             __atomic_load_n(&place.high, __ATOMIC_ACQUIRE)};
      if (is_current(letter)) return __builtin_bit_cast(double, open(letter));
      // The other thread may be waiting for this core.
      if (looks > kPatientLooks) sched_yield();
    }
  }
};

}  // namespace gs::crew

#define GS_CREW_KERNEL(Body, Arguments)                                     \
  extern "C" void gs_kernel(const void* bytes, int task) {                  \
    const Arguments arguments = *static_cast<const Arguments*>(bytes);      \
    Body::run(arguments, task / arguments.blocks, task % arguments.blocks); \
  }
