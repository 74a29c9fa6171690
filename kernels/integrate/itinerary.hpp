// The bookkeeping of one run. An itinerary has begin(abrupt, rings), which fills a new record, and
// finish(steps, findings), which enters a leg. Both leave in the record which leg comes next. Of the runs
// that head for one output, those with the least turn_of(record), from 0 to 2, go first.
#pragma once

#include "core/numbers.hpp"
#include "integrate/arguments.hpp"

namespace gs {

// What a leg showed of one run.
struct Findings {
  bool finite, solved;
  bool tripped;                   // the condition to stop holds after its last step
  int flips;                      // of the switches, in all
  double time_error, grid_error;  // at the end of kCompared
};

GS_FN long long least(long long a, long long b) { return a < b ? a : b; }

class Itinerary {
 public:
  GS_FN Itinerary(const Arguments& arguments, int run)
      : record_(arguments.records[run]), arguments_(arguments), run_(run) {}

  GS_FN double constant(FixedConstant which) const {
    return arguments_.constants[static_cast<long long>(which) * arguments_.runs + run_];
  }

 protected:
  GS_FN double duration() const { return constant(kStopTime) - arguments_.start; }
  GS_FN double output_time() const {
    return time_of(arguments_.outputs[record_.output], constant(kStopTime));
  }
  GS_FN double round_off_until(double end) const {
    return 0x1p-50 * fn::max(fn::abs(end), fn::abs(record_.origin));
  }

  GS_FN void clear() {
    record_ = Record{};
    record_.origin = arguments_.start;
    record_.status = kUnfinished;
  }

  GS_FN void want(const Phase& phase, long long steps) {
    record_.phase = phase;
    record_.steps_wanted = static_cast<int>(steps);
  }

  GS_FN void arrive() {
    record_.origin = output_time();
    record_.position = 0;
    record_.arrived = true;
    if (++record_.output == arguments_.output_count) record_.status = kDone;
  }

  GS_FN void fail(const Findings& findings) { record_.status = findings.finite ? kStalled : kDiverged; }

  GS_FN void run_out_of_steps() {
    record_.status = kStalled;
    record_.out_of_steps = true;
  }

  Record& record_;
  const Arguments& arguments_;

 private:
  int run_;
};

}  // namespace gs
