// Knows where each run stands, and hands the waiting ones to whichever worker is free.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "integrate/sweep/verdict.hpp"

namespace gpusolve {

// A run that was taken off its device midway. Its outputs so far are in the result.
struct SuspendedRun {
  long long place;
  gs::Record record;
  double share;                   // of its time, that it has covered
  std::vector<std::byte> values;  // as StateMover packs them
};
using SuspendedRuns = std::vector<std::shared_ptr<const SuspendedRun>>;

struct Progress {
  std::vector<Verdict> verdicts;  // for every place
  SuspendedRuns suspended;
};

// The runs of a batch, in ascending order. Either all of them start anew, or all go on.
struct Assignment {
  std::vector<long long> places;
  SuspendedRuns suspended = {};
};

// What has happened since it was last stored.
struct News {
  std::map<long long, std::vector<Verdict>> verdicts;  // stretches, by their first place
  SuspendedRuns suspended;                             // all there are
};

struct Demand {
  long long waiting_runs;
  int idle_workers;
};

class RunQueue {
 public:
  explicit RunQueue(Progress progress);

  // Waits while runs may still come back. Empty once all are finished, or the queue is closed.
  Assignment take(long long most);
  // Every run that was taken comes back with a verdict, or with kNotRun and among the suspended. All its
  // outputs so far must have been written.
  void settle(std::span<const long long> places, std::span<const Verdict> verdicts,
              const SuspendedRuns& suspended);
  void close();
  // Whether take() has nothing more to give, after waiting for that this long at most.
  bool is_over_within(double seconds);

  Demand demand() const;
  long long unfinished() const;
  void collect(News& news);
  // When no worker is left.
  const std::vector<Verdict>& verdicts() const { return verdicts_; }

 private:
  bool is_over() const { return closed_ || unfinished_ == 0; }
  Assignment take_fresh(long long count);
  Assignment take_suspended(long long count);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Verdict> verdicts_;
  std::set<long long> changed_stretches_;
  // It stays here while the run goes on, as what a checkpoint can count on.
  std::map<long long, std::shared_ptr<const SuspendedRun>> last_known_;
  SuspendedRuns waiting_;
  long long unfinished_, fresh_, next_fresh_ = 0;
  int idle_workers_ = 0;
  bool closed_ = false;
};

}  // namespace gpusolve
