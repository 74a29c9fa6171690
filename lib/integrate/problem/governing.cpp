#include "integrate/problem/governing.hpp"

#include <fmt/ranges.h>

#include <set>

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"

namespace gpusolve {
namespace {

constexpr const char* kSides[] = {"left", "right"};

void add_candidates(const Text& text, const Scope& scope, std::set<std::string>& fields) {
  for (const Token& token : tokenize(text)) {
    const std::optional<SuffixedName> parts = split_suffix(token.spelling);
    if (token.kind == Token::kName && parts && parts->t_order > 0 && !scope.has(token.spelling) &&
        !scope.has(parts->stem)) {
      fields.emplace(parts->stem);
    }
  }
}

// Solves residual = 0 for `unknown`, which must be the only atom that needs `variables`.
Expr solve_for(Expr unknown, Expr residual, Needs variables, const std::function<void(Expr)>& refuse_atom) {
  Terms terms = collect_terms(residual, variables);
  const auto rest = terms.extract(residual.number(1));
  for (const auto& [atom, coefficient] : terms) {
    if (atom != unknown) refuse_atom(atom);
  }
  if (terms.empty()) refuse_atom(unknown);
  return rest.empty() ? residual.number(0) : -rest.mapped() / terms[unknown];
}

Expr read_wall_value(const Entry& condition, const std::string& field, Expr position, Scope& scope) {
  const Context context = {~kOnRate, "a boundary condition may use the field, x, t and parameters"};
  const Expr residual = parse_equation(condition.text(), scope, context);
  if (contains_reduction(residual)) condition.refuse("a boundary condition cannot range over the grid");
  const Expr value = solve_for(scope.graph().leaf(Op::kField), residual, kOnField, [&](Expr atom) {
    if (atom.is(Op::kDerivative))
      condition.refuse("conditions on derivatives (Neumann, Robin) are not supported yet");
    condition.refuse(fmt::format("a condition must be linear in the field, such as '{} = 0'", field));
  });
  return substitute(value, scope.graph().leaf(Op::kPosition), position);
}

}  // namespace

std::string find_field(const Entry& equations, const Entry& job, const Scope& scope) {
  if (equations.size() == 0) equations.refuse("the list is empty");
  if (equations.size() > 1) equations.refuse("systems of several equations are not supported yet");
  std::set<std::string> fields;
  add_candidates(equations.text(), scope, fields);
  if (fields.size() == 1) return *fields.begin();
  // Otherwise "initial" says which name is meant, and the parser will point at the fault.
  const Names initial = job.keys_in("initial");
  if (initial.size() == 1) return initial[0];
  if (fields.empty()) equations.refuse("the equation has no time derivative, such as u_t");
  equations.refuse(fmt::format("one equation cannot govern the fields {}", fmt::join(fields, ", ")));
}

Expr read_rate(const Entry& equations, const std::string& field, Scope& scope) {
  const Expr unknown = scope.graph().leaf(Op::kFieldRate);
  return solve_for(unknown, parse_equation(equations.text(), scope), kOnRate, [&](Expr atom) {
    if (atom == unknown) {
      equations.refuse(fmt::format(
          "there is no {}_t here; fields without a time derivative are not supported yet", field));
    }
    if (contains(atom, [](Expr part) { return part.is(Op::kDerivative) && part.needs(kOnRate); })) {
      equations.refuse(fmt::format("mixed derivatives, such as {}_xxt, are not supported yet", field));
    }
    equations.refuse(fmt::format("the equation must be linear in {}_t", field));
  });
}

Walls read_walls(const Entry& boundary, const std::string& field, Expr rate, const Grid& grid, Scope& scope) {
  boundary.allow_keys({kSides[0], kSides[1]});
  const int order = order_in_x(rate);
  if (order > 2) {
    boundary.refuse(fmt::format(
        "an equation of order {} in x needs two conditions to a side, which is not supported yet", order));
  }
  Walls walls;
  int conditions = 0;
  for (int side = 0; side < 2; ++side) {
    walls[side] = {gs::End::kOpen, rate.number(0)};
    const std::optional<Entry> given = boundary.find(kSides[side]);
    if (!given || given->size() == 0) continue;
    if (given->size() > 1)
      given->refuse(fmt::format("an equation of order {} in x takes one condition to a side at most", order));
    walls[side] = {gs::End::kFixed,
                   read_wall_value(*given, field, side == 0 ? grid.left : grid.right, scope)};
    ++conditions;
  }
  if (order > 0 && conditions != order) {
    boundary.refuse(fmt::format(
        "the equation is of order {} in x, so '{}' needs {}, and has {}", order, field,
        order == 1 ? "one condition, on the side where it flows in" : "one condition on each side",
        conditions));
  }
  return walls;
}

}  // namespace gpusolve
