#include "integrate/codegen/model.hpp"

#include <fmt/ranges.h>

#include "equation/rewrite.hpp"
#include "integrate/codegen/function_writer.hpp"

namespace gpusolve {
namespace {

std::string part_lookup(std::string_view name, const std::vector<Named>& named) {
  std::vector<int> parts;
  for (const Named& item : named) {
    if (item.value.is_complex()) parts.push_back(1);
    parts.push_back(item.value.is_complex() ? 2 : 0);
  }
  return "static " + lookup_function(name, parts);
}

}  // namespace

std::size_t operations_in_time_loop(const Exprs& roots) {
  return nodes_of(roots, [](Expr part) { return part.needs(kOnField | kOnTime); }).size();
}

std::string lookup_function(std::string_view name, const std::vector<int>& numbers) {
  if (std::ranges::adjacent_find(numbers, std::not_equal_to()) == numbers.end())
    return fmt::format("constexpr int {}(int) {{ return {}; }}\n", name, numbers.empty() ? 0 : numbers[0]);
  return fmt::format(
      "constexpr int {}(int n) {{\n  constexpr int kNumbers[] = {{{}}};\n  return kNumbers[n];\n}}\n", name,
      fmt::join(numbers, ", "));
}

std::string step_members(const Problem& problem, const Exprs& noise, const Lowering& lower,
                         Hoisted& hoisted) {
  std::string members = FunctionWriter(hoisted).give_uniform(switches_of(problem)).finish("switches");
  if (problem.is_noisy()) members += FunctionWriter(hoisted).give_pointwise(noise).finish("noise");
  if (problem.stop_when)
    members += FunctionWriter(hoisted).give_uniform({lower(*problem.stop_when)}).finish("stops");
  return members;
}

Exprs switches_of(const Problem& problem) {
  constexpr std::size_t kMostSwitches = 32;
  if (!problem.schedule.tolerance) return {};
  Exprs roots;
  for (const Component& component : problem.components) roots.push_back(component.rate);
  for (const Wall& wall : problem.walls) {
    for (const auto& value : wall.values) roots.push_back(value.second);
    for (const auto& slope : wall.slopes) roots.insert(roots.end(), slope.second.begin(), slope.second.end());
  }
  Exprs switches;
  for (const Expr part : nodes_of(roots)) {
    if (!part.needs(kOnTime) || !part.needs_only(kRunConstant | kOnTime) || switches.size() == kMostSwitches)
      continue;
    if (is_call(part, "mod")) switches.push_back(call("floor", {part[0] / part[1]}));
    for (const char* name : {"less", "at_most", "sign", "floor", "ceil", "round"}) {
      if (is_call(part, name)) switches.push_back(part);
    }
  }
  return switches;
}

std::string observe_members(const Problem& problem, const Lowering& lower, Hoisted& hoisted) {
  const auto lowered = [&](const std::vector<Named>& named) {
    Exprs parts = parts_of(named);
    std::ranges::transform(parts, parts.begin(), lower);
    return parts;
  };
  return part_lookup("save_part", problem.saves) + part_lookup("measure_part", problem.measures) +
         FunctionWriter(hoisted)
             .give_pointwise(lowered(problem.saves))
             .give_uniform(lowered(problem.measures))
             .finish("observe");
}

std::string initial_members(Exprs initial, Hoisted& hoisted) {
  initial.insert(initial.end(), hoisted.tables.begin(), hoisted.tables.end());
  const std::string member =
      FunctionWriter(hoisted, FunctionWriter::kNoTables).give_pointwise(initial).finish("initial");
  Exprs parts;
  for (const Symbol& symbol : hoisted.symbols) parts.insert(parts.end(), {symbol.re, symbol.im});
  return member + FunctionWriter(hoisted).give_uniform(parts).finish("symbols");
}

Expr held_noise(const Problem& problem, int component) {
  const Expr noise = problem.components[component].noise;
  return noise.is_number(0) ? noise : problem.graph->field_leaf(Op::kForcing, component);
}

}  // namespace gpusolve
