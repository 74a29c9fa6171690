#include "equation/calculus.hpp"

#include <algorithm>

#include "equation/arithmetic.hpp"
#include "equation/functions.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

Exprs nodes_outside_reductions(Expr root) {
  return nodes_of({root}, [](Expr expr) { return !is_reduction(expr->op); });
}

Expr chain_rule(Expr expr, const Exprs& changes) {
  if (std::ranges::all_of(changes, [](Expr change) { return change.is_number(0); })) return changes[0];
  switch (expr->op) {
    case Op::kMultiply: return changes[0] * expr[1] + expr[0] * changes[1];
    case Op::kDivide: return (changes[0] - expr * changes[1]) / expr[1];
    case Op::kCall: return functions()[expr->n].derivative(expr->operands, changes);
    default: return with_operands(expr, changes);
  }
}

}  // namespace

Expr differentiate(Expr root, const std::function<double(Expr)>& of_leaf) {
  std::map<Expr, Expr> change_of;
  for (const Expr expr : nodes_outside_reductions(root)) {
    if (expr->operands.empty() || is_reduction(expr->op)) {
      change_of[expr] = expr.number(expr->operands.empty() ? of_leaf(expr) : 0);
      continue;
    }
    Exprs changes;
    for (const Expr operand : expr->operands) changes.push_back(change_of[operand]);
    change_of[expr] = chain_rule(expr, changes);
  }
  return change_of[root];
}

Expr differentiate(Expr root, Op leaf) {
  return differentiate(root, [leaf](Expr expr) { return expr.is(leaf) ? 1 : 0; });
}

Expr x_derivative(Expr expr, int order) {
  if (order == 0) return expr;
  if (!expr.needs(kPointwiseField)) return x_derivative(differentiate(expr, Op::kPosition), order - 1);
  if (expr.is(Op::kDerivative)) return x_derivative(expr[0], order + expr->n);
  return expr->graph->node(Op::kDerivative, order, {expr});
}

int order_in_x(Expr root) {
  std::map<Expr, int> order_of;
  for (const Expr expr : nodes_outside_reductions(root)) {
    if (is_reduction(expr->op)) continue;
    int order = 0;
    for (const Expr operand : expr->operands) order = std::max(order, order_of[operand]);
    order_of[expr] = order + (expr.is(Op::kDerivative) ? expr->n : 0);
  }
  return order_of[root];
}

}  // namespace gpusolve
