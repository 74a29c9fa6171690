#include "integrate/sweep/verdict.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>

#include "support/parallel.hpp"

namespace gpusolve {
namespace {

constexpr long long kRunsAtOnce = 1 << 16;
constexpr double kLargestTimeError = 1e-3;
// Noise makes a field rough at every scale, so only an unstable step is told from it.
constexpr double kLargestNoisyError = 0.5;
constexpr double kLargestAddedError = 0.1;
constexpr double kLargestSpectralTail = 1e-3;
constexpr double kLargestShortestWave = 1e-2;

struct Meaning {
  gs::RunStatus status;
  const char* finding;
  const char* remedy;
  const char* remedy_with_tolerance = remedy;
};

constexpr Meaning kMeanings[kVerdicts] = {
    {gs::kUnfinished, "not yet run", ""},
    {gs::kDone, "done", ""},
    {gs::kStopped, "stopped by stop_when",
     "The struct 'final' holds them as they ended; runs.reached says when."},
    {gs::kInaccurate, "inaccurate, as the step is too long", "Reduce time.step.", "Reduce time.tolerance."},
    {gs::kInaccurate, "inaccurate, as the grid is too coarse", "Raise grid.points."},
    {gs::kDiverged, "diverged",
     "Reduce time.step or raise grid.points, unless the solution itself blows up or leaves a function's "
     "domain; runs.reached says "
     "when.",
     "The solution blows up or leaves a function's domain; runs.reached says when."},
    {gs::kStalled, "stalled at the limit on steps", "Raise time.max_steps.",
     "Raise time.max_steps or time.tolerance. If 'rk4' is held back by stability, use 'crank-nicolson' or "
     "'spectral'."},
    {gs::kStalled, "stalled, as an implicit step did not converge", "Reduce time.step.",
     "No step is short enough, so the solution may blow up; runs.reached says when."},
};

}  // namespace

Verdict verdict_on(const gs::Record& record, const Problem& problem) {
  if (record.status == gs::kSuspended) return kNotRun;
  if (record.status == gs::kDiverged) return kBlewUp;
  if (record.status == gs::kStalled) return record.out_of_steps ? kOutOfSteps : kNotConverged;
  const Verdict sound = record.status == gs::kStopped ? kStoppedSound : kSound;
  if (problem.is_noisy()) return record.time_error <= kLargestNoisyError ? sound : kStepTooLong;
  // An unstable step also roughens the field, so the step is blamed first.
  if (!(record.time_error <= kLargestTimeError) || record.added_error > kLargestAddedError)
    return kStepTooLong;
  return record.grid_error <= (problem.method.is_spectral() ? kLargestSpectralTail : kLargestShortestWave)
             ? sound
             : kGridTooCoarse;
}

gs::RunStatus status_of(Verdict verdict) { return kMeanings[verdict].status; }

void Summary::Tally::add(long long runs, long long first, std::span<const Interval> intervals) {
  if (runs == 0) return;
  first_run = count == 0 ? first : std::min(first_run, first);
  if (count == 0) parameters.assign(intervals.begin(), intervals.end());
  count += runs;
  for (std::size_t slot = 0; slot < intervals.size(); ++slot)
    parameters[slot] = {std::min(parameters[slot].low, intervals[slot].low),
                        std::max(parameters[slot].high, intervals[slot].high)};
}

Summary::Summary(const Problem& problem, const Selection& selection, std::span<const Verdict> verdicts)
    : problem_(problem), runs_(selection.count()) {
  std::mutex mutex;
  in_parallel(runs_, kRunsAtOnce, [&](long long first, long long end) {
    std::array<Tally, kVerdicts> own;
    std::vector<double> values(problem_.sweep.parameters().size());
    std::vector<Interval> intervals(values.size());
    for (long long place = first; place < end; ++place) {
      if (verdicts[place] == kSound) {
        ++own[kSound].count;
        continue;
      }
      const long long run = selection.run_at(place);
      problem_.sweep.values_of(run, values);
      std::ranges::transform(values, intervals.begin(), [](double value) { return Interval{value, value}; });
      own[verdicts[place]].add(1, run, intervals);
    }
    const std::lock_guard lock(mutex);
    for (int verdict = 0; verdict < kVerdicts; ++verdict)
      tallies_[verdict].add(own[verdict].count, own[verdict].first_run, own[verdict].parameters);
  });
}

bool Summary::has_failures() const {
  return std::any_of(tallies_.begin() + kBlewUp, tallies_.end(),
                     [](const Tally& tally) { return tally.count > 0; });
}

std::string Summary::line(Verdict verdict) const {
  const Tally& tally = tallies_[verdict];
  const Meaning& meaning = kMeanings[verdict];
  const std::string finding =
      fmt::format("  {} {} (status {})", tally.count, meaning.finding, static_cast<int>(meaning.status));
  if (verdict == kSound) return finding + "\n";
  Names where = {fmt::format("{}run {}", tally.count > 1 ? "first in " : "", tally.first_run + 1)};
  for (const SweptParameter& parameter : problem_.sweep.parameters()) {
    const auto [low, high] = tally.parameters[parameter.slot];
    where.push_back(low == high ? fmt::format("{} = {:g}", parameter.name, low)
                                : fmt::format("{} from {:g} to {:g}", parameter.name, low, high));
  }
  return fmt::format("{}: {}\n    {}\n", finding, fmt::join(where, ", "),
                     problem_.schedule.tolerance ? meaning.remedy_with_tolerance : meaning.remedy);
}

std::string Summary::text() const {
  std::string text;
  for (int verdict = 0; verdict < kVerdicts; ++verdict) {
    if (tallies_[verdict].count > 0) text += line(static_cast<Verdict>(verdict));
  }
  return text;
}

}  // namespace gpusolve
