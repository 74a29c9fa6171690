// interp1, written as arithmetic on look-ups, so that it is differentiated like anything else.
#pragma once

#include "equation/expr.hpp"

namespace gpusolve {

// A column of one of the graph's arrays.
struct TableColumn {
  int array;
  Expr run;
};

// Linear, and NaN outside the knots.
Expr interpolated(const TableColumn& knots, const TableColumn& values, Expr query);

// If the expression is the result of interpolated(): the same with its end pieces continued, instead of NaN.
std::optional<Expr> extrapolated(Expr expr);

}  // namespace gpusolve
