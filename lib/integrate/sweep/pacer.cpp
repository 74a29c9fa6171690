#include "integrate/sweep/pacer.hpp"

#include <cmath>

namespace gpusolve {
namespace {

constexpr double kFastestGrowth = 8;  // of a slice
constexpr double kLongestSlice = 1e9;
// Where runs end early, a slice is this share of the batch's age, so the gaps that they leave are soon seen.
constexpr double kWatchfulShare = 0.25;
// Each launch prepares its scheme anew, and has all records copied.
constexpr double kFewestWatchfulSteps = 64;
constexpr double kShortestWatchfulSeconds = 1e-3, kWatchfulSecondsARun = 3e-8;
constexpr double kUnevenSteps = 1.1;
constexpr double kNotableIdleShare = 0.1;
// What suspending and resuming cost, less what another worker's kernels hide.
constexpr double kRegroupSeconds = 2e-4, kRegroupSecondsARun = 2e-7, kRegroupSecondsAByte = 1e-10;

// A step of a few runs takes nearly as long as one of all that the device can hold. Many fields leave the
// registers, and cost more each.
double first_guess(const Campaign& campaign, const Station& station) {
  const double load = 1.0 * station.kernels[kAdvance]->groups_at_once() * campaign.plan.runs_per_group();
  const double fields = campaign.problem.fields();
  return load * campaign.problem.grid.points * fields * std::max(fields, 2.0) /
         station.capacity.point_steps_per_second;
}

}  // namespace

Pacer::Pacer(const Campaign& campaign, const Station& station)
    : campaign_(campaign),
      tiling_(station.tiling),
      groups_at_once_(static_cast<double>(station.kernels[kAdvance]->groups_at_once())),
      fewest_useful_groups_(
          std::min(groups_at_once_ / std::min(station.capacity.streams, 2),
                   static_cast<double>(tiling_.batch_runs) / campaign.plan.runs_per_group())),
      seconds_a_step_(first_guess(campaign, station)),
      regroup_seconds_a_run_(kRegroupSecondsARun +
                             kRegroupSecondsAByte * suspended_bytes(campaign.problem, campaign.plan)),
      expects_thinning_(campaign.problem.stop_when.has_value()) {}

double Pacer::loads(const Census& census) const {
  return std::max(1.0, census.groups_on_way / groups_at_once_);
}

int Pacer::budget(const Census& census) const {
  const double step_seconds = seconds_a_step_ * loads(census);
  double seconds = campaign_.pace.slice_seconds;
  if (expects_thinning_ &&
      (census.groups_on_way > fewest_useful_groups_ || campaign_.queue.demand().waiting_runs > 0)) {
    seconds =
        std::min(seconds, std::max({kWatchfulShare * batch_seconds_, kFewestWatchfulSteps * step_seconds,
                                    kShortestWatchfulSeconds, kWatchfulSecondsARun * tiling_.batch_runs}));
  }
  return static_cast<int>(std::clamp(std::ceil(seconds / step_seconds), 1.0, kLongestSlice));
}

// The share of a slice that these runs would save if they were packed with the waiting ones, or shared out.
double Pacer::idle_share(const Census& census, const Demand& demand) const {
  if (census.runs_on_way == 0) return 0;
  const auto runs = static_cast<double>(census.runs_on_way + demand.waiting_runs);
  const int sharers = 1 + demand.idle_workers / tiling_.workers;
  const double packed =
      std::max(std::ceil(runs / campaign_.plan.runs_per_group() / sharers), fewest_useful_groups_);
  const double share =
      1 - packed * census.runs_on_way / runs / std::max<double>(census.groups_on_way, fewest_useful_groups_);
  return share < kNotableIdleShare ? 0 : share;
}

// Waiting until the loss equals the cost of mending it at most doubles that cost, however soon the runs then
// end.
bool Pacer::note_slice(int budget, double seconds, const Census& before, const Census& after) {
  // A slice that ended with its window says only whether it was too long.
  seconds_a_step_ = after.runs_on_way > 0
                        ? std::max(seconds / budget / loads(after), seconds_a_step_ / kFastestGrowth)
                        : std::max(seconds / budget / loads(before), seconds_a_step_);
  batch_seconds_ += seconds;
  const Demand demand = campaign_.queue.demand();
  const double idle_now = idle_share(after, demand);
  lost_seconds_ += seconds * (idle_share(before, demand) + idle_now) / 2;
  const double cost = kRegroupSeconds + regroup_seconds_a_run_ * after.runs_on_way;
  if (idle_now == 0 || lost_seconds_ < campaign_.pace.regroup_threshold * cost) return false;
  lost_seconds_ = 0;
  return true;
}

void Pacer::note_departure(const Departure& departure) {
  double all_steps = 0;
  long long most_steps = 0;
  for (const gs::Record& record : departure.records) {
    all_steps += record.steps;
    most_steps = std::max(most_steps, record.steps);
  }
  expects_thinning_ = most_steps * departure.records.size() > kUnevenSteps * all_steps;
  batch_seconds_ = lost_seconds_ = 0;
}

}  // namespace gpusolve
