#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace gpusolve {

// Large pages make the first touch of a large array several times as fast.
inline void advise_large_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t kLargePage = 2 << 20;
  if (std::align(kLargePage, kLargePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
}

template <class T>
struct UninitializedAllocator : std::allocator<T> {
  UninitializedAllocator() = default;
  template <class U>
  UninitializedAllocator(const UninitializedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* memory = std::allocator<T>::allocate(count);
    advise_large_pages(memory, count * sizeof(T));
    return memory;
  }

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
