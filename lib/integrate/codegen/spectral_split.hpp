// The rates as L u + N(u), where L has constant coefficients and N is a sum of operators on pointwise terms.
#pragma once

#include "equation/multiplier.hpp"
#include "equation/terms.hpp"

namespace gpusolve {

// From an operator, shown as applied to field 0, to the terms that it acts on.
using OperatorTerms = std::map<Expr, Terms>;

// Fields that L couples.
struct LinearBlock {
  std::vector<int> members;
  std::vector<Symbol> entries;  // row by row

  bool is_complex() const;
  // Whether each 2 x 2 part is a complex number, [a, -b; b, a].
  bool is_paired() const;
};

struct SpectralSplit {
  std::vector<LinearBlock> blocks;
  std::vector<OperatorTerms> nonlinear;  // of each field
};

SpectralSplit split_for_spectral(const Exprs& rates);

}  // namespace gpusolve
