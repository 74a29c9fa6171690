#include "equation/multiplier.hpp"

#include <algorithm>
#include <cmath>

#include "equation/calculus.hpp"
#include "equation/functions.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// What turning k into -k does: the factor 1 or -1, or 0 if neither is sure.
using Parity = int;

Parity parity_of_call(Expr expr, const std::vector<Parity>& of) {
  constexpr std::string_view kEven[] = {"abs", "cos", "cosh", "sech"};
  constexpr std::string_view kOdd[] = {"sin",   "tan",   "asin", "atan", "sinh", "tanh",
                                       "asinh", "atanh", "erf",  "sign", "round"};
  const std::string_view name = functions()[expr->n].name;
  if (std::ranges::all_of(of, [](Parity parity) { return parity == 1; })) return 1;
  if (std::ranges::count(kEven, name) > 0) return of[0] * of[0];
  if (std::ranges::count(kOdd, name) > 0) return of[0];
  if (name == "equal" && expr[1].is_number(0)) return of[0] * of[0];
  return name == "ifelse" && of[0] != 0 && (of[1] == of[2] || expr[1].is_number(0) || expr[2].is_number(0))
             ? of[expr[1].is_number(0) ? 2 : 1]
             : 0;
}

Parity parity_in_k(Expr root) {
  std::map<Expr, Parity> parities;
  for (const Expr expr : nodes_of({root})) {
    std::vector<Parity> of;
    for (const Expr operand : expr->operands) of.push_back(parities[operand]);
    parities[expr] = !expr.needs(kOnWavenumber)                       ? 1
                     : expr.is(Op::kWavenumber)                       ? -1
                     : expr.is(Op::kCall)                             ? parity_of_call(expr, of)
                     : expr.is(Op::kMultiply) || expr.is(Op::kDivide) ? of[0] * of[1]
                     : of.front() == of.back()                        ? of[0]
                                                                      : 0;
  }
  return parities[root];
}

Expr at_wavenumber(Expr g, Expr k) { return substitute(g, g->graph->leaf(Op::kWavenumber), k); }

Expr part_with_parity(Expr g, Parity wanted) {
  const Parity parity = parity_in_k(g);
  if (parity != 0) return parity == wanted ? g : g.number(0);
  return 0.5 * (g + wanted * at_wavenumber(g, -g->graph->leaf(Op::kWavenumber)));
}

}  // namespace

Symbol symbol_of_derivative(Graph& graph, int order) {
  Symbol symbol = power(graph.leaf(Op::kWavenumber), order);
  for (int n = 0; n < order % 4; ++n) symbol = times_i(symbol);
  return symbol;
}

Symbol symbol_of(Expr expr) {
  if (expr.is(Op::kMultiplier)) return {expr[0], expr[1]};
  return symbol_of_derivative(*expr->graph, expr.is(Op::kDerivative) ? expr->n : 0);
}

bool is_finite_at_zero(const Symbol& symbol) {
  return std::isfinite(at_wavenumber(symbol.re, symbol.re.number(0)).known().value_or(0));
}

Expr multiplied(const Symbol& symbol, Expr f) {
  if (!f.needs(kPointwise)) return at_wavenumber(symbol.re, f.number(0)) * f;
  if (!symbol.is_complex() && !symbol.re.needs(kOnWavenumber)) return symbol.re * f;
  const Symbol whole = symbol * symbol_of(f);
  return f->graph->node(Op::kMultiplier, 0, {whole.re, whole.im, under_operator(f)});
}

Expr applied_to(Expr like, Expr f) {
  if (like.is(Op::kMultiplier)) return multiplied(symbol_of(like), f);
  return like.is(Op::kDerivative) ? x_derivative(f, like->n) : f;
}

Quantity fourier(const Quantity& g, const Quantity& f) {
  // g = keeping + i turning, where each of the two keeps a real field real.
  const Symbol keeping = {part_with_parity(g.re, 1), part_with_parity(g.im, -1)};
  const Symbol turning = {part_with_parity(g.im, 1), -part_with_parity(g.re, -1)};
  if (!is_finite_at_zero(keeping) || !is_finite_at_zero(turning))
    throw ExpressionFault{
        "the multiplier is not finite at k = 0. Give it a value there: ifelse(k == 0, .., ..)"};
  const auto apply_to_f = [&](const Symbol& symbol) {
    return f.by_parts([&](Expr part) { return multiplied(symbol, part); });
  };
  return apply_to_f(keeping) + times_i(apply_to_f(turning));
}

}  // namespace gpusolve
