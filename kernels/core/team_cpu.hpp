// Teams on the CPU. kBackwards turns the lanes round and poisons shared memory: a kernel with a missing
// barrier then gives another result.
#pragma once

namespace gs {

template <class T>
using PerLane = T[kLanes];

template <class T, int Count, bool InShared>
class Column {
 public:
  struct Shared {};
  GS_FN explicit Column(Shared& /*shared*/) {}
  GS_FN T& operator()(int lane, int i) { return cells_[lane][i]; }

 private:
  T cells_[kLanes][Count];
};

template <class T, int Count>
struct TeamArray {
  T cells[Count];
  GS_FN T* own() { return cells; }
};

namespace team {

GS_FN void barrier() {}

template <class Phase>
GS_FN void local(const Phase& phase) {
  GS_ROLLED
  for (int turn = 0; turn < kLanes; ++turn) phase(kBackwards ? kLanes - 1 - turn : turn);
}

template <class Phase>
GS_FN void each(const Phase& phase) {
  local(phase);
}

template <class Work>
GS_FN void leader(const Work& work) {
  work();
}

template <int Count, class Give, class Take>
GS_FN void shift(int by, const Give& give, const Take& take) {
  decltype(give(0, 0)) mail[kLanes][Count];
  local([&](int lane) GS_INLINE { repeat<Count>([&](int i) GS_INLINE { mail[lane][i] = give(lane, i); }); });
  local([&](int lane) GS_INLINE {
    repeat<Count>([&](int i) GS_INLINE { take(lane, i, mail[(lane + by) & (kLanes - 1)][i]); });
  });
}

template <class Combine, class Give>
GS_FN auto reduce(const Combine& combine, const Give& give) {
  decltype(give(0)) parts[kLanes];
  local([&](int lane) GS_INLINE { parts[lane] = give(lane); });
  for (int by = 1; by < kLanes; by *= 2) {
    for (int lane = 0; lane + by < kLanes; lane += 2 * by)
      parts[lane] = combine(parts[lane], parts[lane + by]);
  }
  return parts[0];
}

GS_FN int group_min(int value) { return value; }

GS_FN bool group_any(bool flag) { return flag; }

}  // namespace team
}  // namespace gs

#define GS_KERNEL(Body, Arguments)                                       \
  extern "C" void gs_kernel(const void* arguments, int group) {          \
    Body::Shared shared;                                                 \
    if (gs::kBackwards) __builtin_memset(&shared, 0xff, sizeof shared);  \
    Body::run(shared, *static_cast<const Arguments*>(arguments), group); \
  }
