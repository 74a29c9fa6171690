// The equations and the initial values, component by component.
#pragma once

#include "integrate/problem/data.hpp"
#include "integrate/problem/fields.hpp"

namespace gpusolve {

// The time derivative is rate + noise.
struct Component {
  Expr rate, noise, initial;
};
using Components = std::vector<Component>;

// Solves the equations for their highest time derivatives.
Components read_equations(const Entry& equations, const Unknowns& unknowns, const Grid& grid, Scope& scope);

void read_initial(const Entry& initial, const Unknowns& unknowns, DataReader& data, Scope& scope,
                  Components& components);

}  // namespace gpusolve
