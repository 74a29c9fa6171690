// The kernel that sets up each run: its state, its tables of coefficients, and its record.
#pragma once

#include "integrate/itinerary.hpp"
#include "integrate/space.hpp"

namespace gs {

// Model::initial gives the field, then the tables. Model::sawtooth gives the fastest rate at which the grid's
// shortest wave decays, for a scheme that would make that wave ring, and otherwise 0.
template <class Field, class Model>
struct Start {
  using Shared = typename Field::Shared;

  GS_FN static void run(Shared& shared, const Arguments& arguments, int pack) {
    Field space(shared, arguments, pack);
    space.load_constants();
    space.time = as<Wide>(arguments.start);
    Values points;
    Model::initial(space, [&](Point at, int n, Real value) GS_INLINE {
      if (n == 0) {
        points(at) = value;
      } else {
        space.table(n - 1)(at) = value;
      }
    });
    space.set_state(points);
    const StoredValues stored(arguments.states, pack);
    space.each_point([&](Point at) GS_INLINE { stored(at) = space.state(at); });

    const Real size = space.size_of(space.state);
    const Real abrupt = space.roughness().abrupt;
    Wide decay{};
    space.expose_state();
    Model::sawtooth(space, [&](int /*n*/, Wide rate) GS_INLINE { decay = rate; });
    team::leader([&]() GS_INLINE {
      for (int i = 0; i < kWidth; ++i) {
        const int run = pack * kWidth + i;
        const bool is_abrupt = element(abrupt, i) != 0;
        // The trapezoidal rule flips the sign of a wave whose rate times the step is above 2.
        const bool rings = element(decay, i) * constant_of(arguments, run, kStepLimit) > 2;
        arguments.records[run] =
            first_record(arguments, run, element(size, i), is_abrupt, is_abrupt && rings);
      }
    });
  }
};

}  // namespace gs
