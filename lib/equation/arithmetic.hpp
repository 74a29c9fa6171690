// Building expressions. Zeros and ones vanish, and signs move outwards, where they cost a kernel nothing.
#pragma once

#include <string_view>

#include "equation/expr.hpp"

namespace gpusolve {

Expr operator-(Expr a);
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);

inline Expr operator+(Expr a, double b) { return a + a.number(b); }
inline Expr operator-(Expr a, double b) { return a - a.number(b); }
inline Expr operator-(double a, Expr b) { return b.number(a) - b; }
inline Expr operator*(double a, Expr b) { return b.number(a) * b; }
inline Expr operator/(Expr a, double b) { return a / a.number(b); }
inline Expr operator/(double a, Expr b) { return b.number(a) / b; }

// A whole exponent up to this size becomes a product.
constexpr double kLargestExpandedPower = 64;
Expr power(Expr base, Expr exponent);
inline Expr power(Expr base, double exponent) { return power(base, base.number(exponent)); }

// One of functions(), by name.
Expr call(std::string_view name, const Exprs& arguments);
bool is_call(Expr expr, std::string_view name);

inline Expr less(Expr a, Expr b) { return call("less", {a, b}); }
inline Expr equal(Expr a, Expr b) { return call("equal", {a, b}); }
inline Expr equal(Expr a, double b) { return equal(a, a.number(b)); }
inline Expr ifelse(Expr condition, Expr yes, Expr no) { return call("ifelse", {condition, yes, no}); }

// A known value as data, so that one compiled kernel serves whatever it is.
inline Expr as_datum(Expr expr) { return expr.known() ? expr->graph->datum(expr->value) : expr; }

inline Expr reduce(Op reduction, Expr term) { return term->graph->node(reduction, 0, {term}); }

}  // namespace gpusolve
