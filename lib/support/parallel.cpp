#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "support/interrupt.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

int thread_limit = 0;

}  // namespace

int available_threads() {
  if (thread_limit > 0) return thread_limit;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

void limit_threads(int most) { thread_limit = most; }

void in_parallel(long long count, long long piece, const std::function<void(long long, long long)>& work) {
  const long long pieces = divide_up(count, piece);
  std::vector<std::exception_ptr> failures(pieces);
  std::atomic<long long> next = 0;
  const auto serve = [&] {
    for (long long n = next++; n < pieces; n = next++) {
      try {
        stop_if_interrupted();
        work(n * piece, std::min(count, (n + 1) * piece));
      } catch (...) {
        failures[n] = std::current_exception();
        next = pieces;
      }
    }
  };
  std::vector<std::future<void>> helpers;
  for (long long n = std::min<long long>(available_threads(), pieces); n > 1; --n)
    helpers.push_back(std::async(std::launch::async, serve));
  serve();
  helpers.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace gpusolve
