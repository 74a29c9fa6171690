// The itinerary of a run with a fixed step. Now and then, and at its last step, it is probed: the step is
// first tried as two halves.
#pragma once

#include "integrate/itinerary.hpp"

namespace gs {

class FixedSteps : public Itinerary {
  // A leg in which the run stops is taken again, so it should be short.
  static constexpr int kLongestLeg = kStops ? 128 : 4096;
  static constexpr int kDampedSteps = 2;
  // The first probe comes early, for a fast transient, but after a slight misfit with the walls has faded.
  static constexpr int kStepsBeforeProbe = 3;
  // Smaller errors of a step are not added up: over a long chaotic or settled run they would add up to
  // anything.
  static constexpr double kNotableError = 1e-4;

 public:
  using Itinerary::Itinerary;
  static constexpr int kYoungSteps = 32;  // see estimate_errors()

  // Damped steps are another scheme, so they go by themselves.
  GS_FN static int turn_of(const Record& record) { return record.phase == kDamped ? 0 : 1; }

  // The errors of a run that starts from a kink, a jump or nothing are judged only in its second half.
  GS_FN void begin(bool abrupt, bool rings) {
    clear();
    const auto steps =
        static_cast<long long>(fn::max(duration() / constant(kStepLimit), arguments_.output_count - 1.0));
    record_.step = duration() / fn::max(1.0, static_cast<double>(steps));
    int probes = 2;
    while (probes < 16 && 27LL * probes * probes * probes < steps) ++probes;
    record_.probing = {abrupt || kNoisy ? steps / 2 + 1 : kStepsBeforeProbe, steps / probes + 1, kLongestLeg,
                       abrupt && rings};
    open_span();
    choose_leg();
  }

  GS_FN void finish(int steps, const Findings& findings) {
    const bool sound = findings.finite && findings.solved;
    if (record_.phase == kTrying) {
      record_.trial_position = sound ? record_.trial_position + steps : 2;
      record_.keep_as = kTrial;
      if (!sound) record_.time_error = infinity();
    } else if (!sound) {
      // The state is not kept, so shorter legs close in on the step that fails.
      record_.probing.leg_limit = steps / 2;
      if (steps <= 1) fail(findings);
    } else if (kStops && findings.tripped && record_.phase == kPlain) {
      // An unstable step may be what stops the run, so that step is probed.
      record_.probing.next = record_.steps + steps - 1;
    } else {
      move_on(steps, findings);
    }
    if (record_.status == kUnfinished) choose_leg();
  }

 private:
  GS_FN void open_span() {
    const double end = output_time();
    const double span = end - record_.origin;
    const double round_off = round_off_until(end);
    const double count = fn::max(1.0, fn::ceil(span / constant(kStepLimit) - 1e-9));
    record_.span_steps = span > round_off ? static_cast<long long>(count) : 0;
    // A step that differs only by round-off is kept, and with it the scheme's tables.
    if (record_.span_steps > 0 && fn::abs(count * record_.step - span) > round_off)
      record_.step = span / count;
    record_.trial_step = 0.5 * record_.step;
  }

  GS_FN void choose_leg() {
    const long long left = record_.span_steps - record_.position;
    const bool last_span = record_.output == arguments_.output_count - 1;
    const long long plain = least(record_.probing.next - record_.steps, last_span ? left - 1 : left);
    if (left == 0) {
      want(kPlain, 0);
    } else if (record_.steps >= arguments_.max_steps) {
      run_out_of_steps();
    } else if (record_.probing.damped_start && record_.steps < kDampedSteps) {
      want(kDamped, 1);
    } else if (plain > 0) {
      want(kPlain, least(least(plain, record_.probing.leg_limit), arguments_.max_steps - record_.steps));
    } else {
      want(record_.trial_position < 2 ? kTrying : kCompared, record_.trial_position == 0 ? 2 : 1);
    }
  }

  GS_FN void move_on(int steps, const Findings& findings) {
    if (record_.phase == kCompared && steps > 0) note_errors(findings);
    record_.keep_as = kAccepted;
    record_.position += steps;
    record_.steps += steps;
    if (record_.position == record_.span_steps) {
      arrive();
      if (record_.status == kUnfinished) open_span();
    }
    if (kStops && findings.tripped) record_.status = kStopped;
  }

  GS_FN void note_errors(const Findings& findings) {
    record_.time_error = fn::max(record_.time_error, findings.time_error);
    if (findings.time_error > kNotableError)
      record_.added_error +=
          findings.time_error * static_cast<double>(least(record_.steps + 1, record_.probing.interval));
    record_.grid_error = fn::max(record_.grid_error, findings.grid_error);
    record_.trial_position = 0;
    record_.probing.next = record_.steps + record_.probing.interval;
  }
};

}  // namespace gs
