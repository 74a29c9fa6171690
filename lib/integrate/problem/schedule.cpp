#include "integrate/problem/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "job/parameters.hpp"

namespace gpusolve {
namespace {

constexpr long long kMostTimes = 1 << 21;
constexpr double kMostSteps = 1e15;
constexpr long long kMostChosenSteps = 10000000;
// So that a run at rest does not step over a pulse.
constexpr double kFewestChosenSteps = 32;

// Orders times for every stop from the earliest to the latest. Times that differ by round-off are equal.
struct TimeOrder {
  double start, earliest_stop, latest_stop;

  int at_stop(const gs::Output& a, const gs::Output& b, double stop) const {
    const double round_off = 1e-12 * (stop - start) + 0x1p-50 * std::max(std::abs(start), std::abs(stop));
    const double gap = gs::time_of(a, stop) - gs::time_of(b, stop);
    return gap < -round_off ? -1 : gap > round_off ? 1 : 0;
  }

  // Negative if a comes first, 0 if they are one time, and nothing if the stop decides.
  std::optional<int> operator()(const gs::Output& a, const gs::Output& b) const {
    const int early = at_stop(a, b, earliest_stop);
    const int late = at_stop(a, b, latest_stop);
    return early * late < 0 ? std::nullopt : std::optional(early + late);
  }
};

gs::Output share_of_run(double start, double share) { return {start, share, -1, -1}; }

}  // namespace

ScheduleReader::ScheduleReader(const Entry& time, bool single, bool noisy, Scope& scope) : time_(time) {
  time.allow_keys({"start", "stop", "step", "tolerance", "frames", "samples", "max_steps"});
  if (const auto start = time.find("start")) schedule_.start = start->number(scope);
  schedule_.stop = time["stop"].expression(scope, kRunContext);
  read_steps(single, noisy, scope);
  const Times end_alone = {std::nullopt, {share_of_run(schedule_.start, 1)}};
  const auto frames = time.find("frames");
  const auto samples = time.find("samples");
  frames_ = frames ? read_times(*frames, scope) : end_alone;
  samples_ = samples ? read_times(*samples, scope) : frames_.outputs.empty() ? end_alone : frames_;
}

void ScheduleReader::read_steps(bool single, bool noisy, Scope& scope) {
  const std::optional<Entry> step = time_.find("step");
  const std::optional<Entry> tolerance = time_.find("tolerance");
  if (noisy && (tolerance || !step)) time_.refuse("noise() needs a fixed 'step', and no 'tolerance'");
  schedule_.step = step ? step->expression(scope, kRunContext) : schedule_.stop - schedule_.start;
  if (tolerance || !step)
    schedule_.tolerance =
        tolerance ? tolerance->expression(scope, kRunContext) : scope.graph().number(single ? 1e-4 : 1e-6);
  const std::optional<Entry> max_steps = time_.find("max_steps");
  schedule_.max_steps = max_steps             ? max_steps->whole_number(scope, 1, kMostSteps)
                        : schedule_.tolerance ? kMostChosenSteps
                                              : std::numeric_limits<long long>::max();
}

ScheduleReader::Times ScheduleReader::read_times(const Entry& entry, Scope& scope) const {
  Times times = {entry, {}};
  if (!entry.is_object() && entry.size() == 1) {
    if (const double value = entry.number(scope); entry.is_list() || value != std::round(value)) {
      entry.refuse(fmt::format(
          R"(expected a count, or two or more times. For the one time {0}, write {{"from": {0}, "to": {0}, "count": 1}})",
          value));
    }
    const long long count = entry.whole_number(scope, 0, kMostTimes);
    for (long long k = 0; k < count; ++k) {
      times.outputs.push_back(
          share_of_run(schedule_.start, count == 1 ? 1 : static_cast<double>(k) / (count - 1)));
    }
    return times;
  }
  const Series series = read_series(entry, scope);
  if (series.count > kMostTimes)
    entry.refuse(fmt::format("{} times are more than the limit of {}", series.count, kMostTimes));
  for (long long k = 0; k < series.count; ++k) {
    const double time = series.value(k);
    if (k > 0 && time <= times.outputs.back().time) {
      entry.refuse(
          fmt::format("the times must increase, but {} follows {}", time, times.outputs.back().time));
    }
    times.outputs.push_back({time, 0, -1, -1});
  }
  return times;
}

std::pair<double, double> ScheduleReader::range_of_stops(const Sweep& sweep) const {
  const double start = schedule_.start;
  std::pair range(std::numeric_limits<double>::infinity(), start);
  check_each_run(
      sweep, {schedule_.stop, schedule_.step}, [&](std::span<const double> values, const RunName& in_run) {
        const double stop = values[0];
        const double step = values[1];
        if (!std::isfinite(stop) || stop - start <= 0x1p-48 * std::abs(start)) {
          time_["stop"].refuse(
              fmt::format("must be finite and later than the start, {}, but is {}{}", start, stop, in_run()));
        }
        if (!(step > 0) || !std::isfinite(step))
          time_["step"].refuse(fmt::format("must be positive and finite, but is {}{}", step, in_run()));
        if ((stop - start) / step > kMostSteps) {
          time_["step"].refuse(
              fmt::format("{} makes more than the limit of {:g} steps{}", step, kMostSteps, in_run()));
        }
        range = {std::min(range.first, stop), std::max(range.second, stop)};
      });
  return range;
}

Schedule ScheduleReader::finish(const Sweep& sweep) const {
  Schedule schedule = schedule_;
  const auto [earliest, latest] = range_of_stops(sweep);
  if (schedule.tolerance) {
    check_each_run(sweep, {*schedule.tolerance}, [&](std::span<const double> value, const RunName& in_run) {
      if (!(value[0] > 0 && value[0] < 1))
        time_["tolerance"].refuse(fmt::format("must be between 0 and 1, but is {}{}", value[0], in_run()));
    });
    schedule.step = call("min", {schedule.step, (schedule.stop - schedule.start) / kFewestChosenSteps});
  }
  const TimeOrder order = {schedule.start, earliest, latest};
  const gs::Output start = share_of_run(schedule.start, 0);
  const gs::Output stop = share_of_run(schedule.start, 1);
  for (const Times* times : {&frames_, &samples_}) {
    const auto& [entry, outputs] = *times;
    if (!entry || outputs.empty()) continue;
    if (order.at_stop(outputs.front(), start, earliest) < 0) {
      entry->refuse(fmt::format("the time {} is before the start, {}", outputs.front().time, schedule.start));
    }
    if (order.at_stop(outputs.back(), stop, earliest) > 0) {
      entry->refuse(fmt::format("the time {} is after the stop, {}", outputs.back().time, earliest));
    }
  }

  const std::vector<gs::Output>& frames = frames_.outputs;
  const std::vector<gs::Output>& samples = samples_.outputs;
  schedule.outputs.reserve(std::max(frames.size(), samples.size()) + 1);
  while (schedule.frames < std::ssize(frames) || schedule.samples < std::ssize(samples)) {
    const std::optional<int> first = schedule.frames == std::ssize(frames) ? 1
                                     : schedule.samples == std::ssize(samples)
                                         ? -1
                                         : order(frames[schedule.frames], samples[schedule.samples]);
    if (!first)
      time_.refuse(
          "'stop' is swept, so the order of 'frames' and 'samples' would differ between runs. Give both as "
          "counts, or both as times");
    gs::Output output = *first <= 0 ? frames[schedule.frames] : samples[schedule.samples];
    if (*first <= 0) output.frame = schedule.frames++;
    if (*first >= 0) output.sample = schedule.samples++;
    schedule.outputs.push_back(output);
  }
  if (schedule.outputs.empty() || order(schedule.outputs.back(), stop) != 0) schedule.outputs.push_back(stop);
  return schedule;
}

}  // namespace gpusolve
