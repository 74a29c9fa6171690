#include "equation/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "equation/functions.hpp"

namespace gpusolve {
namespace {

bool is_negative(Expr a) { return a.is(Op::kNegate) || (a.is(Op::kNumber) && a->value < 0); }

Expr binary(Op op, Expr a, Expr b) { return a->graph->node(op, 0, {a, b}); }

Expr commuting(Op op, Expr a, Expr b) { return binary(op, std::min(a, b), std::max(a, b)); }

Expr whole_power(Expr base, int exponent) {
  if (exponent == 0) return base.number(1);
  const Expr half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

bool is_sum_of_squares(Expr a) {
  const auto is_square = [](Expr part) { return part.is(Op::kMultiply) && part[0] == part[1]; };
  return a.is(Op::kAdd) && is_square(a[0]) && is_square(a[1]);
}

}  // namespace

Expr operator-(Expr a) {
  if (a.is_number(0)) return a;
  return a.is(Op::kNegate) ? a[0] : a->graph->node(Op::kNegate, 0, {a});
}

Expr operator+(Expr a, Expr b) {
  if (a.is_number(0)) return b;
  if (b.is_number(0)) return a;
  if (is_negative(b)) return a - -b;
  if (is_negative(a)) return b - -a;
  return commuting(Op::kAdd, a, b);
}

Expr operator-(Expr a, Expr b) {
  if (a.is_number(0)) return -b;
  if (b.is_number(0)) return a;
  if (is_negative(b)) return a + -b;
  if (is_negative(a)) return -(-a + b);
  return binary(Op::kSubtract, a, b);
}

Expr operator*(Expr a, Expr b) {
  if (a.is_number(0) || b.is_number(1)) return a;
  if (b.is_number(0) || a.is_number(1)) return b;
  if (is_negative(a)) return -(-a * b);
  if (is_negative(b)) return -(a * -b);
  return commuting(Op::kMultiply, a, b);
}

Expr operator/(Expr a, Expr b) {
  if (b.is_number(1) || (a.is_number(0) && !b.is(Op::kNumber))) return a;
  if (is_negative(a)) return -(-a / b);
  if (is_negative(b)) return -(a / -b);
  return binary(Op::kDivide, a, b);
}

Expr power(Expr base, Expr exponent) {
  const std::optional<double> known = exponent.known();
  if (known && !base.needs_only(kRunConstant)) {
    // abs(z)^2 takes no root.
    if (is_call(base, "sqrt") && is_sum_of_squares(base[0]) && std::fmod(*known, 2) == 0)
      return power(base[0], *known / 2);
    if (*known == 0.5) return call("sqrt", {base});
    if (*known == std::round(*known) && std::abs(*known) <= kLargestExpandedPower) {
      const Expr product = whole_power(base, static_cast<int>(std::abs(*known)));
      return *known < 0 ? 1 / product : product;
    }
  }
  return exponent.is_number(1) ? base : call("pow", {base, exponent});
}

Expr call(std::string_view name, const Exprs& arguments) {
  if (name == "ifelse") {
    if (arguments[0].is(Op::kNumber)) return arguments[arguments[0].is_number(0) ? 2 : 1];
    if (arguments[1] == arguments[2]) return arguments[1];
  }
  const auto found = std::ranges::find(functions(), name, &Function::name);
  return arguments[0]->graph->node(Op::kCall, static_cast<int>(found - functions().begin()), arguments);
}

bool is_call(Expr expr, std::string_view name) {
  return expr.is(Op::kCall) && functions()[expr->n].name == name;
}

}  // namespace gpusolve
