// Derivatives of expressions.
#pragma once

#include <functional>

#include "equation/expr.hpp"

namespace gpusolve {

// The chain rule, given the derivative of each leaf, random number and point value. Reductions over the grid
// count as constant.
Expr differentiate(Expr root, const std::function<Expr(Expr)>& of_leaf);
Expr differentiate(Expr root, Op leaf);

// A formula is differentiated exactly; what holds a field, point values or random numbers is left for the
// discretisation.
Expr x_derivative(Expr expr, int order);
// The product and chain rules, until only fields and point values are under derivatives.
Expr with_derivatives_expanded(Expr root);

// The most derivatives by x that reach a wanted component, outside reductions; -1 if none is there.
int order_in_x(Expr root, const std::function<bool(int)>& wanted = nullptr);

// Whether the expression is a constant plus a linear map of whatever needs `variables`.
bool is_affine(Expr root, Needs variables);

}  // namespace gpusolve
