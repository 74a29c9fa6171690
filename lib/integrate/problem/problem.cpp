#include "integrate/problem/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "equation/calculus.hpp"
#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {
namespace {

constexpr Context kInitialContext = {kFormula, "initial values may depend on x, t and parameters"};

Integrator read_integrator(const Entry& entry, Scope& scope) {
  constexpr Integrator kChoices[] = {Integrator::kSpectral, Integrator::kSpectral, Integrator::kCrankNicolson,
                                     Integrator::kRk4};
  const Entry type = entry.is_object() ? entry["type"] : entry;
  const Integrator integrator =
      kChoices[type.choice({"spectral", "pseudo-spectral", "crank-nicolson", "rk4"})];
  if (!entry.is_object()) return integrator;
  if (integrator == Integrator::kSpectral) {
    entry.allow_keys({"type", "scheme", "dealias"});
    if (const auto scheme = entry.find("scheme")) scheme->choice({"etdrk4"}, {"split-step"});
    const auto dealias = entry.find("dealias");
    if (dealias && dealias->number(scope) != 1) dealias->refuse("a share other than 1 is not supported yet");
  } else {
    entry.allow_keys({"type", "order"});
    const auto order = entry.find("order");
    if (order && order->number(scope) != 2) order->refuse("an order other than 2 is not supported yet");
  }
  return integrator;
}

bool read_periodic(const Entry& job, Integrator integrator) {
  if (integrator == Integrator::kSpectral && !job.find("boundary")) return true;
  const Entry boundary = job["boundary"];
  if (!boundary.is_object()) return boundary.choice({"periodic"}) == 0;
  if (integrator == Integrator::kSpectral) {
    boundary.refuse("'spectral' needs periodic ends. Between walls use 'crank-nicolson' or 'rk4'");
  }
  return false;
}

void check_grid(const Entry& entry, const Problem& problem) {
  const unsigned points = problem.grid.points;
  if (problem.integrator == Integrator::kSpectral &&
      (!std::has_single_bit(points) || points > kMostSpectralPoints)) {
    entry["points"].refuse(fmt::format("'spectral' takes a power of two up to {}; {} is not supported yet",
                                       kMostSpectralPoints, points));
  }
  if (points > kMostDifferencePoints)
    entry["points"].refuse(fmt::format("more than {} points are not supported yet", kMostDifferencePoints));
  check_each_run(problem.sweep, {problem.grid.left, problem.grid.right},
                 [&](std::span<const double> ends, const RunName& in_run) {
                   if (ends[0] < ends[1] && std::isfinite(ends[1] - ends[0])) return;
                   entry["x"].refuse(fmt::format("the ends must be finite and increase, but are {} and {}{}",
                                                 ends[0], ends[1], in_run()));
                 });
}

// Declares the members of a section such as "define".
Names declare_expressions(const Entry& job, const std::string& section, Scope& scope) {
  Names names = job.keys_in(section);
  for (const std::string& name : names) {
    const Entry entry = job[section][name];
    scope.declare(name, entry.path(), [entry, &scope] { return entry.expression(scope, {}); });
  }
  return names;
}

Expr read_initial(const Entry& job, const std::string& field, Scope& scope) {
  const Entry initial = job["initial"];
  initial.allow_keys({field});
  return initial[field].expression(scope, kInitialContext);
}

std::vector<Named> read_measures(const Entry& job, const Names& names, Scope& scope) {
  std::vector<Named> measures;
  for (const std::string& name : names) {
    measures.push_back({name, scope.value_of(name)});
    if (measures.back().value.needs(kPointwise)) {
      job["measure"][name].refuse(
          "a measure is one number, and this varies with x. Use mean, integral, max, min or at; or move it "
          "to 'define' and 'save' it");
    }
  }
  return measures;
}

std::vector<Named> read_saves(const Entry& job, const std::string& field, Names savable, Scope& scope) {
  const std::optional<Entry> save = job.find("save");
  if (!save) return {{field, scope.value_of(field)}};
  savable.push_back(field);
  std::vector<Named> saves;
  for (const Entry& item : save->items()) {
    const std::string name = item.string();
    if (std::ranges::count(savable, name) == 0) {
      item.refuse(fmt::format("'{}' is neither the field nor a name in 'define'.{}", name,
                              suggestion(name, savable)));
    }
    if (std::ranges::count(saves, name, &Named::name) == 0) saves.push_back({name, scope.value_of(name)});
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
  scope.reserve("x", [&graph] { return graph.leaf(Op::kPosition); });
  scope.reserve("t", [&graph] { return graph.leaf(Op::kTime); });
  for (const char* name : {"t_samples", "runs", "final", "info"}) scope.reserve(name);
}

}  // namespace

Problem read_problem(const Document& document) {
  const Entry job = document.root();
  if (const auto task = job.find("task"))
    task->choice({"integrate"}, {"linsolve", "fft", "correlate", "sort"});
  job.allow_keys(
      {"task", "output", "description", "$schema", "equations", "define", "grid", "boundary", "initial",
       "parameters", "sweep", "seed", "integrator", "time", "measure", "save", "precision"},
      {"data", "repeats", "stop_when", "lyapunov", "map", "scalars", "coordinates"});
  Problem problem;
  Scope scope(*problem.graph);
  reserve_names(scope);
  ParameterReader parameters(job, scope);
  const Names definitions = declare_expressions(job, "define", scope);
  const Names measures = declare_expressions(job, "measure", scope);
  const std::string field = find_field(job["equations"], job, scope);
  scope.declare(field, "equations", [&] { return problem.graph->leaf(Op::kField); });

  problem.integrator = read_integrator(job["integrator"], scope);
  if (const auto precision = job.find("precision"))
    problem.single = precision->choice({"double", "single"}) == 1;
  if (!job.find("grid")) job.refuse("'grid' is needed; ODEs without one are not supported yet");
  problem.grid = read_grid(job["grid"], read_periodic(job, problem.integrator), scope);
  add_grid_functions(scope, problem.grid, problem.integrator == Integrator::kSpectral ? 8 : 4);
  problem.rate = read_rate(job["equations"], field, scope);
  if (!problem.grid.periodic)
    problem.walls = read_walls(job["boundary"], field, problem.rate, problem.grid, scope);
  problem.initial = read_initial(job, field, scope);
  const ScheduleReader schedule(job["time"], scope);
  problem.measures = read_measures(job, measures, scope);
  problem.saves = read_saves(job, field, definitions, scope);

  problem.unused_parameters = parameters.unused();
  refuse_idle_settings(document, problem.unused_parameters);
  for (const std::string& name : definitions) scope.value_of(name);
  problem.parameters = parameters.read_all();
  problem.sweep = parameters.sweep();
  check_grid(job["grid"], problem);
  problem.schedule = schedule.finish(problem.sweep);
  if (problem.schedule.frames == 0) problem.saves.clear();
  if (problem.schedule.samples == 0) problem.measures.clear();
  return problem;
}

}  // namespace gpusolve
