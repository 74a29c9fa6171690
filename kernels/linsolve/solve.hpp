// The kernel that holds the whole iteration. Between launches a system is wholly in its record and its
// vectors, so the budget changes no bit of its result.
#pragma once

#include "linsolve/course.hpp"

namespace gs::linear {

template <class Method>
struct Solve {
  GS_FN static void run(const Arguments& arguments, int system, int block) {
    if (arguments.records[system].flag != kRunning) return;
    const bool leads = block == 0 && crew::warp() == 0 && crew::lane() == 0;
    Course course = {arguments.records[system], arguments, leads ? arguments.history + system : nullptr,
                     arguments.budget};
    Space space(arguments, system, block, course);
    if (course.stage == kNew) {
      space.invert_diagonal();
      if (!course.has_solution) space.each_row([&](int row) GS_INLINE { space.solution()[row] = Cell{}; });
    } else {
      space.load_vectors();
    }
    while (true) {
      while (course.stage == kIterating && course.budget > 0) course.stage = Method::iterate(space, course);
      if (course.stage == kIterating) break;
      if (course.stage != kNew) Method::end(space, course);
      course.judge(verify(space, course), Method::kMostFutileBreakdowns);
      if (course.flag != kRunning) break;
      Method::begin(space, course);
    }
    if (course.flag == kRunning) space.store_vectors();
    course.meetings = space.crew.meetings;
    if (leads) arguments.records[system] = course;
  }

 private:
  // Takes the cycle's best correction into the solution, if the true residual agrees that it is better.
  // Leaves the solution's residual in kResidual, and returns its size.
  GS_FN static double verify(Space& space, Course& course) {
    for (bool corrected = course.stage != kNew;; corrected = false) {
      space.each_row([&](int row) GS_INLINE {
        Cell correction = !corrected ? Cell{} : course.is_best ? space[kCorrection][row] : space[kBest][row];
        if constexpr (Method::kPreconditionsCorrection) correction = space.preconditioned(row, correction);
        space[kGathered][row] = plus(space.solution()[row], Scalar{1}, correction);
      });
      space.publish();
      double residual[1] = {};
      space.multiply<double>(
          [&](const Space::Row<1>& row, Cell /*x*/, CellOf<double> product) GS_INLINE {
            const Cell r = space[kResidual][row.number] = make_cell<Scalar>(
                [&](int i) GS_INLINE { return rounded<double>(row.cells[0].at[i]) - product.at[i]; });
            residual[0] += real_part(dot(r, r));
          },
          space.rhs());
      space.crew.sum<false>(residual);
      if (!corrected) return residual[0];
      if (!(residual[0] < course.verified)) continue;
      space.each_row([&](int row) GS_INLINE { space.solution()[row] = space[kGathered][row]; });
      course.verified_iteration = course.best_iteration;
      return residual[0];
    }
  }
};

}  // namespace gs::linear
