// The values of a list or a range, worked out one at a time so that a long range takes no memory.
#pragma once

#include <functional>

#include "job/inputs.hpp"

namespace gpusolve {

constexpr long long kMostRuns = 1000000000;

struct Series {
  long long count = 0;
  std::function<double(long long)> value;
  bool is_random = false;
};

// A list, {from, to, count, scale} or {from, to, step}.
Series read_series(const Entry& entry, Scope& scope);

// A vector from a file.
Series read_file_series(const Entry& entry, Inputs& inputs);

// {uniform: [a, b], count}. Series with different streams are independent.
Series read_random_series(const Entry& entry, Scope& scope, unsigned long long seed, unsigned stream);

}  // namespace gpusolve
