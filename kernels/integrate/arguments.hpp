// What the host and the three kernels of an integration share.
#pragma once

#include "fft/roots.hpp"

namespace gs {

// The values of runs.status.
enum RunStatus { kDone = 0, kInaccurate = 2, kDiverged = 3, kStalled = 4, kUnfinished = 5 };

// The run constants that every kernel has; those of the job's expressions follow.
enum FixedConstant { kStopTime, kStepLimit, kWavenumberUnit, kFixedConstants };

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

// All that is known of a run between launches, besides its state. A span leads from one output to the next.
struct Record {
  double origin;  // of the span
  double step;
  double peak;  // the largest size of the field seen so far
  double time_error;
  double added_error;  // the time errors that matter, summed over the steps
  double grid_error;
  long long span_steps;
  long long position;  // in the span
  long long steps;
  long long next_probe;  // the number of steps after which the errors are next estimated
  long long probe_interval;
  int output;     // the one that the run is heading for
  int leg_limit;  // the most steps between two looks at the run's health
  int status;
  bool probed;  // the two half steps of the next probe are taken
  bool damped_start;
};

constexpr double time_reached(const Record& record) {
  return record.origin + static_cast<double>(record.position) * record.step;
}

// The outputs of one kind that the device holds at a time.
struct Page {
  void* values;  // [variable][run][output][point]
  int first;
  int count;
};

// A field is stored as [slot][lane], with the runs of a pack innermost.
struct Arguments {
  const double* constants;  // [constant][run]
  const Output* outputs;
  const Root* roots;
  Record* records;
  void* states;
  void* probes;
  void* tables;     // [table][pack]: the coefficients that vary with x
  void* snapshots;  // [pack][output]: the state at each output of the window
  Page frames;
  Page samples;
  double start;
  long long max_steps;
  int runs;  // a multiple of the runs in a group
  int output_count;
  int window_first;
  int window_count;
  int budget;  // steps in this launch
};

}  // namespace gs
