// The itinerary of a run that chooses its steps. An attempt covers one stretch of time twice: in n strides,
// then in 3n/2 + 1 steps. The difference gives the error of the steps, whatever causes it, and a scheme's
// tables serve many steps. The generated head defines kTimeOrder.
#pragma once

#include "integrate/itinerary.hpp"

namespace gs {

class ChosenSteps : public Itinerary {
  static constexpr double kFirstStride = 1e-3;  // of the duration
  static constexpr int kSlowestPace = 2;
  static constexpr int kFastestPace = 16;
  // Leaves room for a problem that magnifies errors, as an orbit does. Fourth order can afford more of it.
  static constexpr double kThrift = kTimeOrder == 4 ? 0.2 : 0.5;
  static constexpr double kSafety = 0.85;
  static constexpr double kMostGrowth = 3;
  static constexpr double kMostShrinking = 0.3;
  // An error this many times too large comes from an unstable stride or a sudden change.
  static constexpr double kGrossExcess = 30;

 public:
  using Itinerary::Itinerary;
  static constexpr int kYoungSteps = 0;

  // Runs wait for each other to change their steps, so that a scheme's tables are made anew once for all.
  GS_FN static int turn_of(const Record& record) {
    const bool tries = record.phase == kTrying;
    return (tries ? record.trial_position : record.position) > 0 ? 0 : tries ? 2 : 1;
  }

  // After a start from a kink or a jump, or after a switch, the grid is judged only in the second half of
  // what is left.
  GS_FN void begin(bool abrupt, bool /*rings*/) {
    clear();
    record_.control = {kFirstStride * duration(),
                       infinity(),
                       infinity(),
                       0,
                       infinity(),
                       abrupt ? halfway_from(arguments_.start) : arguments_.start,
                       0,
                       0,
                       0,
                       kSlowestPace};
    plan_attempt();
  }

  GS_FN void finish(int steps, const Findings& findings) {
    Control& control = record_.control;
    const bool sound = findings.finite && findings.solved;
    if (!sound && (record_.phase == kPlain || is_shortest())) {
      record_.position = 0;
      fail(findings);
      return;
    }
    // Over one jump in time the two results are sure to differ. Over two they may agree by chance, or miss
    // both.
    control.flips += findings.flips;
    if (!sound || (control.flips > 1 && !is_shortest())) {
      reject(infinity());
    } else if (record_.phase == kPlain) {
      arrive();
    } else if (kStops && findings.tripped && control.end != control.horizon) {
      // The attempts that follow close in on this time.
      record_.position += steps;
      control.horizon = steps == record_.steps_wanted ? control.end : time_reached(record_);
    } else if (record_.phase == kTrying || steps < record_.steps_wanted) {
      go_on(steps);
      return;
    } else {
      judge(findings);
    }
    record_.position = 0;
    if (record_.status == kUnfinished) plan_attempt();
  }

 private:
  GS_FN double halfway_from(double time) const { return 0.5 * (time + constant(kStopTime)); }
  GS_FN double shortest_stride() const { return 0x1p-48 * fn::abs(record_.origin) + 0x1p-100 * duration(); }
  GS_FN bool is_shortest() const { return record_.trial_step < 2 * shortest_stride(); }

  GS_FN void plan_attempt() {
    Control& control = record_.control;
    const double goal = output_time();
    const double left = goal - record_.origin;
    if (left <= round_off_until(goal)) {
      want(kPlain, 0);
      return;
    }
    const double stride =
        fn::max(control.stride = fn::min(control.stride, 1.5 * constant(kStepLimit)), shortest_stride());
    const double reach = control.pace * stride;
    control.end = reach >= left ? goal : record_.origin + fn::min(reach, 0.5 * left);
    if constexpr (kStops) {
      const double gap = control.horizon - record_.origin;
      const bool close = gap <= fn::max(10 * constant(kTolerance) * duration(), 4 * shortest_stride());
      control.end = fn::min(control.end, close ? control.horizon : record_.origin + 0.5 * gap);
    }
    const double length = control.end - record_.origin;
    const int strides = static_cast<int>(fn::max(1.0, fn::ceil(length / stride - 1e-6)));
    record_.span_steps = 3 * strides / 2 + 1;
    record_.trial_step = length / strides;
    record_.step = length / static_cast<double>(record_.span_steps);
    record_.trial_position = 0;
    control.flips = 0;
    want(kTrying, strides);
    if (record_.steps + record_.span_steps > arguments_.max_steps) run_out_of_steps();
  }

