#include "integrate/sweep/run_queue.hpp"

#include <algorithm>

#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr long long kStretch = 1 << 15;

}  // namespace

RunQueue::RunQueue(Progress progress)
    : verdicts_(std::move(progress.verdicts)),
      waiting_(std::move(progress.suspended)),
      unfinished_(std::ranges::count(verdicts_, kNotRun)),
      fresh_(unfinished_ - std::ssize(waiting_)) {
  for (const auto& run : waiting_) last_known_[run->place] = run;
}

// Suspended runs wait until they fill a batch, or until nothing else is left.
Assignment RunQueue::take(long long most) {
  std::unique_lock lock(mutex_);
  ++idle_workers_;
  changed_.wait(lock, [&] { return is_over() || fresh_ > 0 || !waiting_.empty(); });
  const int sharers = idle_workers_--;
  if (is_over()) return {};
  if (fresh_ > 0 && std::ssize(waiting_) < most) return take_fresh(std::min(most, fresh_));
  return take_suspended(std::min(most, divide_up(std::ssize(waiting_), sharers)));
}

Assignment RunQueue::take_fresh(long long count) {
  Assignment assignment;
  assignment.places.reserve(count);
  auto begun = last_known_.lower_bound(next_fresh_);
  for (; std::ssize(assignment.places) < count; ++next_fresh_) {
    if (begun != last_known_.end() && begun->first == next_fresh_) {
      ++begun;
    } else if (verdicts_[next_fresh_] == kNotRun) {
      assignment.places.push_back(next_fresh_);
    }
  }
  fresh_ -= count;
  return assignment;
}

// Runs that head for the same output can go in step. The furthest go first, so that runs get finished.
Assignment RunQueue::take_suspended(long long count) {
  const auto first = waiting_.end() - count;
  std::ranges::nth_element(waiting_, first, {},
                           [](const auto& run) { return std::pair(run->record.output, -run->place); });
  Assignment assignment = {{}, {first, waiting_.end()}};
  waiting_.erase(first, waiting_.end());
  std::ranges::sort(assignment.suspended, {}, &SuspendedRun::place);
  for (const auto& run : assignment.suspended) assignment.places.push_back(run->place);
  return assignment;
}

void RunQueue::settle(std::span<const long long> places, std::span<const Verdict> verdicts,
                      const SuspendedRuns& suspended) {
  const std::lock_guard lock(mutex_);
  long long stretch = -1;
  for (std::size_t n = 0; n < places.size(); ++n) {
    if (verdicts[n] == kNotRun) continue;
    verdicts_[places[n]] = verdicts[n];
    last_known_.erase(places[n]);
    --unfinished_;
    if (stretch != places[n] / kStretch) changed_stretches_.insert(stretch = places[n] / kStretch);
  }
  for (const auto& run : suspended) waiting_.push_back(last_known_[run->place] = run);
  changed_.notify_all();
}

void RunQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool RunQueue::is_over_within(double seconds) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return is_over(); });
}

Demand RunQueue::demand() const {
  const std::lock_guard lock(mutex_);
  return {fresh_ + std::ssize(waiting_), idle_workers_};
}

long long RunQueue::unfinished() const {
  const std::lock_guard lock(mutex_);
  return unfinished_;
}

void RunQueue::collect(News& news) {
  const std::lock_guard lock(mutex_);
  for (const long long stretch : changed_stretches_) {
    const auto first = verdicts_.begin() + stretch * kStretch;
    news.verdicts[stretch * kStretch].assign(first,
                                             first + std::min<long long>(kStretch, verdicts_.end() - first));
  }
  changed_stretches_.clear();
  news.suspended.clear();
  for (const auto& [place, run] : last_known_) news.suspended.push_back(run);
}

}  // namespace gpusolve
