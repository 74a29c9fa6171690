// Signals that ask the program to end are noted, and acted on where it is safe.
#pragma once

#include <future>
#include <thread>

namespace gpusolve {

// Launchers often send a signal twice, so a second one does not cut the saving short.
void catch_interrupts();

bool is_interrupted();
// Throws an Error with the exit code 128 + signal.
void stop_if_interrupted();

// Work that cannot be stopped, but can be left behind. It must own all that it uses.
template <class Result>
class Errand {
 public:
  template <class Work>
  explicit Errand(Work work) {
    std::packaged_task<Result()> task(std::move(work));
    result_ = task.get_future();
    std::thread(std::move(task)).detach();
  }
  Errand(Errand&&) noexcept = default;
  ~Errand() {
    while (result_.valid() && !is_ready() && !is_interrupted()) {
    }
    // Work that notices the signal has a moment to tidy up.
    if (result_.valid()) result_.wait_for(std::chrono::milliseconds(200));
  }

  Result get() {
    while (!is_ready()) stop_if_interrupted();
    return result_.get();
  }

 private:
  bool is_ready() const {
    return result_.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  }

  std::future<Result> result_;
};

}  // namespace gpusolve
