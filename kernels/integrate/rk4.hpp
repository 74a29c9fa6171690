// The classical Runge-Kutta scheme, written in its stage values:
//     a = u + h/2 f(u),   b = u + h/2 f(a),   c = u + h f(b),
//     next u = u + (a + 2 b + c - 4 u)/3 + h/6 f(c).
// Each value is one call of Model::stage.
#pragma once

#include "integrate/difference_space.hpp"
#include "integrate/leg.hpp"

namespace gs {

template <class Model>
class Rk4 {
 public:
  using Shared = DifferenceSpace::Shared;

  GS_FN Rk4(Shared& shared, const Arguments& arguments, int pack) : space(shared, arguments, pack) {}

  DifferenceSpace space;

  GS_FN void prepare(Wide /*step*/) {}

  GS_FN Real advance(const Leg& leg) {
    GS_ROLLED
    for (int n = 0; n < leg.steps; ++n) {
      space.each_value([&](int field, Point at)
                           GS_INLINE { space.base[field](at) = space.state[field](at); });
      Values gain[kFields];
      repeat<4, Model::kShortRate>([&](int stage) GS_INLINE {
        space.weight = as<Real>(leg.step * (stage < 2 ? 0.5 : stage == 2 ? 1.0 : 1.0 / 6));
        space.time = leg.time_after(n + (stage == 0 ? 0.0 : stage < 3 ? 0.5 : 1.0));
        space.expose_state();
        Model::stage(space,
                     [&](Point at, int field, Real value) GS_INLINE { space.state[field](at) = value; });
        space.time = leg.time_after(n + (stage < 2 ? 0.5 : 1.0));
        space.template fix_ends<Model>();
        repeat<kFields>([&](int field)
                            GS_INLINE { gather(stage, space.state[field], space.base[field], gain[field]); });
      });
    }
    return as<Real>(1);
  }

 private:
  GS_FN static void gather(int stage, const Values& value, Values& base, Values& gain) {
    if (stage == 0) {
      DifferenceSpace::each_point([&](Point at)
                                      GS_INLINE { gain(at) = -fn::twice_less(base(at), value(at)); });
    } else if (stage == 1) {
      DifferenceSpace::each_point(
          [&](Point at) GS_INLINE { gain(at) = fn::twice_less(value(at) - base(at), -gain(at)); });
    } else if (stage == 2) {
      DifferenceSpace::each_point([&](Point at)
                                      GS_INLINE { base(at) += Scalar(1.0 / 3) * (gain(at) + value(at)); });
    }
  }
};

}  // namespace gs
