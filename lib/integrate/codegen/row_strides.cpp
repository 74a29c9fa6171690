// Counts bank conflicts by playing through the accesses of fft/layout.hpp.
#include <algorithm>
#include <functional>

#include "integrate/codegen/transform_plan.hpp"

namespace gpusolve {
namespace {

constexpr int kBytesAtOnce = 128;

// The turns that shared memory takes when lane n reaches for address(n), for n below `busy`.
int turns_taken(int lanes, int busy, int banks, const std::function<int(int)>& address) {
  int turns = 0;
  for (int first = 0; first < std::clamp(lanes, kWarp, kMostThreads); first += banks) {
    std::vector<int> queues(banks);
    for (int thread = first; thread < first + banks; ++thread) {
      if (thread % lanes < busy) ++queues[(thread / lanes * (lanes % 16) + address(thread % lanes)) % banks];
    }
    turns += std::ranges::max(queues);
  }
  return turns;
}

}  // namespace

std::vector<int> row_strides(const TransformPlan& plan, int scalar_bytes) {
  const int banks = kBytesAtOnce / (2 * scalar_bytes);
  std::vector<int> strides;
  int lows = 1;
  for (std::size_t pass = 0; pass + 1 < plan.radices.size(); lows *= plan.radices[pass++]) {
    const int radix = plan.radices[pass];
    const int next = plan.radices[pass + 1];
    const int row = lows * radix;
    const auto cost = [&](int stride) {
      return radix * turns_taken(plan.lanes, plan.length / radix, banks,
                                 [&](int n) { return n % lows + stride * (n / lows); }) +
             next * turns_taken(plan.lanes, plan.length / next, banks,
                                [&](int n) { return n % row + stride * next * (n / row); });
    };
    int best = row;
    // Device memory has no banks.
    for (int stride = row + 1; stride < row + std::min(banks, row / 2 + 1) && plan.lanes <= kMostThreads;
         ++stride) {
      if (cost(stride) < cost(best)) best = stride;
    }
    strides.push_back(best);
  }
  return strides;
}

}  // namespace gpusolve
