// Estimates the errors of a pack of runs, each unknown against its own size. The generated head defines
// kUnknowns and unknown_of(field).
#pragma once

#include "integrate/space.hpp"

namespace gs {

// An unknown that has decayed below this share of its peak is judged against that level, not against itself.
constexpr Scalar kSmallestJudgedShare = sizeof(Scalar) == sizeof(float) ? 1e-2 : 1e-6;

struct Errors {
  Real time, grid;
};

// An unknown that starts at zero may never be more than the round-off of the others. Until it outgrows them
// it borrows their size, and its peak is stored as negative.
GS_FN Real* peaks_of(const Arguments& arguments, int pack) {
  return static_cast<Real*>(arguments.peaks) + static_cast<long long>(pack) * kUnknowns;
}

// The largest sizes in an unknown.
struct Survey {
  Real before, after, difference, unresolved, smooth;
};

// This works on stored copies, whose loops need not be unrolled: that keeps a kernel quick to compile.
template <class Field>
GS_FN Survey survey(const Arguments& arguments, int pack, int unknown, Copy after, Copy trial) {
  PerLane<Survey> largest;
  team::local([&](int lane) GS_INLINE {
    Survey& own = largest[lane] = Survey{};
    repeat<kFields, false>([&](int field) GS_INLINE {
      if (unknown_of(field) != unknown) return;
      const StoredValues state = stored_copy(arguments, after, pack, field);
      GS_FOUR_AT_ONCE
      for (int slot = 0; slot < kPerLane; ++slot) {
        const Point at = {lane, slot};
        const auto raise = [&](Real& size, Real value) GS_INLINE {
          size = fn::max(size, Field::is_state(at) ? fn::abs(value) : Real{});
        };
        const Roughness roughness = Field::roughness(state, at);
        raise(own.before, stored_copy(arguments, kAccepted, pack, field)(at));
        raise(own.after, state(at));
        raise(own.difference, state(at) - stored_copy(arguments, trial, pack, field)(at));
        raise(own.unresolved, roughness.unresolved);
        raise(own.smooth, roughness.smooth);
      }
    });
  });
  const auto over_lanes = [&](Real Survey::*size) GS_INLINE {
    return team::reduce([](Real a, Real b) GS_INLINE { return fn::max(a, b); },
                        [&](int lane) GS_INLINE { return largest[lane].*size; });
  };
  return {over_lanes(&Survey::before), over_lanes(&Survey::after), over_lanes(&Survey::difference),
          over_lanes(&Survey::unresolved), after == kAccepted ? over_lanes(&Survey::smooth) : Real{}};
}

// Compares the draft with the trial, and notes the peaks of the `wanted` runs. In `young` runs an unknown
// that started at zero has yet to show its size, and is judged against the others.
template <class Field>
GS_FN Errors estimate_errors(const Arguments& arguments, int pack, Real wanted, Real young) {
  Errors errors{};
  repeat<kUnknowns, false>([&](int unknown) GS_INLINE {
    const Survey sizes = survey<Field>(arguments, pack, unknown, kDraft, kTrial);
    Real& stored = peaks_of(arguments, pack)[unknown];
    const Real peak = fn::abs(stored);
    const Real borrowed = fn::less(stored, Real{});
    // The size before the step counts too, since an oscillation passes through zero.
    const Real scale = fn::max(fn::max(sizes.before, sizes.after),
                               fn::ifelse(young * borrowed, peak, kSmallestJudgedShare * peak));
    errors = {fn::max(errors.time, sizes.difference / scale), fn::max(errors.grid, sizes.unresolved / scale)};
    team::leader([&]() GS_INLINE {
      // A run at rest learns its scale from any step that is roughly right.
      const Real wakes = fn::equal(peak, Real{}) * fn::less(3 * sizes.difference, sizes.after);
      const Real seen = fn::ifelse(wakes, sizes.after, sizes.before);
      stored = fn::ifelse(wanted * fn::less(peak, seen), seen, stored);
    });
  });
  return errors;
}

}  // namespace gs
