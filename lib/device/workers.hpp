// The threads that run the CPU's kernels. A kernel keeps its runs on the stack, so theirs are made to
// measure.
#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace gpusolve {

class Workers {
 public:
  explicit Workers(int most) : most_(most) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { end_threads(); }

  int most() const { return most_; }
  // Calls task(0) .. task(count - 1), and waits for them.
  void run(long long count, std::size_t stack_bytes, const std::function<void(long long)>& task);

 private:
  void add_thread();
  void end_threads();
  void serve();

  int most_;
  std::size_t stack_bytes_ = 0;
  std::vector<pthread_t> threads_;
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const std::function<void(long long)>* task_ = nullptr;
  std::atomic<long long> next_ = 0;
  long long count_ = 0;
  int wanted_ = 0;  // threads that have yet to join in
  int busy_ = 0;
  bool closing_ = false;
};

}  // namespace gpusolve
