// Strang splitting for v' = L v + N(v, t): half a step of L, exactly; a step of N, by the classical
// Runge-Kutta scheme at the points; and half a step of L. Without N this is the exact solution, whatever
// scheme was asked for. Strang, On the construction and comparison of difference schemes, SIAM J. Numer.
// Anal. 5 (1968).
#pragma once

#include "integrate/leg.hpp"
#include "integrate/linear_block.hpp"

namespace gs {

template <class Block>
class SplitStepPart {
  using Growth = ModeFactors<Block, (kSharedWeights > 0)>;

 public:
  struct Shared {
    typename Growth::Shared growth;
  };

  GS_FN explicit SplitStepPart(Shared& shared) : growth_(shared.growth) {}

  GS_FN void prepare(FourierSpace& space, Wide step) {
    tabulate_weights<Block, Growth::kInMemory>(space, step,
                                               [&](int lane, int entry, const auto& weights)
                                                   GS_INLINE { growth_.set(lane, entry, weights.growth); });
  }

  GS_FN void grow(FourierSpace& space, int lane) {
    set_modes(space, lane, [&](int slot) GS_INLINE {
      return growth_.grow(lane, slot, state_of<Block>(space, lane, slot));
    });
  }

 private:
  Growth growth_;
};

// Generated code reads the fields at the points as their own neighbours.
class SplitSpace : public FourierSpace {
 public:
  using FourierSpace::FourierSpace;

  GS_FN Real neighbour(int field, Point at, int /*offset*/) const { return points[field](at); }

  Values points[kFields];
};

// Model::rate gives N at the points, unless Model::kLinear.
template <class Model, class... Blocks>
class SplitStep : public BlockScheme<SplitSpace, SplitStepPart, Blocks...> {
  using Base = BlockScheme<SplitSpace, SplitStepPart, Blocks...>;

 public:
  using Base::Base;
  using Base::space;

  GS_FN Real advance(const Leg& leg) {
    GS_ROLLED
    for (int n = 0; n < leg.steps; ++n) {
      grow();
      if constexpr (!Model::kLinear) react(leg, n);
      grow();
    }
    return as<Real>(1);
  }

 private:
  GS_FN void grow() {
    team::local([&](int lane) GS_INLINE { (this->template part<Blocks>().grow(space, lane), ...); });
  }

  GS_FN void react(const Leg& leg, int n) {
    repeat<kFields>([&](int field)
                        GS_INLINE { space.field_at_points(space.points[field], Derivative<0>{}, field); });
    Values base[kFields];
    Values slope[kFields];
    space.each_value([&](int field, Point at) GS_INLINE { base[field](at) = space.points[field](at); });
    repeat<4, Model::kShortRate>([&](int stage) GS_INLINE {
      const Real weight = as<Real>(leg.step * (stage < 2 ? 0.5 : stage == 2 ? 1.0 : 1.0 / 6));
      space.time = leg.time_after(n + (stage == 0 ? 0.0 : stage < 3 ? 0.5 : 1.0));
      Model::rate(space, [&](Point at, int field, Real rate) GS_INLINE {
        slope[field](at) = stage == 0 ? rate : slope[field](at) + Scalar(stage < 3 ? 2 : 1) * rate;
        space.points[field](at) = base[field](at) + weight * (stage < 3 ? rate : slope[field](at));
      });
    });
    repeat<kFields>([&](int field) GS_INLINE { space.set_state(field, space.points[field]); });
  }
};

}  // namespace gs
