#pragma once

#include <mutex>

#include "support/stopwatch.hpp"

namespace gpusolve {

// Counts the time in which at least one thread is at some kind of work.
class BusyClock {
 public:
  // Returns how long this call took.
  template <class Work>
  double time(Work work) {
    const Visit visit(*this);
    return seconds_taken(work);
  }

  double seconds() const {
    const std::lock_guard lock(mutex_);
    return seconds_ + (busy_ > 0 ? since_.seconds() : 0);
  }

 private:
  class Visit {
   public:
    explicit Visit(BusyClock& clock) : clock_(clock) {
      const std::lock_guard lock(clock.mutex_);
      if (clock.busy_++ == 0) clock.since_ = {};
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      const std::lock_guard lock(clock_.mutex_);
      if (--clock_.busy_ == 0) clock_.seconds_ += clock_.since_.seconds();
    }

   private:
    BusyClock& clock_;
  };

  mutable std::mutex mutex_;
  int busy_ = 0;
  Stopwatch since_;
  double seconds_ = 0;
};

struct Clocks {
  BusyClock compute, transfer, write;
};

}  // namespace gpusolve
