// The conditions at the two walls.
#pragma once

#include "integrate/problem/governing.hpp"
#include "job/sweep.hpp"

namespace gpusolve {

// The conditions on the derivatives of one unknown, as real residuals: as many to a condition as the unknown
// has parts. In them Op::kField is a value at the wall, and Op::kFieldRate stands for the derivative of order
// n there.
using SlopeConditions = Exprs;

struct Wall {
  std::map<int, Expr> values;             // of the components that are fixed here
  std::map<int, SlopeConditions> slopes;  // by unknown
};
using Walls = std::array<Wall, 2>;

// The most derivatives by x that the equations take of an unknown.
int order_in_x(const Unknown& unknown, const Components& components);

Walls read_walls(const Entry& boundary, const Unknowns& unknowns, const Components& components,
                 const Grid& grid, Scope& scope);

// Refuses a sweep in which a condition on derivatives loses them all, as a*u_x + u = 0 does at a = 0.
void check_slopes(const Entry& boundary, const Walls& walls, const Sweep& sweep);

}  // namespace gpusolve
