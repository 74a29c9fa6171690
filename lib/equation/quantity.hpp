// A real or complex expression, as its two parts. Kernels see only the parts.
#pragma once

#include <string>

#include "equation/arithmetic.hpp"

namespace gpusolve {

// A fault in an expression whose place only the parser knows.
struct ExpressionFault {
  std::string cause;
};

struct Quantity {
  Expr re, im;

  Quantity() = default;
  Quantity(Expr real) : re(real), im(real.number(0)) {}
  Quantity(Expr real, Expr imaginary) : re(real), im(imaginary) {}
  bool operator==(const Quantity&) const = default;

  bool is_complex() const { return !im.is_number(0); }
  bool is_zero() const { return re.is_number(0) && !is_complex(); }
  Needs needs() const { return re->needs | im->needs; }
  // One part, or both.
  Exprs parts() const { return is_complex() ? Exprs{re, im} : Exprs{re}; }

  // Maps each part by itself. A real quantity stays real.
  template <class Map>
  Quantity by_parts(Map map) const {
    const Expr real = map(re);
    return is_complex() ? Quantity(real, map(im)) : Quantity(real);
  }
};

using Quantities = std::vector<Quantity>;

inline Quantity operator-(const Quantity& a) { return {-a.re, -a.im}; }
inline Quantity conjugate(const Quantity& a) { return {a.re, -a.im}; }
inline Quantity times_i(const Quantity& a) { return {-a.im, a.re}; }
Quantity operator+(const Quantity& a, const Quantity& b);
Quantity operator-(const Quantity& a, const Quantity& b);
Quantity operator*(const Quantity& a, const Quantity& b);
Quantity operator/(const Quantity& a, const Quantity& b);
Quantity power(const Quantity& base, const Quantity& exponent);

// One of functions(), on the principal branch where an argument is complex. Throws ExpressionFault if it has
// no complex form.
Quantity call_on_quantities(std::string_view name, const Quantities& arguments);

// Throws ExpressionFault, saying that `user` takes real values.
Expr real_for(std::string_view user, const Quantity& quantity);

}  // namespace gpusolve
