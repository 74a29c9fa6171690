// Whether a problem has as many boundary conditions as it needs.
#pragma once

#include "integrate/problem/governing.hpp"

namespace gpusolve {

// On the left and on the right, at the place of each field among the unknowns.
using ConditionCounts = std::vector<std::array<int, 2>>;

// A field needs as many as its order in x. Where that order comes from another field's equation, as in u_t =
// v_x, v_t = u_x, and in first-order systems such as shallow water, the fields may share their conditions out
// in any way.
void check_condition_counts(const Entry& boundary, const ConditionCounts& counts, const Unknowns& unknowns,
                            const Components& components);

}  // namespace gpusolve
