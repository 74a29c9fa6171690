#include "integrate/sweep/tiling.hpp"

#include "integrate/sweep/state_mover.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

// The states, the window and two pages have a quarter of a worker's memory each.
constexpr std::size_t kShares = 4;
constexpr std::size_t kMostWindowBytes = 256 << 20;
// A batch may have to be suspended and stored within a second.
constexpr std::size_t kMostSuspendedBytes = 24 << 20;
// A batch fills the device this many times at most, or more often if its runs are tiny.
constexpr long long kMostLoads = 64, kMostValuesInLoads = 16384;

long long fitting(std::size_t room, std::size_t each) {
  return static_cast<long long>(room / std::max<std::size_t>(each, 1));
}

void cut_pages(Tiling& tiling, const Schedule& schedule, std::size_t room) {
  std::size_t bytes = 0;
  PageRange page;
  for (const gs::Output& output : schedule.outputs) {
    const std::size_t more = tiling.batch_runs * ((output.frame >= 0 ? tiling.frame_bytes : 0) +
                                                  (output.sample >= 0 ? tiling.sample_bytes : 0));
    if (bytes > 0 && more > 0 && bytes + more > room) {
      tiling.pages.push_back(page);
      for (OutputRange* range : {&page.outputs, &page.frames, &page.samples}) *range = {range->end(), 0};
      bytes = 0;
    }
    ++page.outputs.count;
    page.frames.count += output.frame >= 0 ? 1 : 0;
    page.samples.count += output.sample >= 0 ? 1 : 0;
    bytes += more;
    tiling.page_bytes = std::max(tiling.page_bytes, bytes);
  }
  tiling.pages.push_back(page);
}

}  // namespace

Tiling tile(const Problem& problem, const Program& program, const Plan& plan, long long runs,
            const Capacity& capacity, long long groups_at_once) {
  const Schedule& schedule = problem.schedule;
  const long long group = plan.runs_per_group();
  const long long groups = divide_up(runs, group);
  Tiling tiling{};
  // Two loads are quickest in one launch.
  tiling.workers = groups > 2 * groups_at_once && plan.blocks == 1 ? capacity.streams : 1;
  const std::size_t share = capacity.memory_bytes / tiling.workers / kShares;
  tiling.field_bytes = static_cast<std::size_t>(plan.slots()) * problem.scalar_bytes();
  tiling.state_bytes = problem.fields() * tiling.field_bytes;
  tiling.frame_bytes = parts_of(problem.saves).size() * problem.grid.points * problem.scalar_bytes();
  tiling.sample_bytes = parts_of(problem.measures).size() * problem.scalar_bytes();
  const std::size_t record_bytes = sizeof(gs::Record) + program.constants().size() * sizeof(double);
  const std::size_t output_bytes = tiling.frame_bytes + tiling.sample_bytes;

  // A page that holds whole runs is written in one piece, which is worth a smaller batch but not an idle
  // device: any two workers fill it.
  const long long load = divide_up(groups_at_once, divide_up(tiling.workers, 2)) * group;
  const long long wanted_runs =
      std::min({fitting(share, schedule.frames * tiling.frame_bytes + schedule.samples * tiling.sample_bytes),
                fitting(kMostSuspendedBytes, suspended_bytes(problem, plan) + record_bytes),
                load * std::max(kMostLoads, kMostValuesInLoads / plan.slots() / problem.fields())});
  const long long most_runs =
      std::min({std::max(wanted_runs, load), fitting(share, output_bytes),
                fitting(share, gs::kCopies * tiling.state_bytes +
                                   (program.tables() + program.symbols()) * tiling.field_bytes +
                                   record_bytes + (problem.stop_when ? output_bytes : 0))});
  const long long batches = round_up(divide_up(groups, std::max(1LL, most_runs / group)), tiling.workers);
  tiling.batch_runs = group * divide_up(groups, batches);

  tiling.window_outputs = static_cast<int>(std::clamp<long long>(
      fitting(std::min(share, kMostWindowBytes), tiling.batch_runs * tiling.state_bytes), 1,
      std::ssize(schedule.outputs)));
  cut_pages(tiling, schedule, share);
  if (problem.stop_when) tiling.pages.push_back({{0, 1}, {0, 1}, {0, 1}, true});
  return tiling;
}

}  // namespace gpusolve
