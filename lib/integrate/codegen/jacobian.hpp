// The derivatives of the rates by the neighbours, for an implicit scheme.
#pragma once

#include "integrate/codegen/stencils.hpp"

namespace gpusolve {

// How far to a side the rows reach, those near a wall included.
int band_radius(const std::vector<Rows>& rates);

// In the order of Model::jacobian in integrate/crank_nicolson.hpp.
Exprs jacobian_of(const std::vector<Rows>& rates, int radius);

// For each field, how fast the wave (-1)^index decays where it decays fastest.
Exprs sawtooth_decay(const std::vector<Rows>& rates, int radius);

}  // namespace gpusolve
