#include "integrate/codegen/stencils.hpp"

#include <algorithm>

#include "equation/calculus.hpp"
#include "equation/interpolation.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

bool is_flux(Expr f) {
  return f.needs(kOnNoise) ||
         contains(f, [](Expr part) { return part.is(Op::kDerivative) && part->n % 2 == 1; });
}

// The weights that give the value at `at` of the polynomial through the nodes.
std::vector<double> interpolation_weights(const std::vector<double>& nodes, double at) {
  std::vector<double> weights(nodes.size(), 1);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    for (const double other : nodes) weights[n] *= other == nodes[n] ? 1 : (at - other) / (nodes[n] - other);
  }
  return weights;
}

// All rows share the reductions in them, or nested ones would be lowered over and over.
using Reductions = std::map<Expr, Expr>;

Expr observed_with(Expr expr, const Problem& problem, Reductions& reductions);

// The stencils around one point: any point inside, or the one at a place near a wall. A shift counts half
// cells.
class Stencils {
 public:
  Stencils(const Problem& problem, Ghosts& ghosts, Reductions& reductions, std::optional<int> place)
      : problem_(problem),
        grid_(problem.grid),
        graph_(*problem.graph),
        ghosts_(ghosts),
        reductions_(reductions),
        place_(place) {}

  Expr at(Expr expr, int shift) {
    const std::pair key(expr, expr.needs(kPointwise) ? shift : 0);
    if (const auto found = done_.find(key); found != done_.end()) return found->second;
    const Expr result = lower(expr, key.second);
    return done_[key] = result;
  }

 private:
  int side() const { return *place_ < 0 ? 1 : 0; }
  int inwards() const { return *place_ < 0 ? -1 : 1; }
  // In half cells; negative past the wall.
  int depth(int shift) const { return 2 * place_inside(side(), *place_) + inwards() * shift; }

  Expr lower(Expr expr, int shift) {
    if (is_reduction(expr->op)) {
      if (!reductions_.contains(expr))
        reductions_[expr] = reduce(expr->op, observed_with(expr[0], problem_, reductions_));
      return reductions_[expr];
    }
    // A table need not reach past a wall.
    if (const auto continued = place_ && depth(shift) < 0 ? extrapolated(expr) : std::nullopt)
      return at(*continued, shift);
    switch (expr->op) {
      case Op::kField: return shift % 2 == 0 ? field(expr->field, shift) : derivative(expr, 0, shift);
      case Op::kFieldRate: return own_rate(expr->field);
      case Op::kIndex: return index(shift);
      case Op::kPosition: return grid_.position(index(shift));
      case Op::kDerivative: return derivative(problem_.with_rates(expr[0]), expr->n, shift);
      default: break;
    }
    Exprs operands;
    for (const Expr operand : expr->operands) operands.push_back(at(operand, shift));
    return with_operands(expr, operands);
  }

  Expr field(int component, int shift) {
    if (!place_) return graph_.field_leaf(Op::kNeighbour, component, shift / 2);
    const int cells = depth(shift) / 2;
    return cells < 0 ? ghosts_(component, side(), -cells)
                     : graph_.field_leaf(Op::kNearWall, component, place_inside(side(), cells));
  }

  Expr own_rate(int component) const {
    if (place_ && depth(0) == 0 && problem_.walls[side()].values.contains(component))
      return differentiate(problem_.walls[side()].values.at(component), Op::kTime);
    Ghosts ghosts(problem_);
    return Stencils(problem_, ghosts, reductions_, place_).at(problem_.components[component].rate, 0);
  }

  Expr index(int shift) const {
    const Expr shifted =
        (place_ ? graph_.number(*place_ + side() * grid_.points) : grid_.index()) + 0.5 * shift;
    return grid_.periodic && shift != 0 ? call("mod", {shifted, graph_.number(grid_.points)}) : shifted;
  }

  // A flux is not evaluated past a wall, where its coefficients may mean nothing, but continued from its
  // value at the wall and those inside. At second order the wall's half cell then conserves mass exactly.
  Expr flux_past_wall(Expr f, int shift) {
    std::vector<double> depths = {0};
    for (int n = 1; n < problem_.method.space_order; ++n) depths.push_back(2 * n - 1);
    const std::vector<double> weights = interpolation_weights(depths, depth(shift));
    Expr sum = f.number(0);
    // No noise flows through a wall.
    for (std::size_t n = f.needs(kOnNoise) ? 1 : 0; n < depths.size(); ++n)
      sum = sum + weights[n] * at(f, inwards() * (static_cast<int>(depths[n]) - depth(0)));
    return sum;
  }

