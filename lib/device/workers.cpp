#include "device/workers.hpp"

#include <algorithm>
#include <system_error>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "support/errors.hpp"

namespace gpusolve {
namespace {

// For the C library's functions. Only the pages that are touched take memory.
constexpr std::size_t kSpareStackBytes = 8 << 20;

// A field that decays would otherwise slow a hundredfold among the subnormal numbers.
void flush_subnormals_in_this_thread() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

}  // namespace

void Workers::end_threads() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  started_.notify_all();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  threads_.clear();
  closing_ = false;
}

void Workers::run(long long count, std::size_t stack_bytes, const std::function<void(long long)>& task) {
  if (stack_bytes > stack_bytes_) {
    end_threads();
    stack_bytes_ = stack_bytes;
  }
  const int threads = static_cast<int>(std::min<long long>(most_, count));
  while (std::ssize(threads_) < threads) add_thread();
  std::unique_lock lock(mutex_);
  task_ = &task;
  next_ = 0;
  count_ = count;
  wanted_ = busy_ = threads;
  started_.notify_all();
  finished_.wait(lock, [&] { return busy_ == 0; });
}

void Workers::add_thread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes_ + kSpareStackBytes);
  const auto entry = [](void* workers) -> void* {
    static_cast<Workers*>(workers)->serve();
    return nullptr;
  };
  pthread_t thread{};
  const int failure = pthread_create(&thread, &attributes, entry, this);
  pthread_attr_destroy(&attributes);
  if (failure != 0) {
    throw MachineFailure("cannot start thread {}: {}. Try fewer --threads", threads_.size() + 1,
                         std::generic_category().message(failure));
  }
  threads_.push_back(thread);
}

void Workers::serve() {
  flush_subnormals_in_this_thread();
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return closing_ || wanted_ > 0; });
    if (closing_) return;
    --wanted_;
    lock.unlock();
    for (long long n = next_++; n < count_; n = next_++) (*task_)(n);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace gpusolve
