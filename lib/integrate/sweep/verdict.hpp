// Whether each run can be trusted, and the summary that says so.
#pragma once

#include <array>
#include <span>

#include "integrate/problem/problem.hpp"

namespace gpusolve {

enum Verdict {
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
  explicit Summary(const Problem& problem);

  void add(long long first_run, std::span<const gs::Record> records);

  long long steps() const { return steps_; }
  bool all_sound() const {
    return tallies_[kSound].count + tallies_[kStoppedSound].count == problem_.sweep.runs();
  }
  bool has_failures() const;
  std::string text() const;

 private:
  struct Interval {
    double low, high;
  };
  struct Tally {
    long long count = 0, first_run = 0;
    std::vector<Interval> parameters;
  };

  std::string line(Verdict verdict) const;

  const Problem& problem_;
  std::array<Tally, kVerdicts> tallies_;
  long long steps_ = 0;
};

}  // namespace gpusolve
