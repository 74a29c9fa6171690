// Fourier multipliers. A symbol that keeps a real field real is `re + i im` for k > 0, and its conjugate for
// -k. At k = 0 and in the Nyquist mode only `re` counts.
#pragma once

#include "equation/quantity.hpp"

namespace gpusolve {

using Symbol = Quantity;

// (i k)^order
Symbol symbol_of_derivative(Graph& graph, int order);

// As far as can be told without the swept parameters.
bool is_finite_at_zero(const Symbol& symbol);

// Derivatives and multipliers in a row become one.
Expr multiplied(const Symbol& symbol, Expr f);

// fourier(g, f) for any g. Throws ExpressionFault if g has no value at k = 0.
Quantity fourier(const Quantity& g, const Quantity& f);

inline bool is_operator(Expr expr) { return expr.is(Op::kDerivative) || expr.is(Op::kMultiplier); }
// Any expression is symbol_of() applied to under_operator().
Symbol symbol_of(Expr expr);
inline Expr under_operator(Expr expr) { return is_operator(expr) ? expr->operands.back() : expr; }

// The operator that `like` begins with, applied to f.
Expr applied_to(Expr like, Expr f);

}  // namespace gpusolve
