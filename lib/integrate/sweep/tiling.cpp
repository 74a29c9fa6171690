#include "integrate/sweep/tiling.hpp"

#include "support/rounding.hpp"

namespace gpusolve {
namespace {

// The states, the window and two pages have a quarter of the memory each.
constexpr std::size_t kShares = 4;
constexpr std::size_t kMostWindowBytes = 256 << 20;
constexpr std::size_t kMostHostBytes = 64 << 20;
constexpr long long kBusyLoadsPerBatch = 8;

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
      for (OutputRange* range : {&page.outputs, &page.frames, &page.samples})
        *range = {range->first + range->count, 0};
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

Tiling tile(const Problem& problem, const Program& program, const Plan& plan, const Capacity& capacity) {
  const Schedule& schedule = problem.schedule;
  const std::size_t share = capacity.memory_bytes / kShares;
  Tiling tiling{};
  tiling.field_bytes = static_cast<std::size_t>(plan.slots()) * problem.scalar_bytes();
  tiling.state_bytes = problem.fields() * tiling.field_bytes;
  tiling.frame_bytes = parts_of(problem.saves).size() * problem.grid.points * problem.scalar_bytes();
  tiling.sample_bytes = parts_of(problem.measures).size() * problem.scalar_bytes();
  const std::size_t host_bytes =
      sizeof(gs::Record) + (program.constants().size() + problem.parameters.size()) * sizeof(double);

  // A page that holds whole runs is written in one piece, which is worth a smaller batch but not an idle
  // device.
  const long long group = plan.runs_per_group();
  const long long busy_runs = divide_up(capacity.busy_lanes, plan.threads_per_group()) * group;
  const long long whole_runs =
      fitting(share, schedule.frames * tiling.frame_bytes + schedule.samples * tiling.sample_bytes);
  const long long most_runs = std::min(
      {std::clamp(whole_runs, busy_runs, busy_runs * kBusyLoadsPerBatch),
       fitting(share, gs::kCopies * tiling.state_bytes +
                          (program.tables() + program.symbols()) * tiling.field_bytes + host_bytes),
       fitting(share, tiling.frame_bytes + tiling.sample_bytes), fitting(kMostHostBytes, host_bytes)});
  const long long groups = divide_up(problem.sweep.runs(), group);
  tiling.batch_runs = group * divide_up(groups, divide_up(groups, std::max(1LL, most_runs / group)));

  tiling.window_outputs = static_cast<int>(std::clamp<long long>(
      fitting(std::min(share, kMostWindowBytes), tiling.batch_runs * tiling.state_bytes), 1,
      std::ssize(schedule.outputs)));
  cut_pages(tiling, schedule, share);
  if (problem.stop_when) {
    tiling.pages.push_back({{0, 1}, {0, 1}, {0, 1}, true});
    tiling.page_bytes = std::max<std::size_t>(tiling.page_bytes,
                                              tiling.batch_runs * (tiling.frame_bytes + tiling.sample_bytes));
  }
  return tiling;
}

}  // namespace gpusolve
