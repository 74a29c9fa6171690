#include "integrate/sweep/batch.hpp"

#include <cmath>

#include "support/interrupt.hpp"
#include "support/rounding.hpp"
#include "support/stopwatch.hpp"

namespace gpusolve {
namespace {

constexpr double kFastestGrowth = 8;  // of a slice
constexpr double kLongestSlice = 1e9;

int as_budget(double steps) { return static_cast<int>(std::clamp(steps, 1.0, kLongestSlice)); }

}  // namespace

template <class T>
T* Batch::allocate(std::size_t count) {
  return reinterpret_cast<T*>(memory_.emplace_back(campaign_.device.allocate(count * sizeof(T))).get());
}

template <class T>
const T* Batch::upload_new(const std::vector<T>& values) {
  T* memory = allocate<T>(values.size());
  timing_.transfer +=
      seconds_taken([&] { campaign_.device.upload(memory, values.data(), values.size() * sizeof(T)); });
  return memory;
}

Batch::Batch(const Campaign& campaign, Timing& timing) : campaign_(campaign), timing_(timing) {
  const Problem& problem = campaign.problem;
  const long long runs = campaign.tiling.batch_runs;
  const Tiling& tiling = campaign.tiling;
  arguments_.constants = device_constants_ = allocate<double>(runs * campaign.program.constants().size());
  arguments_.outputs = upload_new(problem.schedule.outputs);
  if (problem.method.is_spectral())
    arguments_.roots = upload_new(transform_table(problem.grid.points, campaign.plan.transform));
  arguments_.records = allocate<gs::Record>(runs);
  arguments_.states = allocate<std::byte>(runs * tiling.state_bytes * gs::kCopies);
  arguments_.peaks = allocate<std::byte>(runs * problem.unknowns.size() * problem.scalar_bytes());
  arguments_.tables = allocate<std::byte>(runs * tiling.field_bytes * campaign.program.tables());
  arguments_.symbols = allocate<std::byte>(runs * tiling.field_bytes * campaign.program.symbols());
  arguments_.snapshots = allocate<std::byte>(runs * tiling.state_bytes * tiling.window_outputs);
  arguments_.start = problem.schedule.start;
  arguments_.max_steps = problem.schedule.max_steps;
  arguments_.output_count = static_cast<int>(problem.schedule.outputs.size());
  arguments_.budget = as_budget(campaign.slice_seconds * campaign.device.capacity().point_steps_per_second /
                                2 / (runs * problem.grid.points * problem.fields()));
}

void Batch::start(long long first_run) {
  first_run_ = first_run;
  runs_ = std::min(campaign_.tiling.batch_runs, campaign_.problem.sweep.runs() - first_run);
  arguments_.runs = static_cast<int>(round_up(runs_, campaign_.plan.runs_per_group()));
  records_.resize(arguments_.runs);
  upload_constants();
  launch(kStart, arguments_.runs / campaign_.plan.runs_per_group());
}

void Batch::upload_constants() {
  RunValues values_of(campaign_.problem.sweep, campaign_.program.constants());
  constants_.resize(campaign_.program.constants().size() * arguments_.runs);
  for (long long run = 0; run < arguments_.runs; ++run) {
    const std::span<const double> values = values_of(first_run_ + std::min(run, runs_ - 1));
    for (std::size_t n = 0; n < values.size(); ++n) constants_[n * arguments_.runs + run] = values[n];
  }
  timing_.transfer += seconds_taken([&] {
    campaign_.device.upload(device_constants_, constants_.data(), constants_.size() * sizeof(double));
  });
}

double Batch::launch(KernelRole role, long long groups) {
  stop_if_interrupted();
  const double seconds = seconds_taken([&] { campaign_.kernels[role]->run(&arguments_, groups); });
  timing_.compute += seconds;
  return seconds;
}

void Batch::fill_page(const PageRange& page, const PageMemory& memory,
                      const std::function<void(double)>& after_slice) {
  arguments_.frames = {memory.frames, page.frames.first, page.frames.count};
  arguments_.samples = {memory.samples, page.samples.first, page.samples.count};
  arguments_.final = page.final;
  const int end = page.outputs.first + page.outputs.count;
  for (int first = page.outputs.first; first < end; first += campaign_.tiling.window_outputs) {
    arguments_.window_first = first;
    arguments_.window_count = std::min(campaign_.tiling.window_outputs, end - first);
    if (!page.final) finish_window(after_slice);
    launch(kObserve, static_cast<long long>(arguments_.window_count) * arguments_.runs /
                         campaign_.plan.runs_per_group());
  }
}

void Batch::finish_window(const std::function<void(double)>& after_slice) {
  const auto is_on_its_way = [&](const gs::Record& record) {
    return record.status == gs::kUnfinished &&
           record.output < arguments_.window_first + arguments_.window_count;
  };
  for (bool unfinished = true; unfinished;) {
    const double seconds = launch(kAdvance, arguments_.runs / campaign_.plan.runs_per_group());
    timing_.transfer += seconds_taken([&] {
      campaign_.device.download(records_.data(), arguments_.records, records_.size() * sizeof(gs::Record));
    });
    unfinished = std::ranges::any_of(records_, is_on_its_way);
    // A slice that ended with the window says only whether it was too long.
    const double factor = std::min(campaign_.slice_seconds / seconds, unfinished ? kFastestGrowth : 1);
    arguments_.budget = as_budget(std::ceil(arguments_.budget * factor));
    after_slice(share_covered());
  }
}

double Batch::share_covered() const {
  double covered = 0;
  double whole = 0;
  for (long long run = 0; run < runs_; ++run) {
    const double stop = constants_[gs::kStopTime * padded_runs() + run];
    const double step = constants_[gs::kStepLimit * padded_runs() + run];
    const gs::Record& record = records_[run];
    covered += (gs::time_reached(record) - arguments_.start) / step;
    whole += ((record.status == gs::kUnfinished ? stop : gs::time_reached(record)) - arguments_.start) / step;
  }
  return whole > 0 ? covered / whole : 1;
}

}  // namespace gpusolve
