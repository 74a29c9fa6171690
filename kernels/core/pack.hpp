// A pack holds one number for each of several runs: a SIMD vector on the CPU, a plain scalar on the GPU.
#pragma once

#include "core/compiler.hpp"

namespace gs {

template <class T>
constexpr bool kIsPack = sizeof(T) > sizeof(double);

template <class T>
constexpr int width_of() {
  if constexpr (kIsPack<T>) {
    return sizeof(T) / sizeof(T{}[0]);
  } else {
    return 1;
  }
}

template <class T>
GS_FN auto element(T pack, [[maybe_unused]] int i) {
  if constexpr (kIsPack<T>) {
    return pack[i];
  } else {
    return pack;
  }
}

template <class T, class Value>
GS_FN void set_element(T& pack, [[maybe_unused]] int i, Value value) {
  if constexpr (kIsPack<T>) {
    pack[i] = value;
  } else {
    pack = value;
  }
}

template <class T>
GS_FN bool any_element(T flags) {
  bool found = false;
  for (int i = 0; i < width_of<T>(); ++i) found |= element(flags, i) != 0;
  return found;
}

// Changes precision, or spreads a scalar over a pack.
template <class To, class From>
GS_FN To as(From value) {
  if constexpr (!kIsPack<To>) {
    return static_cast<To>(value);
#ifndef __CUDACC__
  } else if constexpr (kIsPack<From>) {
    return __builtin_convertvector(value, To);
#endif
  } else {
    return static_cast<decltype(element(To{}, 0))>(value) - To{};
  }
}

}  // namespace gs
