// The functions that kernels have, under the same names, in core/functions.hpp.
#pragma once

#include <string_view>
#include <vector>

#include "equation/expr.hpp"

namespace gpusolve {

struct Function {
  std::string_view name;
  int arity;
  double (*evaluate)(double, double, double);
  // The chain rule: from the arguments and their derivatives to the derivative of the call.
  Expr (*derivative)(const Exprs& arguments, const Exprs& changes);
  bool is_operator = false;  // users write a symbol for it
};

const std::vector<Function>& functions();

}  // namespace gpusolve
