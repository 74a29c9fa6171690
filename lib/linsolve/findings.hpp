// What a linsolve result holds besides `info`, and its summary.
#pragma once

#include "io/result_file.hpp"
#include "linsolve/solver.hpp"

namespace gpusolve {

// All but resvec, whose length is known only at the end.
std::vector<Variable> solution_variables(const Systems& systems);
// All but x.
void write_findings(ResultFile& file, const Systems& systems, std::span<const Solved> solved);

std::string summary_of(const Systems& systems, std::span<const Solved> solved);

}  // namespace gpusolve
