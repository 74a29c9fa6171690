#include "equation/expr.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "equation/functions.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

Needs own_needs(Op op) {
  constexpr Needs kFieldValue = kOnField | kPointwise | kPointwiseField;
  switch (op) {
    case Op::kDatum: return kOnData;
    case Op::kSwept: return kOnSweep;
    case Op::kPosition:
    case Op::kIndex: return kOnGrid | kPointwise;
    case Op::kTime: return kOnTime;
    case Op::kWavenumber:
    case Op::kStageWeight: return kOnScheme;
    case Op::kField:
    case Op::kNeighbour:
    case Op::kStageBase: return kFieldValue;
    case Op::kFieldRate: return kFieldValue | kOnRate;
    case Op::kDifference: return kFieldValue | kOnDifference;
    default: return is_reduction(op) ? kOnGrid : 0;
  }
}

}  // namespace

double apply(Op op, int n, double a, double b, double c) {
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kNegate: return -a;
    case Op::kCall: return functions()[n].evaluate(a, b, c);
    default: throw std::logic_error("only arithmetic can be evaluated");
  }
}

Expr Graph::node(Op op, int n, const Exprs& operands) {
  const auto is_known = [](Expr operand) { return operand.needs_only(kOnData); };
  if (is_reduction(op) || !std::ranges::all_of(operands, is_known)) return intern(op, n, 0, operands);
  std::array<double, 3> values{};
  std::ranges::transform(operands, values.begin(), [](Expr operand) { return operand->value; });
  const double value = apply(op, n, values[0], values[1], values[2]);
  const auto is_number = [](Expr operand) { return operand.is(Op::kNumber); };
  return std::ranges::all_of(operands, is_number) ? number(value) : intern(op, n, value, operands);
}

Expr Graph::intern(Op op, int n, double value, const Exprs& operands) {
  const std::tuple key(op, n, std::bit_cast<std::uint64_t>(value), operands);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Node node{op, n, value, operands, own_needs(op), static_cast<int>(nodes_.size()), 1, this};
  for (const Expr operand : operands) {
    node.needs |= operand->needs;
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  if (is_reduction(op)) node.needs &= ~(kPointwise | kPointwiseField | kOnDifference);
  if (node.id >= kMostNodes) {
    throw Refusal("the job's expressions are too large: with their derivatives they pass {} operations",
                  kMostNodes);
  }
  if (node.depth > kGreatestDepth) {
    throw Refusal("the job's expressions are too large: a chain of operations is longer than {}",
                  kGreatestDepth);
  }
  return known_[key] = Expr(&nodes_.emplace_back(std::move(node)));
}

}  // namespace gpusolve
