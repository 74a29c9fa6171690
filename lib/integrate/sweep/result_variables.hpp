// The variables of an integration's result, and the writing of those that the host knows.
#pragma once

#include <span>

#include "integrate/problem/problem.hpp"
#include "io/result_file.hpp"

namespace gpusolve {

std::vector<Variable> result_variables(const Problem& problem);

// What all runs share.
void write_common(const ResultFile& file, const Problem& problem);
// The parameters, axes and outcomes of the runs from `first_run` on.
void write_runs(const ResultFile& file, const Problem& problem, long long first_run,
                std::span<const gs::Record> records);

}  // namespace gpusolve
