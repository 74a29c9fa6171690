// Whether each run can be trusted, and the summary that says so.
#pragma once

#include <array>
#include <span>

#include "integrate/problem/problem.hpp"
#include "job/selection.hpp"

namespace gpusolve {

// The values of runs.cause. A place that was never written reads as 0, which claims nothing.
enum Verdict : unsigned char {
  kNotRun,
  kSound,
  kStoppedSound,
  kStepTooLong,
  kGridTooCoarse,
  kBlewUp,
  kOutOfSteps,
  kNotConverged,
  kVerdicts
};

Verdict verdict_on(const gs::Record& record, const Problem& problem);
gs::RunStatus status_of(Verdict verdict);

class Summary {
 public:
  Summary(const Problem& problem, const Selection& selection, std::span<const Verdict> verdicts);

  bool all_sound() const { return tallies_[kSound].count + tallies_[kStoppedSound].count == runs_; }
  bool has_failures() const;
  std::string text() const;

 private:
  struct Interval {
    double low, high;
  };
  struct Tally {
    long long count = 0, first_run = 0;
    std::vector<Interval> parameters;

    void add(long long runs, long long first, std::span<const Interval> intervals);
  };

  std::string line(Verdict verdict) const;

  const Problem& problem_;
  std::array<Tally, kVerdicts> tallies_;
  long long runs_;
};

}  // namespace gpusolve
