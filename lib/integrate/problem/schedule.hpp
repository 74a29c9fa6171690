// When runs start, stop and record.
#pragma once

#include <vector>

#include "integrate/arguments.hpp"
#include "job/sweep.hpp"

namespace gpusolve {

struct Schedule {
  double start = 0;
  Expr stop, step;                // where runs choose their steps, the longest
  std::optional<Expr> tolerance;  // if they do
  long long max_steps = 0;
  std::vector<gs::Output> outputs;  // in order; the last is at the stop
  int frames = 0, samples = 0;
};

// Reading comes first, since the sweep is known only once every expression is read.
class ScheduleReader {
 public:
  ScheduleReader(const Entry& time, bool single, bool noisy, Scope& scope);
  // Checks the times of every run.
  Schedule finish(const Sweep& sweep) const;

 private:
  struct Times {
    std::optional<Entry> entry;
    std::vector<gs::Output> outputs;
  };
  void read_steps(bool single, bool noisy, Scope& scope);
  Times read_times(const Entry& entry, Scope& scope) const;
  std::pair<double, double> range_of_stops(const Sweep& sweep) const;

  Entry time_;
  Schedule schedule_;
  Times frames_, samples_;
};

}  // namespace gpusolve
