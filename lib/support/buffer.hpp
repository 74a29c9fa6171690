#pragma once

#include <memory>
#include <vector>

namespace gpusolve {

template <class T>
struct UninitializedAllocator : std::allocator<T> {
  UninitializedAllocator() = default;
  template <class U>
  UninitializedAllocator(const UninitializedAllocator<U>& /*other*/) {}

  template <class U, class... Arguments>
  void construct(U* place, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      std::construct_at(place, std::forward<Arguments>(arguments)...);
    }
  }
};

// A vector whose new numbers are not zeroed, so that the threads that fill it are the first to touch it.
template <class T>
using Buffer = std::vector<T, UninitializedAllocator<T>>;

}  // namespace gpusolve
