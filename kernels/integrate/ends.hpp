// How a grid ends on one side.
#pragma once

namespace gs {

enum class End {
  kPeriodic,
  kFixed,  // a Dirichlet condition gives the value
  kOpen,   // no condition: the outflow end of a first-order equation
};

}  // namespace gs
