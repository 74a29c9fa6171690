// The kernel that sets up each run: its state, its tables of coefficients, and its record.
#pragma once

#include "integrate/errors.hpp"
#include "integrate/itinerary.hpp"

namespace gs {

// Model::initial gives the fields, then the tables. Model::sawtooth gives the fastest rate at which the
// grid's shortest wave decays, for a scheme that would make that wave ring, and otherwise nothing.
// Model::misfits gives the kink that the conditions on an unknown's derivatives make at a wall, as a second
// difference.
template <class Field, class Model, class Steps>
struct Start {
  using Shared = typename Field::Shared;

  GS_FN static void run(Shared& shared, const Arguments& arguments, int pack) {
    Field space(shared, arguments, pack);
    space.load_constants();
    space.time = as<Wide>(arguments.start);
    space.template tabulate_symbols<Model>();
    Values points[kFields];
    Model::initial(space, [&](Point at, int n, Real value) GS_INLINE {
      if (n < kFields) {
        points[n](at) = value;
      } else {
        space.table(n - kFields)(at) = value;
      }
    });

    repeat<kFields, false>([&](int field) GS_INLINE {
      space.set_state(field, points[field]);
      const StoredValues stored = stored_copy(arguments, kAccepted, pack, field);
      space.each_point([&](Point at) GS_INLINE { stored(at) = space.state[field](at); });
    });
    team::barrier();

    Wide decay{};
    Real misfits[kUnknowns] = {};
    space.expose_state();
    Model::sawtooth(space, [&](int /*n*/, Wide rate) GS_INLINE { decay = fn::max(decay, rate); });
    Model::misfits(space, [&](int unknown, Wide misfit) GS_INLINE { misfits[unknown] = as<Real>(misfit); });

    Real sizes[kUnknowns];
    Real largest{};
    Real abrupt{};
    repeat<kUnknowns, false>([&](int unknown) GS_INLINE {
      const Survey found = survey<Field>(arguments, pack, unknown, kAccepted, kAccepted);
      sizes[unknown] = found.after;
      largest = fn::max(largest, found.after);
      abrupt += fn::less(found.smooth + Scalar(16 * kEpsilon) * found.after,
                         fn::max(found.unresolved, misfits[unknown] / 16));
    });
    abrupt += fn::equal(largest, Real{});

    team::leader([&]() GS_INLINE {
      for (int n = 0; n < kUnknowns; ++n)
        peaks_of(arguments, pack)[n] = fn::ifelse(sizes[n], sizes[n], -largest);
      for (int i = 0; i < kWidth; ++i) {
        Steps steps(arguments, pack * kWidth + i);
        // The trapezoidal rule flips the sign of a wave whose rate times the step is above 2.
        steps.begin(element(abrupt, i) != 0, element(decay, i) * steps.constant(kStepLimit) > 2);
      }
    });
  }
};

}  // namespace gs
