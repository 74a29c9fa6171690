#include "equation/calculus.hpp"

#include <algorithm>

#include "equation/arithmetic.hpp"
#include "equation/functions.hpp"
#include "equation/multiplier.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

Expr chain_rule(Expr expr, const Exprs& changes) {
  if (std::ranges::all_of(changes, [](Expr change) { return change.is_number(0); })) return changes[0];
  switch (expr->op) {
    case Op::kMultiply: return changes[0] * expr[1] + expr[0] * changes[1];
    case Op::kDivide: return (changes[0] - expr * changes[1]) / expr[1];
    case Op::kCall: return functions()[expr->n].derivative(expr->operands, changes);
    case Op::kInterval: return expr.number(0);
    case Op::kMultiplier: return with_operands(expr, {expr[0], expr[1], changes[2]});
    default: return with_operands(expr, changes);
  }
}

}  // namespace

Expr differentiate(Expr root, const std::function<Expr(Expr)>& of_leaf) {
  std::map<Expr, Expr> change_of;
  for (const Expr expr : nodes_outside_reductions(root)) {
    if (expr->operands.empty() || expr.is(Op::kRandom) || expr.is(Op::kPointValue) ||
        is_reduction(expr->op)) {
      change_of[expr] = is_reduction(expr->op) ? expr.number(0) : of_leaf(expr);
      continue;
    }
    Exprs changes;
    for (const Expr operand : expr->operands) changes.push_back(change_of[operand]);
    change_of[expr] = chain_rule(expr, changes);
  }
  return change_of[root];
}

Expr differentiate(Expr root, Op leaf) {
  return differentiate(root, [leaf](Expr expr) { return expr.number(expr.is(leaf) ? 1 : 0); });
}

Expr x_derivative(Expr expr, int order) {
  if (order == 0) return expr;
  if (expr.is(Op::kMultiplier)) return multiplied(symbol_of_derivative(*expr->graph, order), expr);
  const auto is_multiplier = [](Expr part) { return part.is(Op::kMultiplier); };
  if (!expr.needs(kPointwiseField | kOnlyAtPoints) && !contains(expr, is_multiplier))
    return x_derivative(differentiate(expr, Op::kPosition), order - 1);
  if (expr.is(Op::kDerivative)) return x_derivative(expr[0], order + expr->n);
  return expr->graph->node(Op::kDerivative, order, {expr});
}

Expr with_derivatives_expanded(Expr root) {
  return replace_all(root, Op::kDerivative, [](Expr derivative) {
    Expr result = with_derivatives_expanded(derivative[0]);
    for (int n = 0; n < derivative->n; ++n) {
      result = differentiate(result, [](Expr leaf) {
        return leaf.is(Op::kField) || leaf.is(Op::kPointValue) ? x_derivative(leaf, 1)
                                                               : leaf.number(leaf.is(Op::kPosition) ? 1 : 0);
      });
    }
    return result;
  });
}

int order_in_x(Expr root, const std::function<bool(int)>& wanted) {
  std::map<Expr, int> order_of;
  for (const Expr expr : nodes_outside_reductions(root)) {
    const bool is_source = wanted ? expr.is(Op::kField) && wanted(expr->field) : expr.needs(kPointwise);
    int order = is_source ? 0 : -1;
    if (!is_reduction(expr->op)) {
      for (const Expr operand : expr->operands) order = std::max(order, order_of[operand]);
    }
    order_of[expr] = order + (order >= 0 && expr.is(Op::kDerivative) ? expr->n : 0);
  }
  return order_of[root];
}

bool is_affine(Expr root, Needs variables) {
  return !contains(root, [variables](Expr part) {
    if (!part.needs(variables) || is_reduction(part->op)) return part.needs(variables);
    if (part.is(Op::kMultiply)) return part[0].needs(variables) && part[1].needs(variables);
    if (part.is(Op::kDivide)) return part[1].needs(variables);
    if (is_look_up(part->op)) return true;
    return part.is(Op::kCall) && (!is_call(part, "ifelse") || part[0].needs(variables));
  });
}

}  // namespace gpusolve
