#include "integrate/problem/boundary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "equation/calculus.hpp"
#include "equation/linear_system.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"
#include "integrate/problem/condition_count.hpp"
#include "job/parameters.hpp"

namespace gpusolve {
namespace {

constexpr const char* kSides[] = {"left", "right"};
constexpr int kHighestDerivativeOfData = 3;
constexpr Context kConditionContext = {kFormula | kOnField | kPointwiseField,
                                       "a boundary condition may use the fields, x, t and parameters"};

class WallReader {
 public:
  WallReader(const Unknowns& unknowns, const Components& components, const Grid& grid, int side, Scope& scope)
      : unknowns_(unknowns),
        components_(components),
        grid_(grid),
        side_(side),
        scope_(scope),
        graph_(scope.graph()) {}

  // Returns the unknown that the condition is on.
  int read(const Entry& condition) {
    const Quantity residual =
        parse_equation(condition.text(), scope_, kConditionContext).by_parts([&](Expr part) {
          if (contains_reduction(part)) condition.refuse("a boundary condition cannot range over the grid");
          return at_wall(condition, part);
        });
    const bool on_slope = (residual.needs() & kOnRate) != 0;
    const std::set<int> subjects = unknowns_in(residual, on_slope ? Op::kFieldRate : Op::kField, unknowns_);
    if (subjects.size() != 1)
      condition.refuse(fmt::format("a condition must be on one field, such as '{} = 0'", unknowns_[0].name));
    const int unknown = *subjects.begin();
    require_room_for(residual, unknowns_, unknown);
    if (unknowns_[unknown].complex && !residual.is_complex())
      condition.refuse(
          fmt::format("'{}' is complex, so a condition must give both its parts", unknowns_[unknown].name));
    if (on_slope) {
      add_slope(condition, unknown, residual);
    } else {
      add_value(condition, unknown, residual);
    }
    return unknown;
  }

  Wall wall;

 private:
  // A derivative of values at the points, by central differences of fourth order, `shift` points from the
  // wall.
  Expr of_data(Expr values, int order, int shift = 0) const {
    if (order == 0) return with_operands(values, {values[0], graph_.number(side_ * grid_.cells() + shift)});
    const auto across = [&](int reach) {
      return of_data(values, order - 1, shift + reach) - of_data(values, order - 1, shift - reach);
    };
    return (8 * across(1) - across(2)) / (12 * grid_.spacing());
  }

  // A term whose coefficient is a parameter of value 0 is dropped, so that a*u_x + u = 0 may fix the value.
  Expr at_wall(const Entry& condition, Expr residual) const {
    residual = replace_all(with_derivatives_expanded(residual), Op::kDerivative, [&](Expr derivative) {
      if (!derivative[0].is(Op::kPointValue))
        return graph_.field_leaf(Op::kFieldRate, derivative[0]->field, derivative->n);
      if (derivative->n > kHighestDerivativeOfData)
        condition.refuse(
            fmt::format("data may have derivatives up to order {} here", kHighestDerivativeOfData));
      return of_data(derivative[0], derivative->n);
    });
    residual = replace_all(residual, Op::kPointValue, [&](Expr values) {
      return values.needs(kPointwise) ? of_data(values, 0) : values;
    });
    residual = rewrite(residual, [](Expr part) {
      return part.known() == 0.0 ? std::optional(part.number(0)) : std::nullopt;
    });
    return substitute(substitute(residual, graph_.leaf(Op::kPosition), side_ == 0 ? grid_.left : grid_.right),
                      graph_.leaf(Op::kIndex), graph_.number(0));
  }

  void add_value(const Entry& condition, int n, const Quantity& residual) {
    const Unknown& unknown = unknowns_[n];
    if (wall.values.contains(unknown.first))
      condition.refuse(fmt::format("the value of '{}' is given twice", unknown.name));
    Exprs parts;
    for (int c = unknown.first; unknown.holds(c); ++c) parts.push_back(graph_.field_leaf(Op::kField, c));
    try {
      const Exprs values = solve_linear(residual.parts(), parts, kOnField);
      for (int part = 0; part < unknown.parts(); ++part) {
        wall.values[unknown.first + part] = values[part];
        if (unknown.has_velocity)
          wall.values[unknowns_[n + 1].first + part] = differentiate(values[part], Op::kTime);
      }
    } catch (const SystemFault&) {
      condition.refuse(
          fmt::format("a condition must be linear in the field, such as '{} = 0'", unknown.name));
    }
  }