  GS_FN void go_on(int steps) {
    record_.steps_wanted -= steps;
    if (record_.phase == kTrying) {
      record_.trial_position += steps;
      record_.keep_as = kTrial;
      if (record_.steps_wanted > 0) return;
      record_.control.flips = 0;
      want(kCompared, record_.span_steps);
    } else {
      record_.position += steps;
      record_.keep_as = kDraft;
    }
  }

  // Each attempt may use a share of the tolerance for its length, and a shrinking share of its own, which is
  // what gets a run past a jump. Over the whole run the shares add up to about ten, times kThrift.
  GS_FN void judge(const Findings& findings) {
    const Control& control = record_.control;
    const double ratio = record_.trial_step / record_.step;
    const double error =
        findings.time_error / ((kTimeOrder == 2 ? ratio * ratio : ratio * ratio * ratio * ratio) - 1);
    const double share =
        kThrift * (5 * (control.end - record_.origin) / duration() + 1.0 / (16 + control.accepted));
    const double excess = error / (constant(kTolerance) * share + 16 * kEpsilon);
    if (excess <= 1 || is_shortest()) {
      record_.time_error = fn::max(record_.time_error, error);
      adapt(excess);
      accept(findings);
    } else {
      reject(excess);
    }
  }

  GS_FN static double factor_for(double excess) {
    const double root = kTimeOrder == 2 ? fn::sqrt(excess) : fn::sqrt(fn::sqrt(excess));
    return fn::min(fn::max(kSafety / root, kMostShrinking), kMostGrowth);
  }

  GS_FN void slow_down() {
    const int pace = record_.control.pace;
    record_.control.pace = pace > kSlowestPace ? pace / 2 : pace;
  }

  GS_FN void reject(double excess) {
    Control& control = record_.control;
    const double failed = record_.trial_step;
    if (!(excess < kGrossExcess)) {
      control.ceiling = control.proven < failed ? fn::sqrt(control.proven * failed) : 0.8 * failed;
      control.streak = 0;
    }
    control.stride = fn::min(factor_for(excess) * failed, control.ceiling);
    slow_down();
  }

  // The ceiling lifts slowly at first, for a limit of stability, then fast, for a jump that is long past.
  GS_FN void adapt(double excess) {
    Control& control = record_.control;
    const double before = control.stride;
    const double factor = factor_for(excess);
    control.proven = record_.trial_step;
    ++control.streak;
    control.ceiling *= 1 + 1e-3 * control.streak * control.streak;
    // An attempt that an output cut short says little against a longer stride.
    const double wanted = factor < 1 ? factor * control.proven : fn::max(factor * control.proven, before);
    control.stride = fn::min(fn::min(wanted, control.ceiling), 1.5 * constant(kStepLimit));
    if (control.stride < 0.8 * before || control.stride > 1.5 * before) {
      slow_down();
    } else if (control.pace < kFastestPace) {
      control.pace *= 2;
    }
  }

  GS_FN void accept(const Findings& findings) {
    Control& control = record_.control;
    const bool stops = kStops && findings.tripped;
    if (control.flips > 0) control.grid_judged_from = halfway_from(control.end);
    if (stops || control.end >= control.grid_judged_from)
      record_.grid_error = fn::max(record_.grid_error, findings.grid_error);
    ++control.accepted;
    record_.keep_as = kAccepted;
    record_.steps += record_.span_steps;
    record_.origin = control.end;
    if (control.end == control.horizon) control.horizon = infinity();
    if (control.end == output_time()) arrive();
    if (stops) record_.status = kStopped;
  }
};

}  // namespace gs
