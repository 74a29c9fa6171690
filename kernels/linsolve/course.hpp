// The bookkeeping of one system. Every lane keeps it, and all come to the same decisions.
//
// A method has begin(), which finds the true residual in kResidual; iterate(), which ends in note() unless it
// breaks down; and end(), after which the cycle's best correction is kCorrection if is_best, and else kBest.
#pragma once

#include "linsolve/space.hpp"

namespace gs::linear {

struct Course : Record {
  const Arguments& arguments;
  double* history;  // of the next iteration; null in all lanes but one
  int budget;

  GS_FN Stage note(double residual, bool improves) {
    ++iterations;
    --budget;
    if (history != nullptr) {
      *history = residual;
      history += arguments.systems;
    }
    was_best = is_best;
    is_best = improves;
    if (is_best) {
      best = residual;
      best_iteration = iterations;
    }
    if (residual <= goal) return kAtGoal;
    if (iterations >= arguments.max_iterations) return kAtLimit;
    // From so high, round-off leaves no way back below the start.
    return residual * (kEpsilon * kEpsilon) < verified ? kIterating : kAtBreakdown;
  }

  // With the true residual of the best solution so far.
  GS_FN void judge(double residual, int most_futile_breakdowns) {
    constexpr double kProgress = 0.8;
    constexpr int kMostFutileCycles = 2;
    if (iterations == 0) initial = residual;
    futile_cycles = stage == kNew || residual < kProgress * verified ? 0 : futile_cycles + 1;
    verified = best = residual;
    if (residual <= tolerated) {
      flag = kConverged;
    } else if (iterations >= arguments.max_iterations) {
      flag = kOutOfIterations;
    } else if (stage == kAtBreakdown && futile_cycles >= most_futile_breakdowns) {
      flag = kBrokeDown;
    } else if (stage == kAtGoal && futile_cycles >= kMostFutileCycles) {
      flag = kStagnated;
    }
    // Once the recurrence has misled, it is asked for a margin. Beyond round-off it says nothing.
    goal = fn::max(stage == kNew ? tolerated : fn::min(tolerated, residual / 16),
                   kEpsilon * kEpsilon * residual);
    cycles = stage == kNew ? 0 : cycles + 1;
    is_best = true;
    was_best = false;
    stage = kIterating;
  }
};

}  // namespace gs::linear
