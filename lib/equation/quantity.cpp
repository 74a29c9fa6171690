#include "equation/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gpusolve {
namespace {

// With this, z*conj(z) and z + conj(z) are real.
Expr cancelling_sum(Expr a, Expr b) { return a == -b ? a.number(0) : a + b; }

Expr of(std::string_view name, Expr a) { return call(name, {a}); }

Quantity constant(const Quantity& beside, double value) { return beside.re.number(value); }

Expr modulus(const Quantity& z) {
  return z.re.is_number(0) ? of("abs", z.im) : of("sqrt", z.re * z.re + z.im * z.im);
}

Quantity exponential(const Quantity& z) {
  return Quantity(of("exp", z.re)) * Quantity(of("cos", z.im), of("sin", z.im));
}

Quantity logarithm(const Quantity& z) { return {of("log", modulus(z)), call("atan2", {z.im, z.re})}; }

Quantity root(const Quantity& z) {
  const Expr zero = z.re.number(0);
  const Expr larger = of("sqrt", 0.5 * (modulus(z) + of("abs", z.re)));
  const Expr smaller = ifelse(larger, 0.5 * z.im / larger, zero);
  const Expr left = less(z.re, zero);
  return {ifelse(left, of("abs", smaller), larger),
          ifelse(left, ifelse(less(z.im, zero), -larger, larger), smaller)};
}

Quantity hyperbolic_sine(const Quantity& z) {
  return {of("sinh", z.re) * of("cos", z.im), of("cosh", z.re) * of("sin", z.im)};
}

Quantity hyperbolic_cosine(const Quantity& z) {
  return {of("cosh", z.re) * of("cos", z.im), of("sinh", z.re) * of("sin", z.im)};
}

// cosh(z)/cosh(re z), which does not overflow.
Quantity scaled_cosine(const Quantity& z) { return {of("cos", z.im), of("tanh", z.re) * of("sin", z.im)}; }

Quantity hyperbolic_tangent(const Quantity& z) {
  return Quantity(of("tanh", z.re) * of("cos", z.im), of("sin", z.im)) / scaled_cosine(z);
}

// Odd, so it is worked out in the half plane where the sum does not cancel.
Quantity inverse_hyperbolic_sine(const Quantity& z) {
  const Quantity side = ifelse(less(z.re, z.re.number(0)), z.re.number(-1), z.re.number(1));
  return side * logarithm(side * z + root(z * z + constant(z, 1)));
}

Quantity inverse_hyperbolic_tangent(const Quantity& z) {
  return constant(z, 0.5) * (logarithm(constant(z, 1) + z) - logarithm(constant(z, 1) - z));
}

// f(i z)/i
template <Quantity (*Hyperbolic)(const Quantity&)>
Quantity circular(const Quantity& z) {
  return -times_i(Hyperbolic(times_i(z)));
}

const std::map<std::string_view, Quantity (*)(const Quantity&)>& complex_functions() {
  static const std::map<std::string_view, Quantity (*)(const Quantity&)> table = {
      {"exp", exponential},
      {"log", logarithm},
      {"sqrt", root},
      {"sinh", hyperbolic_sine},
      {"cosh", hyperbolic_cosine},
      {"tanh", hyperbolic_tangent},
      {"asinh", inverse_hyperbolic_sine},
      {"atanh", inverse_hyperbolic_tangent},
      {"sin", circular<hyperbolic_sine>},
      {"tan", circular<hyperbolic_tangent>},
      {"asin", circular<inverse_hyperbolic_sine>},
      {"atan", circular<inverse_hyperbolic_tangent>},
      {"acos",
       [](const Quantity& z) {
         return constant(z, std::numbers::pi / 2) - circular<inverse_hyperbolic_sine>(z);
       }},
      {"cos", [](const Quantity& z) { return hyperbolic_cosine(times_i(z)); }},
      {"sech", [](const Quantity& z) { return Quantity(of("sech", z.re)) / scaled_cosine(z); }},
      {"log10", [](const Quantity& z) { return constant(z, std::numbers::log10e) * logarithm(z); }},
      {"abs", [](const Quantity& z) { return Quantity(modulus(z)); }},
      {"sign",
       [](const Quantity& z) { return z / Quantity(ifelse(modulus(z), modulus(z), z.re.number(1))); }}};
  return table;
}

Quantity whole_power(const Quantity& base, int exponent) {
  if (exponent == 0) return constant(base, 1);
  const Quantity half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

}  // namespace

Quantity operator+(const Quantity& a, const Quantity& b) { return {a.re + b.re, cancelling_sum(a.im, b.im)}; }

Quantity operator-(const Quantity& a, const Quantity& b) {
  return {a.re - b.re, cancelling_sum(a.im, -b.im)};
}

Quantity operator*(const Quantity& a, const Quantity& b) {
  return {a.re * b.re - a.im * b.im, cancelling_sum(a.re * b.im, a.im * b.re)};
}

Quantity operator/(const Quantity& a, const Quantity& b) {
  if (!b.is_complex()) return a.by_parts([&](Expr part) { return part / b.re; });
  if (b.re.is_number(0)) return -times_i(a) / Quantity(b.im);
  return a * conjugate(b) / Quantity(b.re * b.re + b.im * b.im);
}

Quantity power(const Quantity& base, const Quantity& exponent) {
  if (!base.is_complex() && !exponent.is_complex()) return power(base.re, exponent.re);
  const std::optional<double> known = exponent.is_complex() ? std::nullopt : exponent.re.known();
  if (known && *known == std::round(*known) && std::abs(*known) <= kLargestExpandedPower) {
    const Quantity product = whole_power(base, static_cast<int>(std::abs(*known)));
    return *known < 0 ? constant(base, 1) / product : product;
  }
  return exponential(exponent * logarithm(base));
}

Quantity call_on_quantities(std::string_view name, const Quantities& arguments) {
  const Quantity& first = arguments[0];
  if (name == "ifelse") {
    const Expr condition = real_for("the condition of ifelse", first);
    return {ifelse(condition, arguments[1].re, arguments[2].re),
            ifelse(condition, arguments[1].im, arguments[2].im)};
  }
  if (name == "floor" || name == "ceil" || name == "round")
    return first.by_parts([&](Expr part) { return of(name, part); });
  const auto found = complex_functions().find(name);
  if (first.is_complex() && found != complex_functions().end()) return found->second(first);
  Exprs reals;
  for (const Quantity& argument : arguments) reals.push_back(real_for(name, argument));
  return call(name, reals);
}

Expr real_for(std::string_view user, const Quantity& quantity) {
  if (!quantity.is_complex()) return quantity.re;
  throw ExpressionFault{
      fmt::format("{} takes real values, and this is complex. Use abs, real or imag", user)};
}

}  // namespace gpusolve
