// The models of integrate/rk4.hpp and integrate/crank_nicolson.hpp.
#include <set>

#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"
#include "integrate/codegen/function_writer.hpp"
#include "integrate/codegen/jacobian.hpp"
#include "integrate/codegen/model.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr int kHighestOrder = 4;
constexpr int kWidestRadius = 8;
constexpr std::size_t kMostWeightedCoefficients = 4;

Expr checked(Expr expr, std::string_view key) {
  for (const Expr part : nodes_of({expr})) {
    if (part.is(Op::kMultiplier))
      throw Refusal("{}: a mixed derivative, such as u_xxt beside u_t, needs the 'spectral' integrator", key);
    if (part.is(Op::kDerivative) && order_in_x(part) > kHighestOrder)
      throw Refusal("{}: 'crank-nicolson' and 'rk4' take derivatives up to the fourth; 'spectral' takes more",
                    key);
  }
  return expr;
}

// Collects what one kernel reads of the fields.
class Window {
 public:
  explicit Window(const Problem& problem) : problem_(problem) {}

  Expr note(Expr lowered) { return read_.emplace_back(lowered); }
  Lowering observing(std::string_view key) {
    return [this, key](Expr expr) { return note(observed(checked(expr, key), problem_)); };
  }

  // The band solver needs a neighbour, and serves any grid.
  int radius() const { return std::max(reach_of(read_).radius, problem_.grid.exists() ? 1 : 0); }

  // Also makes room in the lanes, for rows of `row_points` and for the points near a wall.
  std::string head(int radius, int row_points, Load& load) const {
    const Reach reach = reach_of(read_);
    if (radius > kWidestRadius)
      throw Refusal("equations: the derivatives reach {} points to a side, and the limit is {}", radius,
                    kWidestRadius);
    if (const int needed = std::max(2 * radius, reach.from_wall + 1); problem_.grid.points < needed)
      throw Refusal("grid.points: these derivatives need {} points or more", needed);
    load.fewest_per_lane = std::max({load.fewest_per_lane, row_points + 1, reach.from_wall + 2});
    std::array<unsigned, 2> fixed = {};
    for (int side = 0; side < 2; ++side) {
      for (const auto& value : problem_.walls[side].values) fixed[side] |= 1U << value.first;
    }
    return fmt::format(
        "constexpr int kRadius = {};\nconstexpr bool kPeriodic = {};\nconstexpr unsigned kWithNeighbours = "
        "{}U, kFixedLeft = {}U, kFixedRight = {}U;\n",
        radius, problem_.grid.periodic, reach.with_neighbours, fixed[0], fixed[1]);
  }

 private:
  const Problem& problem_;
  Exprs read_;
};

