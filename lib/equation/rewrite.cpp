#include "equation/rewrite.hpp"

#include <algorithm>
#include <set>

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/functions.hpp"
#include "equation/multiplier.hpp"

namespace gpusolve {

Expr with_operands(Expr expr, const Exprs& operands) {
  if (operands == expr->operands) return expr;
  switch (expr->op) {
    case Op::kAdd: return operands[0] + operands[1];
    case Op::kSubtract: return operands[0] - operands[1];
    case Op::kMultiply: return operands[0] * operands[1];
    case Op::kDivide: return operands[0] / operands[1];
    case Op::kNegate: return -operands[0];
    case Op::kCall: return call(functions()[expr->n].name, operands);
    case Op::kDerivative: return x_derivative(operands[0], expr->n);
    case Op::kMultiplier: return multiplied({operands[0], operands[1]}, operands[2]);
    case Op::kPointValue:
    case Op::kEntry:
    case Op::kInterval:
    case Op::kRandom: return expr->graph->node(expr->op, expr->n, operands);
    default: return reduce(expr->op, operands[0]);
  }
}

Expr rewrite(Expr root, const std::function<std::optional<Expr>(Expr)>& rule) {
  std::map<Expr, Expr> done;
  const Exprs nodes = nodes_of({root}, [&](Expr expr) {
    const std::optional<Expr> replacement = rule(expr);
    if (replacement) done[expr] = *replacement;
    return !replacement;
  });
  for (const Expr expr : nodes) {
    if (done.contains(expr)) continue;
    Exprs operands;
    for (const Expr operand : expr->operands) operands.push_back(done[operand]);
    done[expr] = with_operands(expr, operands);
  }
  return done[root];
}

Expr substitute(Expr root, Expr old_part, Expr new_part) {
  return rewrite(root, [&](Expr expr) { return expr == old_part ? std::optional(new_part) : std::nullopt; });
}

Expr replace_all(Expr root, Op op, const std::function<Expr(Expr)>& replacement) {
  return rewrite(root,
                 [&](Expr expr) { return expr.is(op) ? std::optional(replacement(expr)) : std::nullopt; });
}

Exprs nodes_of(const Exprs& roots, const std::function<bool(Expr)>& descend) {
  std::set<Expr> seen;
  for (Exprs waiting = roots; !waiting.empty();) {
    const Expr expr = waiting.back();
    waiting.pop_back();
    if (seen.insert(expr).second && (!descend || descend(expr))) {
      waiting.insert(waiting.end(), expr->operands.begin(), expr->operands.end());
    }
  }
  return {seen.begin(), seen.end()};
}

bool contains(Expr root, const std::function<bool(Expr)>& wanted) {
  return std::ranges::any_of(nodes_of({root}), wanted);
}

}  // namespace gpusolve
