// A leg is a stretch of equal steps that a scheme takes without looking up.
//
// A scheme has `space`, whose `state` it moves; prepare(step), called whenever the step changes; and
// advance(leg), which returns for each run whether its equations were solved.
#pragma once

#include "core/numbers.hpp"

namespace gs {

struct Leg {
  Wide origin;    // of the span
  Wide position;  // in the span, in steps
  Wide step;
  Real active;  // the result of any other run is thrown away
  int steps;
  bool damped;

  // Counted from the origin, so that the time does not depend on how a span is cut into legs.
  GS_FN Wide time_after(double steps_taken) const { return origin + (position + steps_taken) * step; }
};

}  // namespace gs
