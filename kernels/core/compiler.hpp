// What NVRTC and the system compiler spell differently.
#pragma once

#ifdef __CUDACC__
#define GS_FN __forceinline__
#define GS_INLINE
#define GS_APART __noinline__
#define GS_UNROLL _Pragma("unroll")
#define GS_ROLLED _Pragma("unroll 1")
#define GS_FOUR_AT_ONCE _Pragma("unroll 4")
#else
#define GS_FN inline __attribute__((always_inline))
#define GS_INLINE __attribute__((always_inline))
#define GS_APART __attribute__((noinline))
#define GS_UNROLL _Pragma("GCC unroll 64")
#define GS_ROLLED _Pragma("GCC unroll 1")
#define GS_FOUR_AT_ONCE GS_ROLLED
#endif

namespace gs {

// Calls body(0) .. body(Count - 1). Only an unrolled loop can index registers; a rolled one compiles faster.
template <int Count, bool Unrolled = true, class Body>
GS_FN void repeat(const Body& body) {
  if constexpr (Count == 1) {
    body(0);
  } else if constexpr (Unrolled && Count <= 64) {
    GS_UNROLL
    for (int i = 0; i < Count; ++i) body(i);
  } else {
    GS_ROLLED
    for (int i = 0; i < Count; ++i) body(i);
  }
}

template <class Body>
GS_APART void call_apart(const Body& body) {
  body();
}

// With Apart, the body is compiled once for all its callers, and what it touches lives in memory.
template <bool Apart, class Body>
GS_FN void call(const Body& body) {
  if constexpr (Apart) {
    call_apart(body);
  } else {
    body();
  }
}

}  // namespace gs
