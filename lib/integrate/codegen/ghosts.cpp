#include "integrate/codegen/ghosts.hpp"

#include <algorithm>
#include <cmath>

#include "equation/linear_system.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

using Coefficients = std::vector<double>;

// The product of s - node over the nodes 0 .. count - 1, but for one.
Coefficients vanishing_at_nodes(int count, int but_for) {
  Coefficients product = {1};
  for (int node = 0; node < count; ++node) {
    if (node == but_for) continue;
    product.insert(product.begin(), 0);
    for (std::size_t power = 0; power + 1 < product.size(); ++power)
      product[power] -= node * product[power + 1];
  }
  return product;
}

void add_multiple(Exprs& polynomial, const Coefficients& shape, int raised_by, double scale, Expr factor) {
  for (std::size_t power = 0; power < shape.size(); ++power)
    polynomial[power + raised_by] = polynomial[power + raised_by] + shape[power] / scale * factor;
}

}  // namespace

Expr Ghosts::operator()(int component, int side, int distance) {
  if (!fitted_.contains({component, side})) fit(unknown_of(problem_.unknowns, component), side);
  Expr value = problem_.graph->number(0);
  int power = 0;
  for (const Expr coefficient : fitted_[{component, side}])
    value = value + std::pow(-distance, power++) * coefficient;
  return sum_of(collect_terms(value, kOnField), *problem_.graph);
}

// The polynomial through the points gains, for each condition, a term that vanishes at all of them.
void Ghosts::fit(int n, int side) {
  Graph& graph = *problem_.graph;
  const Unknown& unknown = problem_.unknowns[n];
  const auto given = problem_.walls[side].slopes.find(n);
  Exprs conditions = degree_ || given == problem_.walls[side].slopes.end() ? Exprs{} : given->second;
  const int free_terms = static_cast<int>(conditions.size()) / unknown.parts();
  int degree = degree_.value_or(
      std::max(problem_.method.space_order + order_in_x(unknown, problem_.components) - 2, free_terms));
  // A velocity takes over its field's conditions, which may be of higher order than its own terms.
  for (const Expr part : nodes_of(conditions)) {
    if (part.is(Op::kFieldRate)) degree = std::max(degree, part->n);
  }
  const int nodes = std::min(degree + 1 - free_terms, problem_.grid.points);

  Exprs amounts;
  for (int c = unknown.first; unknown.holds(c); ++c) {
    Polynomial& polynomial = fitted_[{c, side}] = Polynomial(degree + 1, graph.number(0));
    for (int node = 0; node < nodes; ++node) {
      const double scale =
          std::tgamma(node + 1) * std::tgamma(nodes - node) * ((nodes - 1 - node) % 2 == 0 ? 1 : -1);
      add_multiple(polynomial, vanishing_at_nodes(nodes, node), 0, scale,
                   graph.field_leaf(Op::kNearWall, c, place_inside(side, node)));
    }
    for (int term = 0; term < free_terms; ++term)
      add_multiple(polynomial, vanishing_at_nodes(nodes, -1), term, 1,
                   amounts.emplace_back(graph.field_leaf(Op::kFieldRate, c, term)));
  }
  if (amounts.empty()) return;

  const Expr per_cell = (side == 0 ? 1 : -1) / problem_.grid.spacing();
  for (Expr& condition : conditions) {
    condition = replace_all(condition, Op::kField, [&](Expr field) {
      return graph.field_leaf(Op::kNearWall, field->field, place_inside(side, 0));
    });
    condition = replace_all(condition, Op::kFieldRate, [&](Expr slope) {
      return std::tgamma(slope->n + 1) * power(per_cell, slope->n) *
             fitted_[{slope->field, side}].at(slope->n);
    });
  }
  try {
    const Exprs solution = solve_linear(conditions, amounts, kOnRate);
    for (int c = unknown.first; unknown.holds(c); ++c) {
      for (Expr& coefficient : fitted_[{c, side}])
        coefficient = replace_all(coefficient, Op::kFieldRate, [&](Expr amount) {
          return solution[std::ranges::find(amounts, amount) - amounts.begin()];
        });
    }
  } catch (const SystemFault&) {
    throw Refusal("boundary.{}: the conditions on '{}' repeat or contradict each other",
                  side == 0 ? "left" : "right", unknown.name);
  }
}

}  // namespace gpusolve
