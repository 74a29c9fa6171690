#pragma once

#include "linsolve/sparse_rows.hpp"

namespace gpusolve {

enum class Mirror { kTranspose, kAdjoint };

// Whether the matrix equals that mirror image of itself, to the round-off of `epsilon`.
bool is_own_mirror(const SparseRows& matrix, Mirror mirror, double epsilon);

}  // namespace gpusolve
