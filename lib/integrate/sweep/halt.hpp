// Tells all threads of a sweep to end early, after a signal or a failure.
#pragma once

#include <exception>
#include <mutex>

#include "support/stopwatch.hpp"

namespace gpusolve {

class Halt {
 public:
  // Work that throws is the cause of a halt, unless there is one already.
  template <class Work>
  void guard(Work work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (cause_) return;
      cause_ = std::current_exception();
      since_ = {};
    }
  }

  bool is_requested() const {
    const std::lock_guard lock(mutex_);
    return cause_ != nullptr;
  }

  void throw_if_requested() const { throw_after(0); }
  // On a slow disk the runs in hand are given up, so that the program still ends within two seconds.
  void throw_if_overdue() const { throw_after(1); }

 private:
  void throw_after(double seconds) const {
    const std::lock_guard lock(mutex_);
    if (cause_ && since_.seconds() >= seconds) std::rethrow_exception(cause_);
  }

  mutable std::mutex mutex_;
  std::exception_ptr cause_;
  Stopwatch since_;
};

}  // namespace gpusolve
