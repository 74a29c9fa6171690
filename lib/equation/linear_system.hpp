// Solves a few equations for the unknowns in which they are linear, in closed form.
#pragma once

#include "equation/quantity.hpp"

namespace gpusolve {

struct SystemFault {
  enum Cause { kNonlinear, kSingular, kTooLarge, kVaryingMixedTerm };
  Cause cause;
  int equation;
};

constexpr int kMostCoupledUnknowns = 8;

// The values of the unknowns that make every residual zero. An unknown is a leaf that needs `variables`, and
// may stand under a derivative; the solution then has a Fourier multiplier. Throws SystemFault.
Exprs solve_linear(const Exprs& residuals, const Exprs& unknowns, Needs variables);

}  // namespace gpusolve
