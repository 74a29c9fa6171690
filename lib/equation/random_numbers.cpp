#include "equation/random_numbers.hpp"

#include <cmath>

#include "core/random.hpp"

namespace gpusolve {

// FNV-1a
unsigned stream_of(std::string_view name) {
  unsigned hash = 2166136261U;
  for (const char c : name) hash = (hash ^ c) * 16777619U;
  return hash;
}

Expr random_number(std::string_view function, unsigned stream, bool per_point, const Scope& scope) {
  Graph& graph = scope.graph();
  const bool is_noise = function == "noise";
  const double key = std::floor(0x1p52 * gs::uniform_from(gs::philox(scope.seed(), {{0, 0, 1, stream}})));
  const Expr number = graph.node(
      Op::kRandom, function == "rand" ? 0 : 1,
      {graph.datum(key), graph.leaf(Op::kRun), per_point ? graph.leaf(Op::kIndex) : graph.number(0),
       is_noise ? graph.leaf(Op::kStepNumber) : graph.number(0)});
  return is_noise ? number * (1 / call("sqrt", {graph.leaf(Op::kStepLength)})) : number;
}

}  // namespace gpusolve
