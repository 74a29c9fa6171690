#include "equation/evaluator.hpp"

#include <algorithm>

#include "equation/rewrite.hpp"

namespace gpusolve {

Evaluator::Evaluator(const Exprs& outputs)
    : graph_(outputs.empty() ? nullptr : outputs[0]->graph), outputs_(outputs.size()) {
  std::map<Expr, int> cell_of;
  for (const Expr expr : nodes_of(outputs, [](Expr node) { return !node.known(); })) {
    const int cell = cell_of[expr] = static_cast<int>(cells_.size());
    cells_.push_back(expr->value);
    if (expr.known()) continue;
    Step& step = steps_.emplace_back(Step{expr->op, expr->n, {}, cell});
    std::ranges::transform(expr->operands, step.operands.begin(),
                           [&](Expr operand) { return cell_of[operand]; });
  }
  for (const Expr output : outputs) output_cells_.push_back(cell_of[output]);
}

std::span<const double> Evaluator::operator()(std::span<const double> swept, double run, double index) {
  for (const auto& [op, n, operands, target] : steps_) {
    const auto [a, b, c, d] = operands;
    cells_[target] = op == Op::kSwept   ? swept[n]
                     : op == Op::kRun   ? run
                     : op == Op::kIndex ? index
                                        : graph_->apply(op, n, {cells_[a], cells_[b], cells_[c], cells_[d]});
  }
  std::ranges::transform(output_cells_, outputs_.begin(), [&](int cell) { return cells_[cell]; });
  return outputs_;
}

}  // namespace gpusolve
