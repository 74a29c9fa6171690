// The models of integrate/rk4.hpp and integrate/crank_nicolson.hpp.
#include <limits>
#include <set>

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"
#include "integrate/codegen/function_writer.hpp"
#include "integrate/codegen/model.hpp"
#include "integrate/codegen/stencils.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr int kHighestOrder = 4;
constexpr int kWidestBand = 2;
constexpr int kWidestObserved = 4;
constexpr std::size_t kMostWeightedCoefficients = 4;
constexpr std::size_t kLongestShortRate = 40;

int checked_radius(Expr lowered, int most, std::string_view key) {
  const int radius = stencil_radius(lowered);
  if (radius > most)
    throw Refusal("{}: these derivatives reach {} points to a side, and the limit is {}", key, radius, most);
  return std::max(radius, 1);
}

Expr lowered(Expr expr, const Grid& grid, std::string_view key) {
  if (contains(expr,
               [](Expr part) { return part.is(Op::kDerivative) && order_in_x(part) > kHighestOrder; })) {
    throw Refusal("{}: 'crank-nicolson' and 'rk4' take derivatives up to the fourth; 'spectral' takes more",
                  key);
  }
  return with_stencils(expr, grid);
}

std::string head(const Problem& problem, int radius, int ghost_degree) {
  return fmt::format(
      "constexpr int kRadius = {}, kGhostDegree = {};\nconstexpr End kLeftEnd = End({}), kRightEnd = "
      "End({});\n",
      radius, ghost_degree, static_cast<int>(problem.walls[0].kind), static_cast<int>(problem.walls[1].kind));
}

// An open end is stable with a straight line past it. A fixed end needs nothing there, unless a reduction
// looks.
int ghost_degree(const Problem& problem, Expr rate) {
  if (std::ranges::count(problem.walls, gs::End::kOpen, &Wall::kind) > 0) return 1;
  return contains(rate, [](Expr part) { return is_reduction(part->op) && stencil_radius(part) > 0; }) ? 3 : 0;
}

// `inside`, but for what `of_wall` makes of the value at each fixed end.
Expr with_fixed_ends(const Problem& problem, Expr inside, const Lowering& of_wall) {
  for (int side = 0; side < 2; ++side) {
    const Wall& wall = problem.walls[side];
    if (wall.kind == gs::End::kFixed)
      inside = ifelse(equal(problem.grid.index(), side * problem.grid.cells()), of_wall(wall.value), inside);
  }
  return inside;
}

// base + weight * rate. Where the rate has few coefficients, the weight goes into them: an operation less a
// point.
Expr explicit_stage(const Terms& by_difference, Expr rate) {
  Graph& graph = *rate->graph;
  const Expr weight = graph.leaf(Op::kStageWeight);
  const Expr plain = graph.leaf(Op::kStageBase) + weight * rate;
  if (rate.needs(kOnGrid)) return plain;
  Expr stage = graph.leaf(Op::kStageBase);
  std::set<Expr> products;
  for (const auto& [difference, coefficient] : by_difference) {
    Terms parts = collect_terms(coefficient, kPointwise);
    for (auto& [atom, factor] : parts) {
      factor = weight * factor;
      products.insert(factor.is(Op::kNegate) ? factor[0] : factor);
      if (difference.is_number(1)) stage = stage + factor * atom;
    }
    if (!difference.is_number(1)) stage = stage + sum_of(parts, graph) * difference;
  }
  return products.size() <= kMostWeightedCoefficients ? stage : plain;
}

// Newton's method needs no exact Jacobian, so an entry that is not finite, as that of sqrt(u) at 0, is left
// out.
Exprs jacobian_of(Expr rate, int radius) {
  const auto is_singular = [](Expr part) {
    return (part.is(Op::kDivide) && part[1].needs(kOnField)) ||
           (is_call(part, "pow") && part.needs(kOnField));
  };
  Exprs entries;
  for (int offset = -radius; offset <= radius; ++offset) {
    const Expr entry = by_neighbour(rate, offset);
    const Expr finite = less(call("abs", {entry}), entry.number(std::numeric_limits<double>::infinity()));
    entries.push_back(contains(entry, is_singular) ? ifelse(finite, entry, entry.number(0)) : entry);
  }
  return entries;
}

