#include "integrate/problem/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "equation/multiplier.hpp"
#include "equation/rewrite.hpp"
#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {
namespace {

constexpr Context kDefinitionContext = {kAnything, "", true};
constexpr Context kMeasureContext = {};

bool read_periodic(const Entry& job, const Method& method) {
  if (method.is_spectral() && !job.find("boundary")) return true;
  const Entry boundary = job["boundary"];
  if (!boundary.is_object()) return boundary.choice({"periodic"}) == 0;
  if (method.is_spectral()) {
    boundary.refuse("'spectral' needs periodic ends. Between walls use 'crank-nicolson' or 'rk4'");
  }
  return false;
}

Grid read_space(const Entry& job, const Method& method, Scope& scope) {
  if (!scope.has_grid) {
    if (method.is_spectral())
      job["integrator"].refuse("'spectral' needs a 'grid'. For ODEs use 'rk4' or 'crank-nicolson'");
    if (const auto boundary = job.find("boundary"))
      boundary->refuse("there is no 'grid'; ODEs have no boundary");
    return no_grid(scope.graph());
  }
  const Grid grid = read_grid(job["grid"], read_periodic(job, method), scope);
  add_grid_functions(scope, grid, method.is_spectral() ? 8 : method.space_order + 2);
  if (method.is_spectral()) {
    if (method.top_mode(grid.points) < 1)
      job["integrator"]["dealias"].refuse("this keeps no mode but the mean");
    scope.has_wavenumber = true;
    scope.add_function("fourier", 2, [](const Quantities& a) { return fourier(a[0], a[1]); });
  }
  return grid;
}

void check_ends(const Entry& job, const Problem& problem) {
  check_each_run(
      problem.sweep, {problem.grid.left, problem.grid.right},
      [&](std::span<const double> ends, const RunName& in_run) {
        if (ends[0] < ends[1] && std::isfinite(ends[1] - ends[0])) return;
        job["grid"]["x"].refuse(fmt::format("the ends must be finite and increase, but are {} and {}{}",
                                            ends[0], ends[1], in_run()));
      });
}

// Declares the members of a section such as "define".
Names declare_expressions(const Entry& job, const std::string& section, const Context& context,
                          Scope& scope) {
  Names names = job.keys_in(section);
  for (const std::string& name : names) {
    const Entry entry = job[section][name];
    scope.declare(name, entry.path(), [entry, context, &scope] { return entry.quantity(scope, context); });
  }
  return names;
}

// Without a grid, the value at the one point is the scalar.
Quantity as_scalar(const Quantity& value, const Grid& grid, const Entry& entry, std::string_view rule) {
  if ((value.needs() & kPointwise) == 0) return value;
  if (grid.exists()) entry.refuse(rule);
  return value.by_parts([](Expr part) { return reduce(Op::kSum, part); });
}

std::vector<Named> read_measures(const Entry& job, const Names& names, const Grid& grid, Scope& scope) {
  std::vector<Named> measures;
  for (const std::string& name : names) {
    measures.push_back({name, as_scalar(scope.value_of(name), grid, job["measure"][name],
                                        "a measure is one number, and this varies with x. Use mean, "
                                        "integral, max, min or at; or move it "
                                        "to 'define' and 'save' it")});
  }
  return measures;
}

std::vector<Named> read_saves(const Entry& job, const Unknowns& unknowns, Names savable, Scope& scope) {
  std::vector<Named> saves;
  const std::optional<Entry> save = job.find("save");
  for (const Unknown& unknown : unknowns) {
    if (unknown.is_velocity) continue;
    savable.insert(savable.end(), {unknown.name, unknown.name + "_t"});
    if (!save) saves.push_back({unknown.name, scope.value_of(unknown.name)});
  }
  for (const Entry& item : save ? save->items() : std::vector<Entry>{}) {
    const std::string name = item.string();
    if (std::ranges::count(savable, name) == 0) {
      item.refuse(
          fmt::format("'{}' is neither a field nor a name in 'define'.{}", name, suggestion(name, savable)));
    }
    if (std::ranges::count(saves, name, &Named::name) == 0)
      saves.push_back({name, item.quantity(scope, kMeasureContext)});
  }
  return saves;
}

void refuse_idle_settings(const Document& document, const Names& unused) {
  Names used = document.root().keys_in("parameters");
  std::erase_if(used, [&](const std::string& name) { return std::ranges::count(unused, name) > 0; });
  for (const std::string& name : unused) {
    if (document.was_set("parameters." + name)) {
      throw Refusal("--set parameters.{0}: nothing in the job uses '{0}'.{1}", name, suggestion(name, used));
    }
  }
}

void reserve_names(Scope& scope) {
  Graph& graph = scope.graph();
  if (scope.has_grid) scope.reserve("x", [&graph] { return graph.leaf(Op::kPosition); });
  scope.reserve("t", [&graph] { return graph.leaf(Op::kTime); });
  for (const char* name : {"t_samples", "runs", "final", "info"}) scope.reserve(name);
}

Problem read_with(const Document& document, const std::set<std::string>& complex_fields, Inputs& inputs) {
  const Entry job = document.root();
  Problem problem;
  Scope scope(*problem.graph);
  scope.has_grid = job.find("grid").has_value();
  reserve_names(scope);
  ParameterReader parameters(job, inputs, scope);
  DataReader data(job, problem.grid, problem.method, inputs, scope);
  const Names definitions = declare_expressions(job, "define", kDefinitionContext, scope);
  const Names measures = declare_expressions(job, "measure", kMeasureContext, scope);
  problem.unknowns = declare_fields(job, complex_fields, scope);

  problem.method = read_method(job["integrator"], scope);
  if (const auto precision = job.find("precision"))
    problem.single = precision->choice({"double", "single"}) == 1;
  const Grid& grid = problem.grid = read_space(job, problem.method, scope);
  problem.components = read_equations(job["equations"], problem.unknowns, grid, scope);
  if (!grid.periodic)
    problem.walls = read_walls(job["boundary"], problem.unknowns, problem.components, grid, scope);
  read_initial(job["initial"], problem.unknowns, data, scope, problem.components);
  const ScheduleReader schedule(job["time"], problem.single, problem.is_noisy(), scope);
  problem.measures = read_measures(job, measures, grid, scope);
  problem.saves = read_saves(job, problem.unknowns, definitions, scope);
  if (const auto condition = job.find("stop_when")) {
    problem.stop_when =
        as_scalar(condition->expression(scope, kMeasureContext), grid, *condition,
                  "the condition varies with x. Use max, min, mean, integral or at, as in max(abs(u)) > 10")
            .re;
  }

  problem.unused_parameters = parameters.unused();
  refuse_idle_settings(document, problem.unused_parameters);
  for (const std::string& name : definitions) scope.value_of(name);
  problem.parameters = parameters.read_all();
  problem.sweep = parameters.sweep();
  data.check_runs(problem.sweep.runs());
  problem.inputs = inputs;
  check_ends(job, problem);
  if (!grid.periodic) check_slopes(job["boundary"], problem.walls, problem.sweep);
  problem.schedule = schedule.finish(problem.sweep);
  if (problem.schedule.frames == 0 && !problem.stop_when) problem.saves.clear();
  if (problem.schedule.samples == 0 && !problem.stop_when) problem.measures.clear();
  return problem;
}

}  // namespace

bool Problem::is_noisy() const {
  return std::ranges::any_of(components,
                             [](const Component& component) { return !component.noise.is_number(0); });
}

Expr Problem::with_rates(Expr expr) const {
  return replace_all(expr, Op::kFieldRate, [&](Expr rate) { return components[rate->field].rate; });
}

Exprs parts_of(const std::vector<Named>& named) {
  Exprs parts;
  for (const Named& item : named) std::ranges::copy(item.value.parts(), std::back_inserter(parts));
  return parts;
}

Problem read_problem(const Document& document) {
  const Entry job = document.root();
  job.allow_keys({"task",       "output",   "description", "$schema",    "equations", "define",   "data",
                  "grid",       "boundary", "initial",     "parameters", "sweep",     "repeats",  "seed",
                  "integrator", "time",     "measure",     "save",       "stop_when", "precision"},
                 {"lyapunov", "map", "scalars", "coordinates"});
  Inputs inputs(document);
  for (std::set<std::string> complex_fields;;) {
    try {
      return read_with(document, complex_fields, inputs);
    } catch (const TurnsComplex& turn) {
      complex_fields.insert(turn.field);
    }
  }
}

}  // namespace gpusolve
