// Derivatives of expressions.
#pragma once

#include <functional>

#include "equation/expr.hpp"

namespace gpusolve {

// The chain rule, given the derivative of each leaf. Reductions over the grid count as constant.
Expr differentiate(Expr root, const std::function<double(Expr)>& of_leaf);
Expr differentiate(Expr root, Op leaf);

// A formula is differentiated exactly; what holds the field is left for the discretisation.
Expr x_derivative(Expr expr, int order);

// The most derivatives by x that reach the field, outside reductions.
int order_in_x(Expr root);

}  // namespace gpusolve
