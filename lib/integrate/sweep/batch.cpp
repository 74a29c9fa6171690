#include "integrate/sweep/batch.hpp"

#include "support/rounding.hpp"

namespace gpusolve {

template <class T>
T* Batch::allocate(std::size_t count) {
  return reinterpret_cast<T*>(memory_.emplace_back(station_.device.allocate(count * sizeof(T))).get());
}

template <class T>
T* Batch::upload(T* to, const std::vector<T>& values) {
  campaign_.clocks.transfer.time(
      [&] { station_.device.upload(to, values.data(), values.size() * sizeof(T)); });
  return to;
}

Batch::Batch(Campaign& campaign, const Station& station)
    : campaign_(campaign), station_(station), mover_(campaign, station.device) {
  const Problem& problem = campaign.problem;
  const Tiling& tiling = station.tiling;
  const long long runs = tiling.batch_runs;
  arguments_.constants = device_constants_ = allocate<double>(runs * campaign.program.constants().size());
  arguments_.outputs =
      upload(allocate<gs::Output>(problem.schedule.outputs.size()), problem.schedule.outputs);
  if (problem.method.is_spectral()) {
    const std::vector<gs::Root> roots = transform_table(problem.grid.points, campaign.plan.transform);
    arguments_.roots = upload(allocate<gs::Root>(roots.size()), roots);
  }
  arguments_.records = allocate<gs::Record>(runs);
  arguments_.states = allocate<std::byte>(runs * tiling.state_bytes * gs::kCopies);
  arguments_.peaks = allocate<std::byte>(runs * problem.unknowns.size() * problem.scalar_bytes());
  arguments_.tables = allocate<std::byte>(runs * tiling.field_bytes * campaign.program.tables());
  arguments_.symbols = allocate<std::byte>(runs * tiling.field_bytes * campaign.program.symbols());
  arguments_.snapshots = allocate<std::byte>(runs * tiling.state_bytes * tiling.window_outputs);
  arguments_.data = station.data.arrays();
  arguments_.start = problem.schedule.start;
  arguments_.max_steps = problem.schedule.max_steps;
  arguments_.output_count = static_cast<int>(problem.schedule.outputs.size());
}

void Batch::start(Assignment assignment) {
  assignment_ = std::move(assignment);
  runs_ = std::ssize(assignment_.places);
  arguments_.runs = static_cast<int>(round_up(runs_, campaign_.plan.runs_per_group()));
  gs::Record fresh{};
  fresh.origin = arguments_.start;
  fresh.status = gs::kUnfinished;
  records_.assign(slots(), fresh);
  upload_constants();
  // Suspended runs need it too, for their tables.
  launch(kStart);
  if (!assignment_.suspended.empty()) resume();
  open_window({});
}

void Batch::upload_constants() {
  RunValues values_of(campaign_.problem.sweep, campaign_.program.constants());
  constants_.resize(campaign_.program.constants().size() * slots());
  for (long long slot = 0; slot < slots(); ++slot) {
    const auto values = values_of(campaign_.selection.run_at(assignment_.places[std::min(slot, runs_ - 1)]));
    for (std::size_t n = 0; n < values.size(); ++n) constants_[n * slots() + slot] = values[n];
  }
  upload(device_constants_, constants_);
}

void Batch::resume() {
  std::vector<const std::byte*> values(slots());
  for (long long slot = 0; slot < slots(); ++slot) {
    const SuspendedRun& run = *assignment_.suspended[std::min(slot, runs_ - 1)];
    records_[slot] = run.record;
    values[slot] = run.values.data();
  }
  upload(arguments_.records, records_);
  mover_.upload(arguments_, values);
}

double Batch::launch(KernelRole role, int times) {
  campaign_.halt.throw_if_overdue();
  return campaign_.clocks.compute.time(
      [&] { station_.kernels[role]->run(&arguments_, times * slots() / campaign_.plan.runs_per_group()); });
}

void Batch::open_page(const PageRange& page, const PageMemory& memory) {
  arguments_.frames = {memory.frames, page.frames.first, page.frames.count};
  arguments_.samples = {memory.samples, page.samples.first, page.samples.count};
  arguments_.final = page.final;
}

void Batch::open_window(OutputRange outputs) {
  arguments_.window_first = outputs.first;
  arguments_.window_count = outputs.count;
  take_census();
}

double Batch::advance(int budget) {
  arguments_.budget = budget;
  const double seconds = launch(kAdvance);
  campaign_.clocks.transfer.time([&] {
    station_.device.download(records_.data(), arguments_.records, records_.size() * sizeof(gs::Record));
  });
  take_census();
  return seconds;
}

void Batch::observe() { launch(kObserve, arguments_.window_count); }

double Batch::share_of(long long slot) const {
  const double stop = constants_[gs::kStopTime * slots() + slot];
  return (gs::time_reached(records_[slot]) - arguments_.start) / (stop - arguments_.start);
}

void Batch::take_census() {
  const long long group = campaign_.plan.runs_per_group();
  Census census;
  for (long long slot = 0, next_group = 0; slot < runs_; ++slot) {
    const gs::Record& record = records_[slot];
    const bool ended = record.status != gs::kUnfinished && record.status != gs::kSuspended;
    census.any_ended |= ended;
    census.known_outputs = std::max(census.known_outputs, ended ? arguments_.output_count : record.output);
    census.covered += ended ? 1 : share_of(slot);
    if (record.status != gs::kUnfinished) continue;
    census.any_unfinished = true;
    if (record.output >= arguments_.window_first + arguments_.window_count) continue;
    ++census.runs_on_way;
    if (slot < next_group) continue;
    ++census.groups_on_way;
    next_group = round_up(slot + 1, group);
  }
  census_ = census;
}

void Batch::suspend_before(int output) {
  const std::size_t bytes = suspended_bytes(campaign_.problem, campaign_.plan);
  std::vector<std::byte*> values(slots());
  for (long long slot = 0; slot < slots(); ++slot) {
    gs::Record& record = records_[slot];
    if (record.status != gs::kUnfinished || record.output >= output) continue;
    if (slot < runs_) {
      auto run = std::make_shared<SuspendedRun>(
          SuspendedRun{assignment_.places[slot], record, share_of(slot), std::vector<std::byte>(bytes)});
      values[slot] = run->values.data();
      suspended_.push_back(std::move(run));
    }
    record.status = gs::kSuspended;
  }
  mover_.download(arguments_, values);
  take_census();
  if (census_.any_unfinished) upload(arguments_.records, records_);
}

Departure Batch::finish() {
  return {std::exchange(assignment_, {}).places,
          {records_.begin(), records_.begin() + runs_},
          std::exchange(suspended_, {})};
}

}  // namespace gpusolve
