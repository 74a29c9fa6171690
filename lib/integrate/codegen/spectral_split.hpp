// A rate as L u + N(u), where L has constant coefficients and N is a sum of derivatives of pointwise terms.
#pragma once

#include "equation/terms.hpp"

namespace gpusolve {

struct SpectralSplit {
  Expr real_symbol, imaginary_symbol;  // of the wavenumber
  std::map<int, Terms> nonlinear;      // by the order of the derivative that is taken of them
};

SpectralSplit split_for_spectral(Expr rate);

}  // namespace gpusolve