// How fast the wave (-1)^index decays.
Expr sawtooth_decay(const Exprs& jacobian) {
  Expr decay = jacobian[0].number(0);
  for (std::size_t j = 0; j < jacobian.size(); ++j)
    decay = decay + (j % 2 == jacobian.size() / 2 % 2 ? -jacobian[j] : jacobian[j]);
  return reduce(Op::kMax, decay);
}

// Returns whether the rate is linear, with a Jacobian that never changes.
bool write_implicit_members(std::string& members, Expr rate, const Exprs& jacobian, const Exprs& walls,
                            Hoisted& hoisted) {
  const Terms terms = collect_terms(rate, kOnField);
  const bool linear = std::ranges::all_of(terms, [](const auto& term) {
    const auto& [atom, coefficient] = term;
    return atom.is_number(1) ||
           ((atom.is(Op::kNeighbour) || atom.is(Op::kDifference)) && !coefficient.needs(kOnTime));
  });
  const bool autonomous =
      !rate.needs(kOnTime) && std::ranges::none_of(walls, [](Expr value) { return value.needs(kOnTime); });
  members += model_flag("kLinear", linear) + model_flag("kAutonomous", autonomous) +
             model_flag("kHomogeneous", linear && autonomous && !terms.contains(rate.number(1)));
  members += FunctionWriter(hoisted).give_pointwise({rate}).finish("rate");
  members += FunctionWriter(hoisted).give_pointwise(jacobian, true).finish("jacobian");
  return linear;
}

KernelText observe_text(const Problem& problem, Hoisted& hoisted) {
  const Expr rate =
      with_fixed_ends(problem, problem.rate, [](Expr value) { return differentiate(value, Op::kTime); });
  int radius = 1;
  const auto lower = [&](Expr expr) {
    constexpr std::string_view kKey = "measure or save";
    const Expr result =
        lowered(substitute(expr, problem.graph->leaf(Op::kFieldRate), rate), problem.grid, kKey);
    radius = std::max(radius, checked_radius(result, kWidestObserved, kKey));
    return result;
  };
  std::string members = observe_member(problem, lower, hoisted);
  return {head(problem, radius, 3), std::move(members)};
}

}  // namespace

Models difference_models(const Problem& problem, Hoisted& hoisted) {
  const bool implicit = problem.integrator == Integrator::kCrankNicolson;
  Models models = {.space = "DifferenceSpace",
                   .scheme = implicit ? "CrankNicolson" : "Rk4",
                   .header = implicit ? "integrate/crank_nicolson.hpp" : "integrate/rk4.hpp"};
  // Neighbouring points share their differences, so each should be multiplied once.
  const Terms by_difference = collect_terms(lowered(problem.rate, problem.grid, "equations"), kOnDifference);
  const Expr rate = sum_of(by_difference, *problem.graph);
  const int radius = checked_radius(rate, kWidestBand, "equations");
  models.operations = operations_in_time_loop(rate);
  models.advance.head = models.start.head = head(problem, radius, ghost_degree(problem, rate));

  const Exprs walls = problem.grid.periodic ? Exprs{} : Exprs{problem.walls[0].value, problem.walls[1].value};
  std::string& advance = models.advance.members;
  advance = FunctionWriter(hoisted).give_uniform(walls).finish("walls");
  Exprs sawtooth;
  if (implicit) {
    const Exprs jacobian = jacobian_of(rate, radius);
    const bool linear = write_implicit_members(advance, rate, jacobian, walls, hoisted);
    if (!linear || radius > 1) models.load = Load::kHeavy;
    sawtooth = {sawtooth_decay(jacobian)};
  } else {
    advance += model_flag("kShortRate", models.operations <= kLongestShortRate);
    advance += FunctionWriter(hoisted).give_pointwise({explicit_stage(by_difference, rate)}).finish("stage");
  }
  models.advance_constants = hoisted.constants.size();

  models.observe = observe_text(problem, hoisted);
  const Expr initial = with_fixed_ends(problem, problem.initial, std::identity());
  models.start.members =
      FunctionWriter(hoisted, FunctionWriter::kNoTables).give_uniform(sawtooth).finish("sawtooth") +
      initial_member(problem.grid.on_points(initial), hoisted);
  return models;
}

}  // namespace gpusolve
