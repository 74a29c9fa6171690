// The models of integrate/etdrk4.hpp.
#include "equation/rewrite.hpp"
#include "integrate/codegen/function_writer.hpp"
#include "integrate/codegen/model.hpp"
#include "integrate/codegen/spectral_split.hpp"

namespace gpusolve {
namespace {

bool takes_one_round_trip(const std::map<int, Expr>& terms) {
  if (terms.size() != 1) return false;
  const Expr term = terms.begin()->second;
  return term.needs(kOnField) &&
         !contains(term, [](Expr part) { return part.is(Op::kDerivative) || is_reduction(part->op); });
}

std::string nonlinear_member(const std::map<int, Expr>& terms, Hoisted& hoisted) {
  FunctionWriter writer(hoisted);
  if (takes_one_round_trip(terms)) {
    writer.add_line(fmt::format("space.round_trip({}, out);", writer.term(terms.begin()->second, true)));
  } else if (!terms.empty()) {
    writer.add_line("Values total;");
    for (const auto& [order, term] : terms) {
      writer.add_line(fmt::format("space.template add_term<{}, {}>(total, {});", order,
                                  order == terms.begin()->first, writer.term(term)));
    }
    writer.add_line("space.hand_over(total, out);");
  }
  return writer.finish("nonlinear");
}

}  // namespace

Models spectral_models(const Problem& problem, Hoisted& hoisted) {
  Graph& graph = *problem.graph;
  SpectralSplit split = split_for_spectral(problem.rate);
  // What all of the nonlinear part has in common moves into the scheme's weights.
  const int outer_order = split.nonlinear.empty() ? 0 : split.nonlinear.begin()->first;
  Expr outer_factor = graph.number(1);
  if (split.nonlinear.size() == 1 && split.nonlinear[outer_order].size() == 1) {
    std::swap(outer_factor, split.nonlinear[outer_order].begin()->second);
  }
  Models models = {.space = "FourierSpace", .scheme = "Etdrk4", .header = "integrate/etdrk4.hpp"};
  std::map<int, Expr> terms;
  for (const auto& [order, group] : split.nonlinear) {
    const Expr term = terms[order - outer_order] = problem.grid.on_points(sum_of(group, graph));
    models.operations += operations_in_time_loop(term);
  }
  const bool complex_symbol = !split.imaginary_symbol.is_number(0);
  models.load = complex_symbol ? Load::kHeavy : takes_one_round_trip(terms) ? Load::kLight : Load::kMedium;

  std::string& advance = models.advance.members;
  advance = model_flag("kComplexSymbol", complex_symbol) + model_flag("kLinear", terms.empty()) +
            model_flag("kOuterOrder", outer_order);
  advance += FunctionWriter(hoisted)
                 .give_uniform({split.real_symbol, split.imaginary_symbol, outer_factor})
                 .finish("symbol");
  advance += nonlinear_member(terms, hoisted);
  models.advance_constants = hoisted.constants.size();

  const auto lower = [&](Expr expr) {
    return problem.grid.on_points(substitute(expr, graph.leaf(Op::kFieldRate), problem.rate));
  };
  models.observe.members = observe_member(problem, lower, hoisted);
  models.start.members =
      FunctionWriter(hoisted).finish("sawtooth") + initial_member(lower(problem.initial), hoisted);
  return models;
}

}  // namespace gpusolve
