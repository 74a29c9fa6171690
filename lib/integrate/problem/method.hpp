// The "integrator" of a job.
#pragma once

#include "job/entry.hpp"

namespace gpusolve {

enum class Scheme { kEtdrk4, kSplitStep, kCrankNicolson, kRk4 };

struct Method {
  Scheme scheme = Scheme::kEtdrk4;
  double kept_modes = 1;  // as a share
  int space_order = 2;    // of differences

  bool is_spectral() const { return scheme == Scheme::kEtdrk4 || scheme == Scheme::kSplitStep; }
  int time_order() const { return scheme == Scheme::kEtdrk4 || scheme == Scheme::kRk4 ? 4 : 2; }
  // The highest mode that is not held at zero.
  int top_mode(int points) const;
};

Method read_method(const Entry& entry, Scope& scope);

}  // namespace gpusolve
