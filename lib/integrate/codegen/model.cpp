#include "integrate/codegen/model.hpp"

#include "equation/rewrite.hpp"
#include "integrate/codegen/function_writer.hpp"

namespace gpusolve {

std::size_t operations_in_time_loop(Expr expr) {
  return nodes_of({expr}, [](Expr part) { return part.needs(kOnField | kOnTime); }).size();
}

std::string observe_member(const Problem& problem, const Lowering& lower, Hoisted& hoisted) {
  const auto lowered = [&](const std::vector<Named>& named) {
    Exprs values;
    for (const Named& item : named) values.push_back(lower(item.value));
    return values;
  };
  return FunctionWriter(hoisted)
      .give_pointwise(lowered(problem.saves))
      .give_uniform(lowered(problem.measures))
      .finish("observe");
}

std::string initial_member(Expr initial, Hoisted& hoisted) {
  Exprs values = {initial};
  values.insert(values.end(), hoisted.tables.begin(), hoisted.tables.end());
  return FunctionWriter(hoisted, FunctionWriter::kNoTables).give_pointwise(values).finish("initial");
}

}  // namespace gpusolve
