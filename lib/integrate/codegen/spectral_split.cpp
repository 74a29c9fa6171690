#include "integrate/codegen/spectral_split.hpp"

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// p, if the atom is u^p u_x.
std::optional<double> power_before_slope(Expr atom) {
  struct Powers {
    double field = 0, slope = 0;
  };
  std::map<Expr, Powers> powers;
  for (const Expr part : nodes_of({atom}, [](Expr expr) { return expr.is(Op::kMultiply); })) {
    if (part.is(Op::kMultiply)) {
      powers[part] = {powers[part[0]].field + powers[part[1]].field,
                      powers[part[0]].slope + powers[part[1]].slope};
    } else if (is_linear_atom(part) && part->n <= 1) {
      powers[part] = part->n == 0 ? Powers{1, 0} : Powers{0, 1};
    } else {
      return std::nullopt;
    }
  }
  return powers[atom].slope == 1 ? std::optional(powers[atom].field) : std::nullopt;
}

}  // namespace

SpectralSplit split_for_spectral(Expr rate) {
  Graph& graph = *rate->graph;
  SpectralSplit split = {graph.number(0), graph.number(0), {}};
  for (auto [key, coefficient] : collect_terms(rate, ~kRunConstant)) {
    Expr atom = key;
    if (is_linear_atom(atom)) {
      // The symbol of a derivative of order n is (i k)^n.
      Expr& part = atom->n % 2 == 0 ? split.real_symbol : split.imaginary_symbol;
      part =
          part + (atom->n % 4 < 2 ? coefficient : -coefficient) * power(graph.leaf(Op::kWavenumber), atom->n);
      continue;
    }
    // u^p u_x = (u^(p+1))_x / (p+1) takes one transform fewer, and conserves the mean.
    if (const std::optional<double> p = power_before_slope(atom)) {
      atom = x_derivative(power(graph.leaf(Op::kField), *p + 1), 1);
      coefficient = coefficient / (*p + 1);
    }
    const bool is_derivative = atom.is(Op::kDerivative);
    add_term(split.nonlinear[is_derivative ? atom->n : 0], is_derivative ? atom[0] : atom, coefficient);
  }
  std::erase_if(split.nonlinear, [](const auto& group) { return group.second.empty(); });
  return split;
}

}  // namespace gpusolve
