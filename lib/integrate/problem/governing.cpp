#include "integrate/problem/governing.hpp"

#include <fmt/format.h>

#include "equation/calculus.hpp"
#include "equation/linear_system.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

constexpr Context kEquationContext = {kAnything & ~kOnWavenumber, ""};
constexpr Context kInitialContext = {kFormula, "initial values may depend on x, t and parameters", true};

struct System {
  Exprs residuals;
  std::vector<Entry> sources;  // of each residual
  std::set<int> governed;      // unknowns
};

System read_system(const Entry& equations, const Unknowns& unknowns, Scope& scope) {
  System system;
  for (const Entry& equation : equations.items()) {
    const Quantity residual = parse_equation(equation.text(), scope, kEquationContext);
    for (const int unknown : unknowns_in(residual, Op::kFieldRate, unknowns)) {
      require_room_for(residual, unknowns, unknown);
      system.governed.insert(unknown);
    }
    for (const Expr part : residual.parts()) {
      system.residuals.push_back(part);
      system.sources.push_back(equation);
    }
  }
  return system;
}

std::string rate_name(const Unknown& unknown) { return unknown.name + (unknown.is_velocity ? "t" : "_t"); }

[[noreturn]] void refuse(const SystemFault& fault, const System& system, const Unknowns& unknowns) {
  const Entry& equation = system.sources[fault.equation];
  const std::set<int> own = unknowns_in(system.residuals[fault.equation], Op::kFieldRate, unknowns);
  const std::string rate = own.empty() ? "" : rate_name(unknowns[*own.begin()]);
  if (own.empty()) equation.refuse("equations without a time derivative are not supported yet");
  if (fault.cause == SystemFault::kNonlinear) equation.refuse("the equation must be linear in " + rate);
  if (fault.cause == SystemFault::kVaryingMixedTerm)
    equation.refuse(
        fmt::format("{} stands under a derivative by x, so its coefficients must be constant", rate));
  if (fault.cause == SystemFault::kTooLarge)
    equation.refuse(fmt::format("more than {} real time derivatives are mixed; solve for them first",
                                kMostCoupledUnknowns));
  equation.refuse("the equations do not determine " + rate);
}

bool is_noise(Expr expr) { return expr.is(Op::kRandom) && expr.needs(kOnNoise); }

Component with_noise_apart(Expr rate, const Entry& equations, const Grid& grid) {
  const Expr zero = rate.number(0);
  if (!rate.needs(kOnNoise)) return {rate, zero, zero};
  if (!is_affine(rate, kOnNoise))
    equations.refuse("noise() may only be added, multiplied by something or differentiated");
  const Expr step = rate->graph->leaf(Op::kStepLength);
  const Expr noise = differentiate(rate, [&](Expr leaf) {
    return is_noise(leaf) ? leaf * (1 / call("sqrt", {grid.cell_share()})) : zero;
  });
  return {replace_all(rate, Op::kRandom, [&](Expr random) { return is_noise(random) ? zero : random; }),
          substitute(noise, step, step * grid.spacing()), zero};
}

}  // namespace

Components read_equations(const Entry& equations, const Unknowns& unknowns, const Grid& grid, Scope& scope) {
  const System system = read_system(equations, unknowns, scope);
  for (int n = 0; n < std::ssize(unknowns); ++n) {
    if (unknowns[n].has_velocity || system.governed.contains(n)) continue;
    equations.refuse(
        fmt::format("there is no {} here; fields without a time derivative are not supported yet",
                    rate_name(unknowns[n])));
  }
  Exprs wanted = scope.field_rates;
  std::erase_if(wanted, [](Expr rate) { return !rate.is(Op::kFieldRate); });
  try {
    const Exprs solution = solve_linear(system.residuals, wanted, kOnRate);
    auto solved = solution.begin();
    Components components;
    for (const Expr rate : scope.field_rates)
      components.push_back(with_noise_apart(rate.is(Op::kFieldRate) ? *solved++ : rate, equations, grid));
    return components;
  } catch (const SystemFault& fault) {
    refuse(fault, system, unknowns);
  }
}

void read_initial(const Entry& initial, const Unknowns& unknowns, DataReader& data, Scope& scope,
                  Components& components) {
  Names names;
  for (const Unknown& unknown : unknowns) names.push_back(unknown.name);
  initial.allow_keys(names);
  for (int n = 0; n < std::ssize(unknowns); ++n) {
    const Entry entry = initial[names[n]];
    const Quantity value = entry.is_object() ? data.at_points(entry) : entry.quantity(scope, kInitialContext);
    require_room_for(value, unknowns, n);
    components[unknowns[n].first].initial = value.re;
    if (unknowns[n].complex) components[unknowns[n].first + 1].initial = value.im;
  }
}

}  // namespace gpusolve
