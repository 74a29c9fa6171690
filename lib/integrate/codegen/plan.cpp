#include "integrate/codegen/plan.hpp"

#include <bit>

#include "support/rounding.hpp"

namespace gpusolve {
namespace {

int log2_of(int power_of_two) { return std::countr_zero(static_cast<unsigned>(power_of_two)); }

// The fewest passes, with the larger radices first. The last pass takes its butterflies in pairs.
std::vector<int> radices_for(int half, int modes_per_lane) {
  const int last = std::min(modes_per_lane, half) / 2;
  std::vector<int> radices;
  int bits = log2_of(half / last);
  for (int passes = divide_up(bits, log2_of(modes_per_lane)); passes > 0; --passes) {
    radices.push_back(1 << divide_up(bits, passes));
    bits -= log2_of(radices.back());
  }
  radices.push_back(last);
  return radices;
}

void plan_spectral(Plan& plan, const Workload& workload, const Target& target) {
  const int half = workload.points / 2;
  const bool single = workload.scalar_bytes == 4;
  // Sixteen modes to a lane need all its registers, and pay only where they leave a single exchange.
  const bool wide = target.is_gpu && workload.load == Load::kLight && (half == 64 || (single && half == 128));
  const int modes = std::min(half, wide ? 16 : 8);
  plan.lanes = half / modes;
  plan.per_lane = 2 * modes;
  plan.radices = radices_for(half, modes);
  if (!target.is_gpu) return;
  const bool heavy = workload.load == Load::kHeavy;
  plan.second_buffer = plan.radices.size() > 2;
  plan.shared_weights = single ? 0 : wide ? 5 : heavy ? 3 : 2;
  plan.shared_carries = wide && !single ? 1 : 0;

  const auto shared_bytes = [&] {
    const std::size_t buffers = 2 * modes * (plan.second_buffer ? 2.25 : 1.25);
    const std::size_t weights = plan.shared_weights * (modes + 1) * (heavy ? 2 : 1);
    return (buffers + weights + plan.shared_carries * 2 * modes + 4) * plan.threads_per_group() *
           workload.scalar_bytes;
  };
  while (shared_bytes() > target.shared_bytes && plan.shared_weights > 0) --plan.shared_weights;
  if (shared_bytes() > target.shared_bytes) plan.second_buffer = false;
}

void plan_differences(Plan& plan, const Workload& workload) {
  constexpr int kMostLanes = 512;
  const int most_per_lane = workload.load == Load::kHeavy ? 8 : 16;
  while (plan.lanes < kMostLanes && plan.lanes * most_per_lane < workload.points) plan.lanes *= 2;
  plan.per_lane = divide_up(workload.points, plan.lanes);
}

}  // namespace

Plan choose_plan(const Workload& workload, const Target& target) {
  Plan plan;
  plan.on_gpu = target.is_gpu;
  plan.width = target.is_gpu ? 1 : target.vector_bytes / workload.scalar_bytes;
  if (workload.spectral) {
    plan_spectral(plan, workload, target);
  } else {
    plan_differences(plan, workload);
  }
  return plan;
}

}  // namespace gpusolve
