// An expression as a sum of coefficients times atoms.
#pragma once

#include <map>

#include "equation/expr.hpp"

namespace gpusolve {

// From each atom to its coefficient. The atom 1 carries what is all coefficient.
using Terms = std::map<Expr, Expr>;

// A coefficient is whatever needs none of `variables`. Products of variables stay atoms, but for one rule:
// (c + a) b becomes c b + a b if b holds a field linearly, so that its linear part shows.
Terms collect_terms(Expr root, Needs variables);

void add_term(Terms& terms, Expr atom, Expr coefficient);
Expr sum_of(const Terms& terms, Graph& graph);

// Whether the atom is a field, or a derivative or Fourier multiple of one.
bool is_linear_atom(Expr atom);

}  // namespace gpusolve