// base + weight * rate. Where the rate has few coefficients, the weight goes into them: an operation less a
// point.
Expr explicit_stage(Expr rate, int field) {
  Graph& graph = *rate->graph;
  const Expr weight = graph.leaf(Op::kStageWeight);
  Expr stage = graph.field_leaf(Op::kStageBase, field);
  const Expr plain = stage + weight * rate;
  if (rate.needs(kOnGrid) || !rate.needs(kOnDifference)) return plain;
  std::set<Expr> products;
  for (const auto& [difference, coefficient] : collect_terms(rate, kOnDifference)) {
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

std::string explicit_members(std::vector<Rows> rates, std::size_t operations, Hoisted& hoisted) {
  Exprs stages;
  for (int field = 0; field < std::ssize(rates); ++field) {
    Rows& rows = rates[field];
    rows.inside = explicit_stage(rows.inside, field);
    for (auto& row : rows.near_walls) row.second = explicit_stage(row.second, field);
    stages.push_back(rows.joined());
  }
  return short_rate_flag(operations) + FunctionWriter(hoisted).give_pointwise(stages).finish("stage");
}

bool vanishes_with_the_fields(Expr rate) {
  return rewrite(rate,
                 [](Expr part) {
                   return part->operands.empty() && part.needs(kOnField) ? std::optional(part.number(0))
                                                                         : std::nullopt;
                 })
      .is_number(0);
}

std::string implicit_members(const Exprs& rates, const Exprs& jacobian, const Exprs& walls,
                             Hoisted& hoisted) {
  const auto is_timeless = [](Expr expr) { return !expr.needs(kOnTime); };
  const bool linear = std::ranges::all_of(rates, [](Expr rate) { return is_affine(rate, kOnField); }) &&
                      std::ranges::all_of(jacobian, is_timeless);
  const bool autonomous = std::ranges::all_of(rates, is_timeless) && std::ranges::all_of(walls, is_timeless);
  std::string members = model_flag("kLinear", linear) + model_flag("kAutonomous", autonomous) +
                        model_flag("kHomogeneous", linear && autonomous &&
                                                       std::ranges::all_of(rates, vanishes_with_the_fields));
  members += FunctionWriter(hoisted).give_pointwise(rates).finish("rate");
  members += FunctionWriter(hoisted).give_pointwise(jacobian, true).finish("jacobian");
  return members;
}

Rows rate_rows(const Problem& problem, int component) {
  Rows rows = scheme_rows(checked(problem.components[component].rate, "equations"), component, problem);
  // Neighbouring points share their differences, so each should be multiplied once.
  rows.inside =
      sum_of(collect_terms(rows.inside, kOnDifference), *problem.graph) + held_noise(problem, component);
  for (auto& row : rows.near_walls)
    row.second = sum_of(collect_terms(row.second, kOnField), *problem.graph) + held_noise(problem, component);
  return rows;
}

// In the order of Model::walls.
Exprs wall_values(const Problem& problem) {
  Exprs values(problem.grid.periodic ? 0 : 2 * problem.fields(), problem.graph->number(0));
  for (int side = 0; side < 2; ++side) {
    for (const auto& [component, value] : problem.walls[side].values) values[2 * component + side] = value;
  }
  return values;
}

// For each unknown, how far the conditions put the point past a wall from where the field alone would lead.
Exprs misfits_at_walls(const Problem& problem) {
  Exprs misfits(problem.unknowns.size(), problem.graph->number(0));
  Ghosts meeting(problem);
  Ghosts continuing(problem, 2);
  for (int side = 0; side < 2; ++side) {
    for (const auto& slope : problem.walls[side].slopes) {
      const Unknown& unknown = problem.unknowns[slope.first];
      Expr& misfit = misfits[slope.first];
      for (int c = unknown.first; unknown.holds(c); ++c) {
        const Rows gap = {
            misfit.number(0),
            {{place_inside(side, 0), call("abs", {meeting(c, side, 1) - continuing(c, side, 1)})}}};
        misfit = call("max", {misfit, reduce(Op::kMax, gap.joined())});
      }
    }
  }
  return misfits;
}

Exprs initial_values(const Problem& problem) {
  Exprs initial;
  for (const Component& component : problem.components)
    initial.push_back(observed(checked(component.initial, "initial"), problem));
  for (int side = 0; side < 2; ++side) {
    for (const auto& [component, value] : problem.walls[side].values)
      initial[component] =
          ifelse(equal(problem.grid.index(), side * problem.grid.cells()), value, initial[component]);
  }
  return initial;
}

}  // namespace

Models difference_models(const Problem& problem, Hoisted& hoisted) {
  const bool implicit = problem.method.scheme == Scheme::kCrankNicolson;
  Models models = {"DifferenceSpace", implicit ? "CrankNicolson<Model>" : "Rk4<Model>",
                   implicit ? "integrate/crank_nicolson.hpp" : "integrate/rk4.hpp"};
  Window loop(problem);
  std::vector<Rows> rows;
  Exprs rates;
  Exprs insides;
  Exprs noise;
  for (int c = 0; c < problem.fields(); ++c) {
    rates.push_back(loop.note(rows.emplace_back(rate_rows(problem, c)).joined()));
    insides.push_back(rows.back().inside);
    noise.push_back(
        loop.note(scheme_rows(checked(problem.components[c].noise, "equations"), c, problem).joined()));
  }
  models.operations = operations_in_time_loop(insides);

  const Exprs walls = wall_values(problem);
  std::string& advance = models.advance.members;
  advance = FunctionWriter(hoisted).give_uniform(walls).finish("walls");
  advance += step_members(problem, noise, loop.observing("stop_when"), hoisted);
  const Exprs misfits = misfits_at_walls(problem);
  for (const Expr misfit : misfits) loop.note(misfit);
  const int radius = std::max(loop.radius(), implicit ? band_radius(rows) : 0);
  models.advance.head = models.start.head = loop.head(radius, implicit ? 2 * radius : radius, models.load);
  if (implicit) {
    advance += implicit_members(rates, jacobian_of(rows, radius), walls, hoisted);
    models.load.wide_band = radius > 1;
  } else {
    advance += explicit_members(rows, models.operations, hoisted);
  }
  models.advance_constants = hoisted.constants.size();

  Window outputs(problem);
  models.observe.members = observe_members(problem, outputs.observing("measure or save"), hoisted);
  models.observe.head = outputs.head(outputs.radius(), outputs.radius(), models.load);
  models.start.members = FunctionWriter(hoisted, FunctionWriter::kNoTables)
                             .give_uniform(implicit ? sawtooth_decay(rows, radius) : Exprs{})
                             .finish("sawtooth");
  models.start.members +=
      FunctionWriter(hoisted, FunctionWriter::kNoTables).give_uniform(misfits).finish("misfits");
  models.start.members += initial_members(initial_values(problem), hoisted);
  return models;
}

}  // namespace gpusolve
