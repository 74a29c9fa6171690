// The kernel that turns the snapshots of a window into frames and measures, a team for each pack and output.
// Apart from the time loop, it takes none of that loop's registers.
#pragma once

#include "integrate/space.hpp"

namespace gs {

template <class Field, class Model>
struct Observe {
  using Shared = typename Field::Shared;

  // Model::observe gives the real parts of the saved fields at each point, and of the measures.
  // Model::save_part and Model::measure_part are 0 for a real variable, and 1 and 2 for the parts of a
  // complex one.
  struct Recorder {
    const Arguments& arguments;
    Output output;
    int pack;
    Real present;

    GS_FN void operator()(Point at, int n, Real value) const {
      if (output.frame >= 0 && Field::is_point(at))
        put(arguments.frames, n, Model::save_part(n), output.frame, kPoints, Field::index(at), value);
    }

    GS_FN void operator()(int n, Wide value) const {
      if (output.sample < 0) return;
      team::local([&](int lane) GS_INLINE {
        if (lane == 0)
          put(arguments.samples, n, Model::measure_part(n), output.sample, 1, 0, as<Real>(value));
      });
    }

    GS_FN void put(const Page& page, long long n, int part, int number, int points, int point,
                   Real value) const {
      const Real shown = fn::ifelse(present, value, as<Real>(not_a_number()));
      const int imaginary = part == 2 ? 1 : 0;
      Scalar* variable =
          static_cast<Scalar*>(page.values) + (n - imaginary) * arguments.runs * page.count * points;
      for (int i = 0; i < kWidth; ++i) {
        const long long row = (static_cast<long long>(pack) * kWidth + i) * page.count + number - page.first;
        variable[(row * points + point) * (part == 0 ? 1 : 2) + imaginary] = element(shown, i);
      }
    }
  };

  GS_FN static void run(Shared& shared, const Arguments& arguments, int number) {
    const int packs = arguments.runs / kWidth;
    const int pack = number % packs;
    const int output = arguments.window_first + number / packs;
    Field space(shared, arguments, pack);
    space.load_constants();
    Recorder recorder{arguments, arguments.final ? Output{} : arguments.outputs[output], pack, Real{}};
    for (int i = 0; i < kWidth; ++i) {
      const Record& record = arguments.records[pack * kWidth + i];
      set_element(recorder.present, i, arguments.final || output < record.output);
      set_element(space.time, i,
                  arguments.final ? time_reached(record)
                                  : time_of(recorder.output, element(space.constant(kStopTime), i)));
    }
    const StoredValues stored =
        arguments.final ? stored_copy(arguments, kAccepted, pack) : stored_snapshot(arguments, pack, output);
    space.each_value([&](int field, Point at) GS_INLINE {
      space.state[field](at) = fn::ifelse(recorder.present, stored.later(field)(at), Real{});
    });
    space.expose_state();
    Model::observe(space, recorder);
  }
};

}  // namespace gs
