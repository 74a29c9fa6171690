// Central differences of second order.
#pragma once

#include "integrate/problem/grid.hpp"

namespace gpusolve {

// Writes the field and its derivatives in terms of neighbours and their differences, and x in terms of the
// index. A first derivative of a bracket that holds an odd derivative, such as (a*u_x)_x, is a difference of
// fluxes at the half points.
Expr with_stencils(Expr expr, const Grid& grid);

// How many points to either side an expression of neighbours reads.
int stencil_radius(Expr expr);

// The derivative by the neighbour at `offset`. Reductions over the grid count as constant.
Expr by_neighbour(Expr expr, int offset);

}  // namespace gpusolve
