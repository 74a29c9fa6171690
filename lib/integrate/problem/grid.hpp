// The grid, and the functions that range over it.
#pragma once

#include "job/entry.hpp"

namespace gpusolve {

struct Grid {
  int points = 0;
  bool periodic = true;
  Expr left, right;

  // ODEs have one point, in a cell of size 1.
  bool exists() const { return points > 1; }
  int cells() const { return periodic ? points : points - 1; }
  Expr index() const { return left->graph->leaf(Op::kIndex); }
  Expr length() const;
  Expr spacing() const;
  // The length that a point stands for, over the spacing: a half at a wall.
  Expr cell_share() const;
  // x at an index, which need not be whole.
  Expr position(Expr at) const;
  // The expression with x written in terms of the index.
  Expr on_points(Expr expr) const;
};

inline Grid no_grid(Graph& graph) { return {1, true, graph.number(0), graph.number(1)}; }
Grid read_grid(const Entry& entry, bool periodic, Scope& scope);

// mean, integral, min, max, argmax and at. The last interpolates through `nodes` points.
void add_grid_functions(Scope& scope, const Grid& grid, int nodes);

}  // namespace gpusolve
