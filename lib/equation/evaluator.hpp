// Evaluates expressions of swept parameters, the run and the grid index on the host.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "equation/expr.hpp"

namespace gpusolve {

class Evaluator {
 public:
  explicit Evaluator(const Exprs& outputs);

  // The result holds until the next call.
  std::span<const double> operator()(std::span<const double> swept, double run, double index);

 private:
  struct Step {
    Op op;
    int n;
    std::array<int, 4> operands;
    int target;
  };

  const Graph* graph_;
  std::vector<Step> steps_;
  std::vector<double> cells_;
  std::vector<int> output_cells_;
  std::vector<double> outputs_;
};

}  // namespace gpusolve
