// rand(), randn() and noise() as expressions. A number depends on the seed, the run, the point, the step and
// its stream, which is named after the place in the job where it is written.
#pragma once

#include "equation/scope.hpp"

namespace gpusolve {

unsigned stream_of(std::string_view name);

inline bool is_random_function(std::string_view name) {
  return name == "rand" || name == "randn" || name == "noise";
}

// noise() has the variance 1/Op::kStepLength, and still lacks the factor for the size of a cell.
Expr random_number(std::string_view function, unsigned stream, bool per_point, const Scope& scope);

}  // namespace gpusolve
