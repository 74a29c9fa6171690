#include "equation/functions.hpp"

#include <numbers>

#include "core/functions.hpp"
#include "equation/arithmetic.hpp"

namespace gpusolve {
namespace {

#define UNARY(name) #name, 1, [](double a, double, double) { return gs::fn::name(a); }
#define BINARY(name) #name, 2, [](double a, double b, double) { return gs::fn::name(a, b); }
// In a rule, `a` are the arguments and `d` their derivatives.
#define RULE(...) []([[maybe_unused]] const Exprs& a, const Exprs& d) { return __VA_ARGS__; }

Expr piecewise_constant(const Exprs& arguments, const Exprs& /*changes*/) { return arguments[0].number(0); }

Expr square(Expr a) { return a * a; }

Expr bell(Expr a) { return 2 * std::numbers::inv_sqrtpi * call("exp", {-square(a)}); }

}  // namespace

const std::vector<Function>& functions() {
  static const std::vector<Function> table = {
      {UNARY(sin), RULE(call("cos", a) * d[0])},
      {UNARY(cos), RULE(-call("sin", a) * d[0])},
      {UNARY(tan), RULE((square(call("tan", a)) + 1) * d[0])},
      {UNARY(asin), RULE(d[0] / call("sqrt", {1 - square(a[0])}))},
      {UNARY(acos), RULE(-d[0] / call("sqrt", {1 - square(a[0])}))},
      {UNARY(atan), RULE(d[0] / (square(a[0]) + 1))},
      {BINARY(atan2), RULE((a[1] * d[0] - a[0] * d[1]) / (square(a[0]) + square(a[1])))},
      {UNARY(sinh), RULE(call("cosh", a) * d[0])},
      {UNARY(cosh), RULE(call("sinh", a) * d[0])},
      {UNARY(tanh), RULE((1 - square(call("tanh", a))) * d[0])},
      {UNARY(sech), RULE(-call("sech", a) * call("tanh", a) * d[0])},
      {UNARY(asinh), RULE(d[0] / call("sqrt", {square(a[0]) + 1}))},
      {UNARY(atanh), RULE(d[0] / (1 - square(a[0])))},
      {UNARY(exp), RULE(call("exp", a) * d[0])},
      {UNARY(log), RULE(d[0] / a[0])},
      {UNARY(log10), RULE(std::numbers::log10e * d[0] / a[0])},
      {UNARY(sqrt), RULE(0.5 * d[0] / call("sqrt", a))},
      {UNARY(abs), RULE(call("sign", a) * d[0])},
      {UNARY(erf), RULE(bell(a[0]) * d[0])},
      {UNARY(erfc), RULE(-bell(a[0]) * d[0])},
      {UNARY(sign), piecewise_constant},
      {UNARY(floor), piecewise_constant},
      {UNARY(ceil), piecewise_constant},
      {UNARY(round), piecewise_constant},
      {BINARY(mod), RULE(d[0] - call("floor", {a[0] / a[1]}) * d[1])},
      {BINARY(min), RULE(ifelse(less(a[1], a[0]), d[1], d[0]))},
      {BINARY(max), RULE(ifelse(less(a[0], a[1]), d[1], d[0]))},
      {"ifelse", 3, gs::fn::ifelse<double>, RULE(ifelse(a[0], d[1], d[2]))},
      {BINARY(pow), RULE(a[1] * power(a[0], a[1] - 1) * d[0] + call("pow", a) * call("log", {a[0]}) * d[1]),
       true},
      {BINARY(less), piecewise_constant, true},
      {BINARY(at_most), piecewise_constant, true},
      {BINARY(equal), piecewise_constant, true},
  };
  return table;
}

}  // namespace gpusolve
