#include "integrate/codegen/plan.hpp"

#include <bit>

#include "support/rounding.hpp"

namespace gpusolve {
namespace {

// What is left of a GPU thread's 255 registers beside addresses and counters.
constexpr int kFreeRegisterBytes = 4 * 222;
// A CPU's pack narrows when its state would be larger than this.
constexpr std::size_t kLargestWidePack = 2 << 20;
constexpr int kNarrowestVectorBytes = 16;

int wanted_modes(const Workload& workload, const Target& target) {
  if (!target.is_gpu) return 8;
  const bool single = workload.scalar_bytes == 4;
  // Sixteen modes to a lane need all its registers, and pay only where they leave a single exchange.
  const bool light = workload.load.one_round_trip && workload.load.weight_numbers == 1;
  if (light && (workload.points == 128 || (single && workload.points == 256))) return 16;
  if (light) return 11;
  return workload.fields * workload.scalar_bytes <= 16 ? 8 : 4;
}

// Arrays move from registers to shared memory, weights first, until the rest fits.
void place_arrays(Plan& plan, const Workload& workload, const Target& target) {
  const int threads = plan.threads_per_group() / plan.blocks;
  const int state = plan.per_lane * workload.fields;
  const int table = (plan.transform.modes + 1) * workload.load.weight_numbers;
  const int movable_carries = workload.load.weight_tables > 1 ? 2 : 0;
  int excess = 3 * state + plan.transform.twiddle_numbers() + workload.load.weight_tables * table -
               kFreeRegisterBytes * std::min(threads, kFullSizeThreads) / threads / workload.scalar_bytes;

  // At least half of a processor's threads must find room. Some is left for the teams' mail and for the
  // driver.
  const int sharing_threads = plan.blocks > 1 ? kFullSizeThreads : std::max(threads, kFullSizeThreads / 2);
  const auto buffer =
      plan.blocks > 1 ? 0 : static_cast<int>(divide_up(3 * plan.transform.length, plan.lanes)) + 4;
  int room = static_cast<int>(target.shared_bytes / workload.scalar_bytes / sharing_threads) - 8 - buffer;
  const auto moves = [&](int numbers) {
    if (excess <= 0 || numbers > room) return false;
    excess -= numbers;
    room -= numbers;
    return true;
  };
  while (plan.shared_weights < workload.load.weight_tables && moves(table)) ++plan.shared_weights;
  while (plan.shared_carries < movable_carries && moves(state)) ++plan.shared_carries;
  if (plan.transform.radices.size() == 2 || buffer <= room)
    plan.row_strides = row_strides(plan.transform, workload.scalar_bytes);
}

void plan_differences(Plan& plan, const Workload& workload, const Target& target) {
  const int roomy = workload.load.wide_band ? 8 : 16;
  const int most_per_lane =
      std::max(roomy / static_cast<int>(std::bit_ceil(static_cast<unsigned>(workload.fields))), 4);
  const int most_lanes =
      target.is_gpu ? std::max(kMostThreads, target.processors * kFullSizeThreads) : workload.points;
  while (2 * plan.lanes <= most_lanes && plan.lanes * most_per_lane < workload.points &&
         divide_up(workload.points, 2 * plan.lanes) >= workload.load.fewest_per_lane) {
    plan.lanes *= 2;
  }
  plan.per_lane = static_cast<int>(divide_up(workload.points, plan.lanes));
}

}  // namespace

Plan choose_plan(const Workload& workload, const Target& target) {
  Plan plan;
  plan.on_gpu = target.is_gpu;
  const bool spectral = workload.load.weight_tables > 0;
  if (spectral) {
    plan.transform =
        plan_transform(workload.points, workload.scalar_bytes, wanted_modes(workload, target), target);
    plan.lanes = plan.transform.lanes;
    plan.per_lane = 2 * plan.transform.modes;
  } else {
    plan_differences(plan, workload, target);
  }
  if (!target.is_gpu) {
    const bool large =
        static_cast<std::size_t>(workload.points) * workload.fields * target.vector_bytes > kLargestWidePack;
    plan.width = (large ? kNarrowestVectorBytes : target.vector_bytes) / workload.scalar_bytes;
    return plan;
  }
  if (plan.lanes > kMostThreads) {
    plan.blocks = plan.lanes / kSpreadThreads;
    plan.groups_at_once = std::max(1, target.processors * kFullSizeThreads / plan.lanes);
  }
  if (spectral) place_arrays(plan, workload, target);
  return plan;
}

}  // namespace gpusolve
