// Walks over an expression that visit each node once, however often it is shared.
#pragma once

#include <functional>
#include <optional>

#include "equation/expr.hpp"

namespace gpusolve {

// The same operation on other operands.
Expr with_operands(Expr expr, const Exprs& operands);

// `rule` gives the replacement of a node, or nothing to go on into its operands.
Expr rewrite(Expr root, const std::function<std::optional<Expr>(Expr)>& rule);
Expr substitute(Expr root, Expr old_part, Expr new_part);
Expr replace_all(Expr root, Op op, const std::function<Expr(Expr)>& replacement);

// All nodes below and at the roots, operands first. `descend` can close a node's operands off.
Exprs nodes_of(const Exprs& roots, const std::function<bool(Expr)>& descend = nullptr);
// The reductions themselves are among them.
inline Exprs nodes_outside_reductions(Expr root) {
  return nodes_of({root}, [](Expr expr) { return !is_reduction(expr->op); });
}
bool contains(Expr root, const std::function<bool(Expr)>& wanted);
inline bool contains_reduction(Expr root) {
  return contains(root, [](Expr expr) { return is_reduction(expr->op); });
}

}  // namespace gpusolve
