// The trapezoidal rule, v = u + h/2 (f(u, t) + f(v, t + h)), solved for v by Newton's method on I - h/2 J.
// A damped step is two backward-Euler half steps, v = u + h/2 f(v), which have the same matrix.
// Rannacher, Finite element solution of diffusion problems with irregular data, Numer. Math. 43 (1984).
#pragma once

#include "integrate/band_solver.hpp"
#include "integrate/leg.hpp"

namespace gs {

// Model::rate gives f, and Model::jacobian the kBandWidth blocks of its derivatives by the neighbours, row by
// row. Model says whether f is kAutonomous, whether it is kLinear with a constant J, and whether it is
// kHomogeneous too: f = J u.
template <class Model>
class CrankNicolson {
  static constexpr int kMostIterations = 30;
  // After these, a field that is only the round-off of the others need no longer settle by itself.
  static constexpr int kStrictIterations = 5;
  // Wider bands are not diagonally dominant, so their solutions are corrected against the residual.
  static constexpr bool kOneSolve = Model::kLinear && kRadius <= 1;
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
    Model::jacobian(space, [&](Point at, int n, auto derivative) GS_INLINE {
      const int place = n / (kFields * kFields);
      const int row = n / kFields % kFields;
      const T identity = as<T>(place == kRadius && row == n % kFields);
      band[at.lane][at.slot][place](row, n % kFields) =
          space.is_free(row, at) ? identity - half_step * as<T>(derivative) : identity;
    });
    solver_.template factor<T>(band);
  }

  GS_FN void reflect(bool damped) {
    const auto state = [&](int field, Point at) GS_INLINE { return space.state[field](at); };
    if (damped) {
      solver_.solve(state, [&](int field, Point at, Real x) GS_INLINE { space.state[field](at) = x; });
    } else {
      solver_.solve(state, [&](int field, Point at, Real x)
                               GS_INLINE { space.state[field](at) = fn::twice_less(x, state(field, at)); });
    }
  }

  // Returns, for each of the `wanted` runs, whether the iteration converged.
  GS_FN Real step(const Leg& leg, Wide from, Wide to, Real wanted) {
    const Real half_step = as<Real>(leg.step / 2);
    const Real old_weight = leg.damped ? Real{} : half_step;
    Values known[kFields];  // u - v + old_weight f(u)
    if constexpr (!Model::kAutonomous) {
      space.time = from;
      space.expose_state();
      Model::rate(space,
                  [&](Point at, int field, Real rate) GS_INLINE { known[field](at) = old_weight * rate; });
      space.time = to;
      space.template fix_ends<Model>();
    }
    Real going = wanted;
    Real last_share{};
    GS_ROLLED
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      Values change[kFields];
      space.expose_state();
      Model::rate(space, [&](Point at, int field, Real rate) GS_INLINE {
        if (Model::kAutonomous && iteration == 0) known[field](at) = old_weight * rate;
        change[field](at) = space.is_free(field, at) ? known[field](at) + half_step * rate : Real{};
      });
      if constexpr (!Model::kLinear) factor<Real>(half_step);
      solver_.solve([&](int field, Point at) GS_INLINE { return change[field](at); },
                    [&](int field, Point at, Real x) GS_INLINE {
                      Real& value = space.state[field](at);
                      change[field](at) = x;
                      known[field](at) -= x;
                      value = kOneSolve ? value + x : fn::ifelse(going, value + x, value);
                    });
      if constexpr (kOneSolve) return wanted;
      const Real share = share_of(change, iteration < kStrictIterations);
      going *= is_unsettled(share, last_share);
      last_share = share;
      if (!team::any(going)) break;
    }
    return wanted - going;
  }

  // The largest change, against the size of its own unknown if `strict`, and else of the largest.
  GS_FN Real share_of(const Values* change, bool strict) {
    Real sizes[kUnknowns] = {};
    Real largest{};
    repeat<kFields>([&](int field) GS_INLINE {
      Real& size = sizes[unknown_of(field)];
      size = fn::max(size, space.size_of(space.state[field]));
      largest = fn::max(largest, size);
    });
    Real share{};
    repeat<kFields>([&](int field) GS_INLINE {
      share = fn::max(share, space.size_of(change[field]) / (strict ? sizes[unknown_of(field)] : largest));
    });
    return share;
  }

  // The error left after a change is about share^2/last_share, and about share^2 once that is small. NaN
  // counts as settled: the driver finds it.
  GS_FN static Real is_unsettled(Real share, Real last_share) {
    return fn::less(as<Real>(kEpsilon), share * share) *
           fn::less(Scalar(8 * kEpsilon) * last_share, share * share);
  }

  Chosen<kRadius == 0, PointSolver, BandSolver<kRadius>> solver_;
};

}  // namespace gs
