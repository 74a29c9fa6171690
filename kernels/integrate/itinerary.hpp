// The bookkeeping of one run: which leg it needs next, and what a finished leg does to its record.
#pragma once

#include "core/numbers.hpp"
#include "integrate/arguments.hpp"

namespace gs {

// A probe estimates the time error: two half steps on a copy (kHalves), then the step itself (kCompared).
enum LegKind { kDamped, kHalves, kCompared, kPlain, kLegKinds };

constexpr int kNoLeg = 0x7fffffff;
constexpr int kLongestLeg = 4096;
constexpr int kDampedSteps = 2;
// The first probe comes early, for a fast transient, but after a slight misfit with the walls has faded.
constexpr int kStepsBeforeProbe = 3;
// Smaller errors of a step are not added up: over a long chaotic or settled run they would add up to
// anything.
constexpr double kNotableError = 1e-4;
// A field that has decayed below this share of its peak is judged against that level, not against itself.
constexpr double kSmallestJudgedShare = sizeof(Scalar) == sizeof(float) ? 1e-2 : 1e-6;

// The runs of a group take legs together: those whose wish has the least rank go, and the others wait.
struct Wish {
  int rank;  // output * kLegKinds + kind
  int steps;
};

// What a leg showed of one run.
struct Findings {
  bool finite, solved;
  double size, difference, unresolved;  // after kCompared
};

GS_FN long long least(long long a, long long b) { return a < b ? a : b; }

GS_FN double constant_of(const Arguments& arguments, int run, FixedConstant constant) {
  return arguments.constants[static_cast<long long>(constant) * arguments.runs + run];
}

GS_FN void open_span(Record& record, const Arguments& arguments, int run) {
  const double end = time_of(arguments.outputs[record.output], constant_of(arguments, run, kStopTime));
  const double span = end - record.origin;
  const double round_off = 0x1p-50 * fn::max(fn::abs(end), fn::abs(record.origin));
  const double count = fn::max(1.0, fn::ceil(span / constant_of(arguments, run, kStepLimit) - 1e-9));
  record.position = 0;
  record.span_steps = span > round_off ? static_cast<long long>(count) : 0;
  // A step that differs only by round-off is kept, and with it the scheme's tables.
  if (record.span_steps > 0 && fn::abs(count * record.step - span) > round_off) record.step = span / count;
}

// The errors of a run that starts from a kink or a jump are judged only in its second half.
GS_FN Record first_record(const Arguments& arguments, int run, double size, bool abrupt, bool damped) {
  Record record{};
  record.origin = arguments.start;
  record.peak = size;
  record.leg_limit = kLongestLeg;
  record.status = kUnfinished;
  record.damped_start = damped;
  const double duration = constant_of(arguments, run, kStopTime) - arguments.start;
  const auto steps = static_cast<long long>(
      fn::max(duration / constant_of(arguments, run, kStepLimit), arguments.output_count - 1.0));
  record.step = duration / fn::max(1.0, static_cast<double>(steps));
  int probes = 2;
  while (probes < 16 && 27LL * probes * probes * probes < steps) ++probes;
  record.probe_interval = steps / probes + 1;
  record.next_probe = abrupt ? steps / 2 + 1 : kStepsBeforeProbe;
  open_span(record, arguments, run);
  return record;
}

GS_FN Wish wish_of(const Record& record, const Arguments& arguments) {
  if (record.status != kUnfinished || record.output >= arguments.window_first + arguments.window_count) {
    return {kNoLeg, 0};
  }
  const int rank = record.output * kLegKinds;
  const long long left = record.span_steps - record.position;
  if (left == 0) return {rank + kPlain, 0};
  if (record.damped_start && record.steps < kDampedSteps) return {rank + kDamped, 1};
  const bool last_span = record.output == arguments.output_count - 1;
  const long long plain = least(record.next_probe - record.steps, last_span ? left - 1 : left);
  if (plain <= 0) return {rank + (record.probed ? kCompared : kHalves), 1};
  return {rank + kPlain,
          static_cast<int>(least(least(plain, record.leg_limit), arguments.max_steps - record.steps))};
}

GS_FN void note_errors(Record& record, const Findings& findings) {
  record.peak = fn::max(record.peak, findings.size);
  const double scale = fn::max(findings.size, kSmallestJudgedShare * record.peak);
  const double error = findings.difference / scale;
  record.time_error = fn::max(record.time_error, error);
  if (error > kNotableError)
    record.added_error += error * static_cast<double>(least(record.steps + 1, record.probe_interval));
  record.grid_error = fn::max(record.grid_error, findings.unresolved / scale);
  record.probed = false;
  record.next_probe = record.steps + record.probe_interval;
}

GS_FN void finish_leg(Record& record, const Arguments& arguments, int run, int kind, int steps,
                      const Findings& findings) {
  const bool sound = findings.finite && findings.solved;
  if (kind == kHalves) {
    record.probed = true;
    if (!sound) record.time_error = infinity();
    return;
  }
  if (!sound) {
    // The state was not stored, so shorter legs close in on the step that fails.
    record.leg_limit = steps / 2;
    if (steps <= 1) record.status = findings.finite ? kStalled : kDiverged;
    return;
  }
  if (kind == kCompared) note_errors(record, findings);
  record.position += steps;
  record.steps += steps;
  if (record.position == record.span_steps) {
    record.origin = time_of(arguments.outputs[record.output], constant_of(arguments, run, kStopTime));
    record.position = 0;
    if (++record.output == arguments.output_count) {
      record.status = kDone;
      return;
    }
    open_span(record, arguments, run);
  }
  if (record.steps >= arguments.max_steps && record.span_steps > 0) record.status = kStalled;
}

}  // namespace gs
