// What the host and the three kernels of an integration share.
#pragma once

#include "core/data_array.hpp"
#include "fft/roots.hpp"

namespace gs {

// The values of runs.status, and one for a run that has left its slot, to go on in another.
enum RunStatus {
  kDone = 0,
  kStopped = 1,
  kInaccurate = 2,
  kDiverged = 3,
  kStalled = 4,
  kUnfinished = 5,
  kSuspended
};

// The run constants that every kernel has; those of the job's expressions follow.
enum FixedConstant { kStopTime, kStepLimit, kTolerance, kWavenumberUnit, kFixedConstants };

// The copies of a run's state. A draft is not yet judged.
enum Copy : unsigned char { kAccepted, kTrial, kDraft, kNoCopy };
constexpr int kCopies = kNoCopy;

// To estimate the time error, a run covers the same time twice: in other steps on a copy (kTrying), then in
// its own (kCompared).
enum Phase : unsigned char { kDamped, kTrying, kCompared, kPlain };

// A time at which runs record something: (1 - share) time + share stop, since runs may differ in their stop.
struct Output {
  double time;
  double share;
  int frame;  // or -1
  int sample;
};

constexpr double time_of(const Output& output, double stop) {
  return (1 - output.share) * output.time + output.share * stop;
}

// Of a run with a fixed step.
struct Probing {
  long long next;  // the number of steps after which the errors are next estimated
  long long interval;
  int leg_limit;  // the most steps between two looks at the run's health
  bool damped_start;
};

// Of a run that chooses its steps. A stride is a step of the trial.
struct Control {
  double stride;
  double proven;   // the stride last accepted
  double ceiling;  // a stride that is close to unstable
  double end;      // of this attempt
  double horizon;  // a time by which the condition to stop held, or infinity
  double grid_judged_from;
  int accepted, streak;
  int flips;  // of the switches, in this phase
  int pace;   // strides in an attempt
};

// All that is known of a run between launches, besides its state. A span is a row of equal steps: from one
// output to the next, or, where a run chooses its steps, one attempt.
struct Record {
  double origin;  // of the span
  double step, trial_step;
  double time_error;
  double added_error;  // the time errors that matter, summed over the steps
  double grid_error;
  long long span_steps;
  long long position;  // in the span
  long long steps;
  union {
    Probing probing;
    Control control;
  };
  int output;  // the one that the run is heading for
  int status;
  int trial_position;
  int steps_wanted;  // until the phase may change
  Phase phase;
  Copy keep_as;  // where the state after the last leg belongs
  bool arrived;  // at an output, with the last leg
  bool out_of_steps;
};

constexpr double time_reached(const Record& record) {
  return record.origin + static_cast<double>(record.position) * record.step;
}

// The outputs of one kind that the device holds at a time.
struct Page {
  void* values;  // [variable][run][output][point][part]
  int first;
  int count;
};

// A field is stored as [slot][lane], with the runs of a pack innermost.
struct Arguments {
  const double* constants;  // [constant][run]
  const Output* outputs;
  const Root* roots;
  Record* records;
  void* states;     // [copy][pack][field]
  void* peaks;      // [pack][unknown]: the largest size seen so far
  void* tables;     // [table][pack]: the coefficients that vary with x
  void* symbols;    // [symbol][pack]: the Fourier multipliers
  void* snapshots;  // [pack][output][field]: the state at each output of the window
  Page frames;
  Page samples;
  double start;
  long long max_steps;
  int runs;  // a multiple of the runs in a group
  int output_count;
  int window_first;
  int window_count;
  int budget;             // steps in this launch
  bool final;             // whether to observe the runs where they ended, rather than at the outputs
  const DataArray* data;  // the job's arrays from files
};

}  // namespace gs
