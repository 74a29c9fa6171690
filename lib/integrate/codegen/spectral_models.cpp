// The models of integrate/etdrk4.hpp and integrate/split_step.hpp.
#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"
#include "integrate/codegen/function_writer.hpp"
#include "integrate/codegen/model.hpp"
#include "integrate/codegen/spectral_split.hpp"

namespace gpusolve {
namespace {

// For each field, from an operator to the term that it acts on.
using Sums = std::vector<std::map<Expr, Expr>>;

// What all nonlinear terms of a block have in common. It moves into the scheme's weights.
struct Outer {
  int order = 0;
  Expr factor;
};

Outer take_outer(const LinearBlock& block, std::vector<OperatorTerms>& nonlinear, Graph& graph) {
  std::vector<int> orders;
  for (const int field : block.members) {
    for (const auto& [op, terms] : nonlinear[field]) orders.push_back(op.is(Op::kDerivative) ? op->n : 0);
  }
  Outer outer = {orders.empty() ? 0 : std::ranges::min(orders), graph.number(1)};
  for (const int field : block.members) {
    OperatorTerms inner;
    for (auto& [op, terms] : nonlinear[field]) {
      if (block.members.size() == 1 && orders.size() == 1 && terms.size() == 1)
        std::swap(outer.factor, terms.begin()->second);
      inner[outer.order == 0 ? op : x_derivative(op[0], op->n - outer.order)] = terms;
    }
    nonlinear[field] = inner;
  }
  return outer;
}

std::string block_member(int number, const LinearBlock& block, const Outer& outer, Hoisted& hoisted) {
  Exprs parts;
  for (const Symbol& entry : block.entries) parts.insert(parts.end(), {entry.re, entry.im});
  parts.push_back(outer.factor);
  return fmt::format("struct Block{} {{\n{}static {}{}}};\n", number,
                     model_flag("kSize", block.members.size()) + model_flag("kComplex", block.is_complex()) +
                         model_flag("kPaired", block.is_paired()) + model_flag("kOuterOrder", outer.order),
                     lookup_function("member", block.members),
                     FunctionWriter(hoisted).give_uniform(parts).finish("symbol"));
}

bool takes_one_round_trip(const Sums& sums) {
  if (sums.size() != 1 || sums[0].size() != 1) return false;
  const auto& [op, term] = *sums[0].begin();
  return !is_operator(op) && term.needs(kOnField) &&
         !contains(term, [](Expr part) { return is_operator(part) || is_reduction(part->op); });
}

std::string nonlinear_member(const Sums& sums, Hoisted& hoisted) {
  FunctionWriter writer(hoisted);
  if (takes_one_round_trip(sums)) {
    writer.add_line(fmt::format("space.round_trip({}, out);", writer.term(sums[0].begin()->second, true)));
    return writer.finish("nonlinear");
  }
  writer.add_line("Values totals[kFields];");
  for (std::size_t field = 0; field < sums.size(); ++field) {
    if (sums[field].empty()) writer.add_line(fmt::format("totals[{}] = {{}};", field));
    for (const auto& [op, term] : sums[field]) {
      writer.add_line(fmt::format("space.template add_term<{}>(totals[{}], {}, {});",
                                  op == sums[field].begin()->first, field, writer.operator_of(op),
                                  writer.term(term)));
    }
  }
  writer.add_line("space.hand_over(totals, out);");
  return writer.finish("nonlinear");
}

std::string split_step_members(const Sums& sums, Graph& graph, Hoisted& hoisted) {
  Exprs rates;
  for (const auto& sum : sums) {
    Expr rate = graph.number(0);
    for (const auto& [op, term] : sum) rate = rate + applied_to(op, term);
    rates.push_back(replace_all(rate, Op::kField,
                                [&](Expr field) { return graph.field_leaf(Op::kNeighbour, field->field); }));
  }
  const bool has_transforms = std::ranges::any_of(nodes_of(rates), is_operator);
  return model_flag("kLinear", std::ranges::all_of(rates, [](Expr rate) { return rate.is_number(0); })) +
         short_rate_flag(has_transforms ? Graph::kMostNodes : operations_in_time_loop(rates)) +
         FunctionWriter(hoisted).give_pointwise(rates).finish("rate");
}

void write_scheme(const Problem& problem, Models& models, Hoisted& hoisted) {
  Graph& graph = *problem.graph;
  Exprs rates;
  for (int c = 0; c < problem.fields(); ++c)
    rates.push_back(problem.components[c].rate + held_noise(problem, c));
  SpectralSplit split = split_for_spectral(rates);
  const bool splits =
      problem.method.scheme == Scheme::kSplitStep ||
      std::ranges::all_of(split.nonlinear, [](const OperatorTerms& terms) { return terms.empty(); });
  models.header = splits ? "integrate/split_step.hpp" : "integrate/etdrk4.hpp";
  models.scheme = splits ? "SplitStep<Model" : "Etdrk4<Model";
  models.load.weight_tables = splits ? 1 : 5;
  for (int n = 0; n < std::ssize(split.blocks); ++n) {
    const LinearBlock& block = split.blocks[n];
    const Outer outer = splits ? Outer{0, graph.number(1)} : take_outer(block, split.nonlinear, graph);
    models.advance.members += block_member(n, block, outer, hoisted);
    models.scheme += fmt::format(", Model::Block{}", n);
    models.load.weight_numbers +=
        static_cast<int>(block.entries.size()) * (block.is_complex() ? 2 : 1) / (block.is_paired() ? 2 : 1);
  }
  models.scheme += ">";

  Sums sums(rates.size());
  Exprs all_terms;
  for (std::size_t field = 0; field < rates.size(); ++field) {
    for (const auto& [op, terms] : split.nonlinear[field])
      all_terms.push_back(sums[field][op] = problem.grid.on_points(sum_of(terms, graph)));
  }
  models.operations = operations_in_time_loop(all_terms);
  models.load.one_round_trip = !splits && takes_one_round_trip(sums);
  models.advance.members +=
      splits ? split_step_members(sums, graph, hoisted) : nonlinear_member(sums, hoisted);
}

}  // namespace

Models spectral_models(const Problem& problem, Hoisted& hoisted) {
  const auto lower = [&](Expr expr) { return problem.grid.on_points(problem.with_rates(expr)); };
  Exprs noise;
  Exprs initial;
  for (const Component& component : problem.components) {
    noise.push_back(lower(component.noise));
    initial.push_back(lower(component.initial));
  }
  Models models = {.space = "FourierSpace"};
  models.advance.head = models.observe.head = models.start.head =
      fmt::format("constexpr int kTopMode = {};\n", problem.method.top_mode(problem.grid.points));
  write_scheme(problem, models, hoisted);
  models.advance.members += step_members(problem, noise, lower, hoisted);
  models.advance_constants = hoisted.constants.size();
  models.observe.members = observe_members(problem, lower, hoisted);
  models.start.members = FunctionWriter(hoisted).finish("sawtooth") +
                         FunctionWriter(hoisted).finish("misfits") + initial_members(initial, hoisted);
  return models;
}

}  // namespace gpusolve