  void add_slope(const Entry& condition, int n, const Quantity& residual) {
    const Unknown& unknown = unknowns_[n];
    const int order = std::max(order_in_x(unknown, components_),
                               unknown.has_velocity ? order_in_x(unknowns_[n + 1], components_) : 0);
    for (const Expr part : residual.parts()) {
      if (!is_affine(part, kOnRate))
        condition.refuse("a condition must be linear in the derivatives of its field");
      if (contains(part,
                   [&](Expr leaf) { return leaf.is(Op::kFieldRate) && leaf->n > std::max(order - 1, 1); }))
        condition.refuse(
            fmt::format("the equations are of order {} in x for '{}', and a condition must be of lower order",
                        order, unknown.name));
      wall.slopes[n].push_back(part);
      if (unknown.has_velocity && order_in_x(unknowns_[n + 1], components_) > 0)
        wall.slopes[n + 1].push_back(on_velocity(condition, n, part));
    }
  }

  // The time derivative of a condition, for an equation with a term such as u_xxt.
  Expr on_velocity(const Entry& condition, int n, Expr residual) const {
    const Unknown& unknown = unknowns_[n];
    const Expr changed = differentiate(residual, [&](Expr leaf) {
      if (!leaf.needs(kOnField)) return leaf.number(leaf.is(Op::kTime) ? 1 : 0);
      return graph_.field_leaf(leaf->op, leaf->field + unknown.parts(), leaf->n);
    });
    if (contains(residual, [&](Expr leaf) { return leaf.is(Op::kField) && !unknown.holds(leaf->field); }) ||
        unknowns_in(changed, Op::kFieldRate, unknowns_) != std::set{n + 1}) {
      condition.refuse(
          fmt::format("the equation differentiates {0}_t by x, so this condition may hold only '{0}', with "
                      "constant coefficients",
                      unknown.name));
    }
    return changed;
  }

  const Unknowns& unknowns_;
  const Components& components_;
  const Grid& grid_;
  int side_;
  Scope& scope_;
  Graph& graph_;
};

}  // namespace

int order_in_x(const Unknown& unknown, const Components& components) {
  int order = 0;
  for (const Component& component : components)
    order = std::max(order, order_in_x(component.rate, [&](int c) { return unknown.holds(c); }));
  return order;
}

Walls read_walls(const Entry& boundary, const Unknowns& unknowns, const Components& components,
                 const Grid& grid, Scope& scope) {
  boundary.allow_keys({kSides[0], kSides[1]});
  Walls walls;
  ConditionCounts counts(unknowns.size());
  for (int side = 0; side < 2; ++side) {
    const std::optional<Entry> given = boundary.find(kSides[side]);
    if (!given) continue;
    WallReader reader(unknowns, components, grid, side, scope);
    for (const Entry& condition : given->items()) ++counts[field_of(unknowns, reader.read(condition))][side];
    walls[side] = reader.wall;
  }
  check_condition_counts(boundary, counts, unknowns, components);
  return walls;
}

void check_slopes(const Entry& boundary, const Walls& walls, const Sweep& sweep) {
  for (int side = 0; side < 2; ++side) {
    Exprs strengths;
    for (const auto& slope : walls[side].slopes) {
      for (const Expr residual : slope.second) {
        Expr strength = residual.number(0);
        for (const auto& [atom, factor] : collect_terms(residual, kOnRate)) {
          if (!atom.is_number(1)) strength = strength + call("abs", {factor});
        }
        if (strength.needs_only(kRunConstant)) strengths.push_back(strength);
      }
    }
    check_each_run(sweep, strengths, [&](std::span<const double> values, const RunName& in_run) {
      if (std::ranges::count(values, 0.0) == 0) return;
      boundary[kSides[side]].refuse(
          fmt::format("the factor of the derivative is 0{}, which would change the kind of condition. Sweep "
                      "from a tiny value instead",
                      in_run()));
    });
  }
}

}  // namespace gpusolve
