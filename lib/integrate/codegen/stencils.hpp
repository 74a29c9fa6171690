// Central differences. Fields and their derivatives are written in terms of neighbours and their differences,
// and x in terms of the index. A first derivative of a flux, a bracket such as (a*u_x)_x that holds an odd
// derivative or noise, is a difference of its values at the half points.
#pragma once

#include "integrate/codegen/ghosts.hpp"

namespace gpusolve {

// An expression at the points. Those whose stencils would pass a wall have expressions of their own, by
// place.
struct Rows {
  Expr inside;
  std::map<int, Expr> near_walls;

  Expr joined() const;
};

// As the scheme has it, but for the ends that are fixed.
Rows scheme_rows(Expr expr, int component, const Problem& problem);

// For what is only observed. There u_t is the scheme's rate, so that it vanishes in a steady state.
Expr observed(Expr expr, const Problem& problem);

// What expressions at the points read.
struct Reach {
  int radius = 0;
  int from_wall = 0;             // cells
  unsigned with_neighbours = 0;  // a bit for each field
};
Reach reach_of(const Exprs& roots);

// The derivative by a field at the point `offset` to the right. Reductions over the grid count as constant.
Rows by_neighbour(const Rows& rows, int field, int offset);

}  // namespace gpusolve
