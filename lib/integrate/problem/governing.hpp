// The equation and its boundary conditions.
#pragma once

#include <array>

#include "integrate/ends.hpp"
#include "integrate/problem/grid.hpp"

namespace gpusolve {

struct Wall {
  gs::End kind = gs::End::kPeriodic;
  Expr value;  // of the field, at a fixed end
};
using Walls = std::array<Wall, 2>;

// The name that has a time derivative in "equations" and is not in the scope.
std::string find_field(const Entry& equations, const Entry& job, const Scope& scope);

// The equation, solved for the time derivative.
Expr read_rate(const Entry& equations, const std::string& field, Scope& scope);

Walls read_walls(const Entry& boundary, const std::string& field, Expr rate, const Grid& grid, Scope& scope);

}  // namespace gpusolve
