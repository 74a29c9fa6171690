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
    case Op::kPointValue:
    case Op::kEntry:
    case Op::kInterval:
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

double Graph::apply(Op op, int n, const Operands& operands) const {
  const auto [a, b, c, d] = operands;
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kNegate: return -a;
    case Op::kCall: return functions()[n].evaluate(a, b, c);
    case Op::kRandom: return n == 1 ? gs::draw<true>(a, b, c, d) : gs::draw<false>(a, b, c, d);
    case Op::kPointValue: return arrays_[n].point_value(a, b);
    case Op::kEntry: return arrays_[n].entry(a, b);
    case Op::kInterval: return arrays_[n].interval(a, b);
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
  // What comes from a file stays data, and so out of the source.
  return std::ranges::all_of(operands, is_number) && !is_look_up(op) ? number(value)
                                                                     : intern(op, n, 0, value, operands);
}

int Graph::store(const std::shared_ptr<const Buffer<double>>& values, int rows) {
  const auto found = std::ranges::find_if(arrays_, [&](const gs::DataArray& array) {
    return array.values == values->data() && array.rows == rows;
  });
  if (found != arrays_.end()) return static_cast<int>(found - arrays_.begin());
  array_values_.push_back(values);
  arrays_.push_back({values->data(), rows, static_cast<int>(std::ssize(*values) / rows), 0, false});
  return static_cast<int>(arrays_.size()) - 1;
}

void Graph::lay_on_grid(int array, int order, bool periodic) {
  arrays_[array].order = order;
  arrays_[array].periodic = periodic;
}

Expr Graph::intern(Op op, int n, int field, double value, const Exprs& operands) {
  const std::tuple key(op, n, field, std::bit_cast<std::uint64_t>(value), operands);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Node node{op, n, field, value, operands, own_needs(op), static_cast<int>(nodes_.size()), 1, this};
  for (const Expr operand : operands) {
    node.needs |= operand->needs;
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  if (is_reduction(op)) node.needs &= ~(kPointwise | kPointwiseField | kOnlyAtPoints | kOnDifference);
  if (op == Op::kMultiplier) node.needs = operands[2]->needs | (node.needs & kRunConstant);
  if ((op == Op::kRandom || op == Op::kPointValue) && (node.needs & kPointwise) != 0)
    node.needs |= kOnlyAtPoints;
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
