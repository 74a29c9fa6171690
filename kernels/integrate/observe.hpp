// The kernel that turns the snapshots of a window into frames and measures, a team for each pack and output.
// Apart from the time loop, it takes none of that loop's registers.
#pragma once

#include "integrate/space.hpp"

namespace gs {

template <class Field, class Model>
struct Observe {
  using Shared = typename Field::Shared;

  // Model::observe gives the saved fields at each point, and the measures.
  struct Recorder {
    const Arguments& arguments;
    Output output;
    int pack;
    Real present;

    GS_FN void operator()(Point at, int n, Real value) const {
      if (output.frame >= 0 && Field::is_point(at)) {
        put(arguments.frames, n, output.frame, kPoints, Field::index(at), value);
      }
    }

    GS_FN void operator()(int n, Wide value) const {
      if (output.sample < 0) return;
      team::leader([&]() GS_INLINE { put(arguments.samples, n, output.sample, 1, 0, as<Real>(value)); });
    }

    GS_FN void put(const Page& page, long long variable, int number, int points, int point,
                   Real value) const {
      const Real shown = fn::ifelse(present, value, as<Real>(not_a_number()));
      for (int i = 0; i < kWidth; ++i) {
        const long long row =
            (variable * arguments.runs + pack * kWidth + i) * page.count + number - page.first;
        static_cast<Scalar*>(page.values)[row * points + point] = element(shown, i);
      }
    }
  };

  GS_FN static void run(Shared& shared, const Arguments& arguments, int number) {
    const int packs = arguments.runs / kWidth;
    const int pack = number % packs;
    const int output = arguments.window_first + number / packs;
    Field space(shared, arguments, pack);
    space.load_constants();
    Recorder recorder{arguments, arguments.outputs[output], pack, Real{}};
    for (int i = 0; i < kWidth; ++i) {
      set_element(recorder.present, i, output < arguments.records[pack * kWidth + i].output);
      set_element(space.time, i, time_of(recorder.output, element(space.constant(kStopTime), i)));
    }
    const StoredValues snapshot(arguments.snapshots,
                                static_cast<long long>(pack) * arguments.window_count + number / packs);
    space.each_point([&](Point at)
                         GS_INLINE { space.state(at) = fn::ifelse(recorder.present, snapshot(at), Real{}); });
    space.expose_state();
    Model::observe(space, recorder);
  }
};

}  // namespace gs
