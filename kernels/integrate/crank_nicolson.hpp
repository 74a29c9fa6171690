// The trapezoidal rule, v = u + h/2 (f(u, t) + f(v, t + h)), solved for v by Newton's method on I - h/2 J.
// A damped step is two backward-Euler half steps, v = u + h/2 f(v), which have the same matrix.
// Rannacher, Finite element solution of diffusion problems with irregular data, Numer. Math. 43 (1984).
#pragma once

#include "integrate/band_solver.hpp"
#include "integrate/leg.hpp"

namespace gs {

// Model::rate gives f, and Model::jacobian its kBandWidth derivatives by the neighbours. Model says whether f
// is kAutonomous, whether it is kLinear with a constant J, and whether it is kHomogeneous too: f = J u.
template <class Model>
class CrankNicolson {
  static constexpr int kMostIterations = 30;
  // Wider bands are not diagonally dominant, so their solutions are corrected against the residual.
  static constexpr bool kOneSolve = Model::kLinear && kRadius == 1;
  // v = 2 (I - h/2 J)^-1 u - u needs no f at all, but in single precision it lets amplitudes drift.
  static constexpr bool kReflects = kOneSolve && Model::kHomogeneous && sizeof(Scalar) == sizeof(double);

 public:
  using Shared = DifferenceSpace::Shared;

  GS_FN CrankNicolson(Shared& shared, const Arguments& arguments, int pack)
      : space(shared, arguments, pack) {}

  DifferenceSpace space;

  GS_FN void prepare([[maybe_unused]] Wide step) {
    if constexpr (Model::kLinear) factor<Wide>(step / 2);
  }

  GS_FN Real advance(const Leg& leg) {
    const int parts = leg.damped ? 2 : 1;
    Real solved = leg.active;
    GS_ROLLED
    for (int n = 0; n < leg.steps * parts; ++n) {
      if constexpr (kReflects) {
        reflect(leg.damped);
      } else {
        const double length = leg.damped ? 0.5 : 1.0;
        solved = step(leg, leg.time_after(n * length), leg.time_after((n + 1) * length), solved);
      }
    }
    return kReflects ? as<Real>(1) : solved;
  }

 private:
  template <class T>
  GS_FN void factor(T half_step) {
    Band<T> band;
    Model::jacobian(space, [&](Point at, int j, auto derivative) GS_INLINE {
      const T identity = as<T>(j == kRadius);
      band[at.lane][at.slot][j] = space.is_free(at) ? identity - half_step * as<T>(derivative) : identity;
    });
    team::local([&](int lane) GS_INLINE {
      if (kLeftEnd == End::kOpen) fold_ghost(lane == 0, band[lane][0] + kRadius, 1);
      if (kRightEnd == End::kOpen) fold_ghost(lane == kLanes - 1, band[lane][kPerLane - 1] + kRadius, -1);
    });
    solver_.factor<T>(band);
  }

  // The point past an open end is twice the last less the one before.
  template <class T>
  GS_FN static void fold_ghost(bool wanted, T* diagonal, int inward) {
    const T ghost = wanted ? diagonal[-inward] : T{};
    diagonal[0] += 2 * ghost;
    diagonal[inward] -= ghost;
    diagonal[-inward] -= ghost;
  }

  GS_FN void reflect(bool damped) {
    const auto state = [&](Point at) GS_INLINE { return space.state(at); };
    if (damped) {
      solver_.solve(state, [&](Point at, Real x) GS_INLINE { space.state(at) = x; });
    } else {
      solver_.solve(
          state, [&](Point at, Real x) GS_INLINE { space.state(at) = fn::twice_less(x, space.state(at)); });
    }
  }

  // Returns, for each of the `wanted` runs, whether the iteration converged.
  GS_FN Real step(const Leg& leg, Wide from, Wide to, Real wanted) {
    const Real half_step = as<Real>(leg.step / 2);
    const Real old_weight = leg.damped ? Real{} : half_step;
    Values known;  // u - v + old_weight f(u)
    if constexpr (!Model::kAutonomous) {
      space.time = from;
      space.expose_state();
      Model::rate(space, [&](Point at, int /*n*/, Real rate) GS_INLINE { known(at) = old_weight * rate; });
      space.time = to;
      space.template fix_ends<Model>(space.state);
    }
    Real going = wanted;
    Real last_change{};
    GS_ROLLED
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      Values change;
      space.expose_state();
      Model::rate(space, [&](Point at, int /*n*/, Real rate) GS_INLINE {
        if (Model::kAutonomous && iteration == 0) known(at) = old_weight * rate;
        change(at) = space.is_free(at) ? known(at) + half_step * rate : Real{};
      });
      if constexpr (!Model::kLinear) factor<Real>(half_step);
      solver_.solve([&](Point at) GS_INLINE { return change(at); },
                    [&](Point at, Real x) GS_INLINE {
                      change(at) = x;
                      known(at) -= x;
                      space.state(at) = kOneSolve ? space.state(at) + x
                                                  : fn::ifelse(going, space.state(at) + x, space.state(at));
                    });
      if constexpr (kOneSolve) return wanted;
      const Real size = space.size_of(change);
      going *= is_unsettled(size, last_change, space.size_of(space.state));
      last_change = size;
      if (!team::any(going)) break;
    }
    return wanted - going;
  }

  // The error left after a change is about change^2/last_change, and about change^2/size once it is small.
  // NaN counts as settled: the driver finds it.
  GS_FN static Real is_unsettled(Real change, Real last_change, Real size) {
    const Real share = change / size;
    return fn::less(as<Real>(kEpsilon), share * share) *
           fn::less(Scalar(8 * kEpsilon) * last_change, share * change);
  }

  BandSolver solver_;
};

}  // namespace gs
