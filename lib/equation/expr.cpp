#include "equation/expr.hpp"

#include <algorithm>
#include <bit>

#include "core/random.hpp"
#include "equation/functions.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

Needs own_needs(Op op) {
  constexpr Needs kFieldValue = kOnField | kPointwise | kPointwiseField;
  switch (op) {
    case Op::kDatum: return kOnData;
    case Op::kSwept:
    case Op::kRun: return kOnSweep;
    case Op::kPosition:
    case Op::kIndex: return kOnGrid | kPointwise;
    case Op::kTime: return kOnTime;
    case Op::kWavenumber: return kOnWavenumber;
    case Op::kStepNumber: return kOnNoise;
    case Op::kForcing:
    case Op::kIsNearWall: return kOnScheme | kPointwise;
    case Op::kStepLength:
    case Op::kStageWeight: return kOnScheme;
    case Op::kField:
    case Op::kNeighbour:
    case Op::kNearWall:
    case Op::kStageBase: return kFieldValue;
    case Op::kFieldRate: return kFieldValue | kOnRate;
    case Op::kDifference: return kFieldValue | kOnDifference;
    default: return is_reduction(op) ? kOnGrid : 0;
  }
}

}  // namespace

double apply(Op op, int n, const Operands& operands) {
  const auto [a, b, c, d] = operands;
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kNegate: return -a;
    case Op::kCall: return functions()[n].evaluate(a, b, c);
    case Op::kRandom: return n == 1 ? gs::draw<true>(a, b, c, d) : gs::draw<false>(a, b, c, d);
    default: throw std::logic_error("only arithmetic can be evaluated");
  }
}

Expr Graph::node(Op op, int n, const Exprs& operands) {
  const auto is_known = [](Expr operand) { return operand.needs_only(kOnData); };
  if (is_reduction(op) || !std::ranges::all_of(operands, is_known)) return intern(op, n, 0, 0, operands);
  Operands values{};
  std::ranges::transform(operands, values.begin(), [](Expr operand) { return operand->value; });
  const double value = apply(op, n, values);
  const auto is_number = [](Expr operand) { return operand.is(Op::kNumber); };
  return std::ranges::all_of(operands, is_number) ? number(value) : intern(op, n, 0, value, operands);
}

Expr Graph::intern(Op op, int n, int field, double value, const Exprs& operands) {
  const std::tuple key(op, n, field, std::bit_cast<std::uint64_t>(value), operands);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Node node{op, n, field, value, operands, own_needs(op), static_cast<int>(nodes_.size()), 1, this};
  for (const Expr operand : operands) {
    node.needs |= operand->needs;
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  if (is_reduction(op)) node.needs &= ~(kPointwise | kPointwiseField | kPointwiseRandom | kOnDifference);
  if (op == Op::kMultiplier) node.needs = operands[2]->needs | (node.needs & kRunConstant);
  if (op == Op::kRandom && (node.needs & kPointwise) != 0) node.needs |= kPointwiseRandom;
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
