// BiCGSTAB, preconditioned on the right, so that its residual is the system's own.
// Van der Vorst, Bi-CGSTAB: a fast and smoothly converging variant of Bi-CG, SIAM J. Sci. Stat. Comput. 13
// (1992).
//
// The sums of the second product give omega, the next rho and whether the residual will fall. One pass then
// updates all vectors. The correction is kept as M times itself, so it needs neither of the preconditioned
// vectors.
#pragma once

#include "core/random.hpp"
#include "linsolve/course.hpp"

namespace gs::linear {

struct Bicgstab {
  static constexpr int kMostFutileBreakdowns = 8;
  static constexpr bool kPreconditionsCorrection = true;

  // A shadow residual that has led to a breakdown might do so again, so later cycles take random ones.
  GS_FN static void begin(Space& space, Course& course) {
    double sums[kParts + 1] = {};
    space.each_row([&](int row) GS_INLINE {
      const Cell r = space[kDirection][row] = space[kResidual][row];
      const Cell shadow = space[kShadow][row] = course.cycles == 0 ? r : random_cell(row, course.cycles);
      space[kGathered][row] = space.preconditioned(row, r);
      space[kCorrection][row] = Cell{};
      add(sums, dot(shadow, r));
      sums[kParts] += real_part(dot(shadow, shadow));
    });
    space.crew.sum<true>(sums);
    course.rho = stored(first_of(sums));
    course.shadow_size = sums[kParts];
  }

  GS_FN static Stage iterate(Space& space, Course& course) {
    // v = A (M \ p), alpha = rho / (shadow' v)
    double projection[kParts] = {};
    space.multiply<Scalar>(
        [&](const Space::Row<1>& row, Cell /*z*/, Cell v) GS_INLINE {
          space[kImage][row.number] = v;
          add(projection, dot(row.cells[0], v));
        },
        space[kShadow]);
    space.crew.sum<false>(projection);
    const Number<Scalar> alpha = rounded<Scalar>(quotient(exact(course.rho), first_of(projection)));
    if (!is_finite(rounded<double>(alpha))) return kAtBreakdown;

    // s = r - alpha v
    double halfway[1] = {};
    space.each(
        [&](const Space::Row<2>& row) GS_INLINE {
          const Cell s = space[kResidual][row.number] = plus(row.cells[0], -alpha, row.cells[1]);
          space[kGathered][row.number] = row.preconditioned(s);
          halfway[0] += real_part(dot(s, s));
        },
        space[kResidual], space[kImage]);
    space.crew.sum<true>(halfway);
    return finish(space, course, alpha,
                  halfway[0] <= course.goal ? Fit{{}, {}, halfway[0]} : fit(space, halfway[0]));
  }

  GS_FN static void end(Space& /*space*/, const Course& /*course*/) {}

 private:
  // What r = s - omega t will be. With omega 0, the iteration ends halfway.
  struct Fit {
    Exact omega, rho;
    double residual;
  };

  GS_FN static void add(double* sums, Exact term) {
    sums[0] += real_part(term);
    if constexpr (kComplex) sums[kParts - 1] += imaginary_part(term);
  }

  GS_FN static Exact first_of(const double* sums) { return number(sums[0], sums[kParts - 1]); }

  GS_FN static Cell random_cell(unsigned row, unsigned cycle) {
    return make_cell<Scalar>([&](unsigned i) GS_INLINE {
      return uniform_from(philox(0, {{row, i, cycle, 0}})) - 0.5;
    });
  }

  // t = A (M \ s), omega = (t' s) / (t' t)
  GS_FN static Fit fit(Space& space, double ss) {
    double sums[3 * kParts + 1] = {};
    space.multiply<Scalar>(
        [&](const Space::Row<2>& row, Cell /*z*/, Cell t) GS_INLINE {
          space[kSecondImage][row.number] = t;
          add(sums, dot(t, row.cells[0]));
          add(sums + kParts, dot(row.cells[1], row.cells[0]));
          add(sums + 2 * kParts, dot(row.cells[1], t));
          sums[3 * kParts] += real_part(dot(t, t));
        },
        space[kResidual], space[kShadow]);
    space.crew.sum<false>(sums);
    const Exact ts = first_of(sums);
    const double tt = sums[3 * kParts];
    // Where t is at right angles to s, as with a skew matrix, omega would vanish and take rho with it.
    const bool square = squared(ts) < kEpsilon * tt * ss;
    const Exact omega =
        rounded<double>(rounded<Scalar>(square ? number(0.7 * fn::sqrt(ss / tt), 0.0) : 1 / tt * ts));
    if (!is_finite(omega)) return {{}, {}, ss};
    return {omega, first_of(sums + kParts) - omega * first_of(sums + 2 * kParts),
            ss - 2 * real_part(conjugated(omega) * ts) + squared(omega) * tt};
  }

  // r = s - omega t, p = r + beta (p - omega v)
  GS_FN static Stage finish(Space& space, Course& course, Number<Scalar> alpha, const Fit& fit) {
    const bool halts = squared(fit.omega) == 0;
    const bool improves = fit.residual < course.best;
    const bool saves = course.is_best && !improves;
    const Number<Scalar> omega = rounded<Scalar>(fit.omega);
    const Number<Scalar> beta =
        rounded<Scalar>(quotient(fit.rho * rounded<double>(alpha), exact(course.rho) * fit.omega));
    double residual[1] = {};
    space.each(
        [&](const Space::Row<5>& row) GS_INLINE {
          const auto& [s, t, p, v, correction] = row.cells;
          if (saves) space[kBest][row.number] = correction;
          space[kCorrection][row.number] = plus(plus(correction, alpha, p), omega, s);
          const Cell r = space[kResidual][row.number] = plus(s, -omega, t);
          space[kGathered][row.number] =
              row.preconditioned(space[kDirection][row.number] = plus(r, beta, plus(p, -omega, v)));
          residual[0] += real_part(dot(r, r));
        },
        space[kResidual], space[kSecondImage], space[kDirection], space[kImage], space[kCorrection]);
    space.crew.sum<true>(residual);
    course.rho = stored(fit.rho);
    const Stage stage = course.note(halts ? fit.residual : residual[0], improves);
    const bool is_round_off =
        squared(fit.rho) * space.rows() <= kEpsilon * kEpsilon * course.shadow_size * residual[0];
    return stage == kIterating && (halts || is_round_off) ? kAtBreakdown : stage;
  }
};

}  // namespace gs::linear
