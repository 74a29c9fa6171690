// The variables of an integration's result, and the writing of those that the host knows.
#pragma once

#include <span>

#include "integrate/sweep/verdict.hpp"
#include "io/result_file.hpp"

namespace gpusolve {

std::vector<Variable> result_variables(const Problem& problem, const Selection& selection);

// What is known before any run: axes, parameters, and status 5.
void write_outline(const ResultFile& file, const Problem& problem, const Selection& selection);
// How far these runs have come, and their errors.
void write_records(const ResultFile& file, std::span<const long long> places,
                   std::span<const gs::Record> records);
void write_verdicts(const ResultFile& file, long long first_place, std::span<const Verdict> verdicts);
// Also mends the statuses that a kill has left behind their causes.
std::vector<Verdict> recover_verdicts(const ResultFile& file, long long runs);

// Reads runs.steps, which is quickest in ascending order.
class StoredSteps {
 public:
  StoredSteps(const ResultFile& file, long long runs) : file_(file), runs_(runs) {}
  long long of(long long place);
  long long sum();

 private:
  const ResultFile& file_;
  long long runs_, first_ = 0;
  std::vector<double> held_;
};

}  // namespace gpusolve