  // The difference of the given order, over cells, centred on `shift`.
  Expr difference(Expr f, int order, int shift) {
    if (order == 0)
      return place_ && depth(shift) < 0 && shift % 2 != 0 && is_flux(f) ? flux_past_wall(f, shift)
                                                                        : at(f, shift);
    if (order == 1 && f.is(Op::kField) && shift % 2 != 0 && !place_)
      return graph_.field_leaf(Op::kDifference, f->field, (shift - 1) / 2);
    return difference(f, order - 1, shift + 1) - difference(f, order - 1, shift - 1);
  }

  // A difference that does not fall on f's own points is averaged from both sides. Fourth order takes off the
  // leading error, which is a difference of two orders more.
  Expr derivative(Expr f, int order, int shift) {
    const bool averaged = (order + shift) % 2 != 0 && !(order % 2 == 1 && is_flux(f));
    const auto centred = [&](int n) {
      return averaged ? difference(f, n, shift + 1) + difference(f, n, shift - 1) : difference(f, n, shift);
    };
    Expr sum = centred(order);
    if (problem_.method.space_order == 4)
      sum = sum - (order + (averaged ? 3 : 0)) / 24.0 * centred(order + 2);
    return (averaged ? 0.5 : 1) * power(1 / grid_.spacing(), order) * sum;
  }

  const Problem& problem_;
  const Grid& grid_;
  Graph& graph_;
  Ghosts& ghosts_;
  Reductions& reductions_;
  std::optional<int> place_;
  std::map<std::pair<Expr, int>, Expr> done_;
};

Reach reach_among(const Exprs& nodes) {
  Reach reach;
  for (const Expr part : nodes) {
    if (part.is(Op::kNearWall) || part.is(Op::kIsNearWall))
      reach.from_wall = std::max({reach.from_wall, part->n, -1 - part->n});
    if (!part.is(Op::kDifference) && !(part.is(Op::kNeighbour) && part->n != 0)) continue;
    reach.radius = std::max({reach.radius, std::abs(part->n), part->n + (part.is(Op::kDifference) ? 1 : 0)});
    reach.with_neighbours |= 1U << part->field;
  }
  return reach;
}

Rows rows_of(Expr expr, const Problem& problem, Ghosts ghosts, Reductions& reductions,
             std::optional<int> but_for_fixed_ends_of) {
  Rows rows = {Stencils(problem, ghosts, reductions, std::nullopt).at(expr, 0), {}};
  if (problem.grid.periodic || !expr.needs(kPointwise)) return rows;
  const int radius = reach_among(nodes_outside_reductions(rows.inside)).radius;
  const int fewest = expr.needs(kOnNoise) && order_in_x(expr) > 0 ? problem.method.space_order / 2
                     : expr.needs(kOnRate)                        ? 1
                                                                  : 0;
  for (int side = 0; side < 2; ++side) {
    const bool skips_end =
        but_for_fixed_ends_of && problem.walls[side].values.contains(*but_for_fixed_ends_of);
    for (int distance = skips_end ? 1 : 0; distance < std::max(radius, fewest); ++distance) {
      const int place = place_inside(side, distance);
      rows.near_walls[place] = Stencils(problem, ghosts, reductions, place).at(expr, 0);
    }
  }
  return rows;
}

Expr observed_with(Expr expr, const Problem& problem, Reductions& reductions) {
  const int degree = problem.method.space_order + std::max(order_in_x(expr), 2) - 1;
  return rows_of(expr, problem, Ghosts(problem, degree), reductions, std::nullopt).joined();
}

}  // namespace

Expr Rows::joined() const {
  Expr all = inside;
  for (const auto& [place, row] : near_walls)
    all = ifelse(inside->graph->leaf(Op::kIsNearWall, place), row, all);
  return all;
}

Rows scheme_rows(Expr expr, int component, const Problem& problem) {
  Reductions reductions;
  return rows_of(expr, problem, Ghosts(problem), reductions, component);
}

Expr observed(Expr expr, const Problem& problem) {
  Reductions reductions;
  return observed_with(expr, problem, reductions);
}

Reach reach_of(const Exprs& roots) { return reach_among(nodes_of(roots)); }

Rows by_neighbour(const Rows& rows, int field, int offset) {
  const auto of_neighbour = [=](Expr leaf) {
    if (leaf->field != field) return leaf.number(0);
    if (leaf.is(Op::kDifference)) return leaf.number(leaf->n + 1 == offset ? 1 : leaf->n == offset ? -1 : 0);
    return leaf.number(leaf.is(Op::kNeighbour) && leaf->n == offset ? 1 : 0);
  };
  Rows derivatives = {differentiate(rows.inside, of_neighbour), {}};
  for (const auto& [place, row] : rows.near_walls) {
    derivatives.near_walls[place] = differentiate(row, [&, wanted = place + offset](Expr leaf) {
      return leaf.number(leaf.is(Op::kNearWall) && leaf->field == field && leaf->n == wanted ? 1 : 0);
    });
  }
  return derivatives;
}

}  // namespace gpusolve
