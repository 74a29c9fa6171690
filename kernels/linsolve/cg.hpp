// Preconditioned conjugate gradients.
// Hestenes and Stiefel, Methods of conjugate gradients for solving linear systems (1952).
//
// The matrix multiplies z = M \ r rather than p, and q = A p follows by p's own recurrence. The sum that
// gives beta then also publishes the vector, so an iteration has two meetings and not three. The correction
// lags by a step: it is read with p, and needs copying only when the residual has just risen.
#pragma once

#include "linsolve/course.hpp"

namespace gs::linear {

struct Cg {
  static constexpr int kMostFutileBreakdowns = 0;
  static constexpr bool kPreconditionsCorrection = false;

  GS_FN static void begin(Space& space, Course& course) {
    double rho[1] = {};
    space.each(
        [&](const Space::Row<1>& row) GS_INLINE {
          const Cell z = space[kGathered][row.number] = row.preconditioned(row.cells[0]);
          space[kCorrection][row.number] = space[kDirection][row.number] = space[kImage][row.number] = Cell{};
          rho[0] += real_part(dot(row.cells[0], z));
        },
        space[kResidual]);
    space.crew.sum<true>(rho);
    course.rho.re = rho[0];
    course.alpha = course.beta = course.curvature = 0;
  }

  GS_FN static Stage iterate(Space& space, Course& course) {
    // p = z + beta p, q = A z + beta q
    const auto beta = static_cast<Scalar>(course.beta);
    double curvature[1] = {};
    space.multiply<Scalar>(
        [&](const Space::Row<3>& row, Cell z, Cell product) GS_INLINE {
          catch_up(space, course, row.number, row.cells[0], row.cells[1]);
          const Cell p = space[kDirection][row.number] = plus(z, beta, row.cells[1]);
          const Cell q = space[kImage][row.number] = plus(product, beta, row.cells[2]);
          curvature[0] += real_part(dot(p, q));
        },
        space[kCorrection], space[kDirection], space[kImage]);
    space.crew.sum<false>(curvature);
    course.was_best = false;
    course.alpha = 0;
    const auto alpha = static_cast<Scalar>(course.rho.re / curvature[0]);
    if (!is_usable(alpha) || turns(course, course.curvature, curvature[0])) return kAtBreakdown;
    course.alpha = alpha;
    course.curvature = curvature[0];

    // r = r - alpha q, z = M \ r
    double sums[kJacobi ? 2 : 1] = {};
    space.each(
        [&](const Space::Row<2>& row) GS_INLINE {
          const Cell r = space[kResidual][row.number] = plus(row.cells[0], -alpha, row.cells[1]);
          const Cell z = space[kGathered][row.number] = row.preconditioned(r);
          sums[0] += real_part(dot(r, r));
          if constexpr (kJacobi) sums[kJacobi] += real_part(dot(r, z));
        },
        space[kResidual], space[kImage]);
    space.crew.sum<true>(sums);
    const bool turned = turns(course, course.rho.re, sums[kJacobi]);
    course.beta = sums[kJacobi] / course.rho.re;
    course.rho.re = sums[kJacobi];
    const Stage stage = course.note(sums[0], sums[0] < course.best);
    return stage == kIterating && turned ? kAtBreakdown : stage;
  }

  GS_FN static void end(Space& space, const Course& course) {
    space.each_row([&](int row) GS_INLINE {
      catch_up(space, course, row, space[kCorrection][row], space[kDirection][row]);
    });
  }

 private:
  GS_FN static bool is_usable(double value) { return fn::abs(value) > 0 && fn::abs(value) < infinity(); }

  // A negative definite matrix serves as well as a positive one, so only a change of sign counts.
  GS_FN static bool turns(const Course& course, double before, double now) {
    return course.arguments.needs_definite && before != 0 && (before > 0) != (now > 0);
  }

  GS_FN static void catch_up(Space& space, const Course& course, int row, Cell correction, Cell direction) {
    if (course.was_best && !course.is_best) space[kBest][row] = correction;
    space[kCorrection][row] = plus(correction, static_cast<Scalar>(course.alpha), direction);
  }
};

}  // namespace gs::linear
