// The kernel that holds the time loop. It moves a group of runs through a window of outputs, leg by leg,
// until a budget of steps is spent. Between legs a run is wholly in its record and its stored state, so
// neither the budget nor the other runs of the group change a bit of its result.
#pragma once

#include "integrate/itinerary.hpp"
#include "integrate/leg.hpp"
#include "integrate/space.hpp"

namespace gs {

template <class Scheme>
struct Advance {
  // In shared memory, this leaves the time loop two more registers.
  using PreparedStep = Column<Wide, 1, true>;
  struct Shared {
    typename Scheme::Shared scheme;
    typename PreparedStep::Shared prepared_step;
  };

  GS_FN static void run(Shared& shared, const Arguments& arguments, int pack) {
    Scheme scheme(shared.scheme, arguments, pack);
    auto& space = scheme.space;
    PreparedStep prepared(shared.prepared_step);
    prepared(0, 0) = Wide{};
    for (int budget = arguments.budget; budget > 0;) {
      const Wish wish = group_wish(arguments, pack, budget);
      if (wish.rank == kNoLeg) return;
      const Leg leg = plan_leg(arguments, pack, wish, prepared(0, 0));
      space.load_constants();
      if (team::any(leg.step - prepared(0, 0))) scheme.prepare(leg.step);
      prepared(0, 0) = leg.step;
      const StoredValues stored(arguments.states, pack);
      space.each_point([&](Point at) GS_INLINE { space.state(at) = stored(at); });
      const Real solved = scheme.advance(leg);
      conclude(space, arguments, pack, wish, solved);
      budget -= wish.steps > 0 ? wish.steps : 1;
    }
  }

 private:
  GS_FN static Wish group_wish(const Arguments& arguments, int pack, int budget) {
    Wish best = {kNoLeg, 0};
    for (int i = 0; i < kWidth; ++i) {
      const Wish wish = wish_of(arguments.records[pack * kWidth + i], arguments);
      if (wish.rank < best.rank || (wish.rank == best.rank && wish.steps < best.steps)) best = wish;
    }
    const int rank = team::group_min(best.rank);
    return {rank, team::group_min(best.rank == rank && best.steps < budget ? best.steps : budget)};
  }

  GS_FN static Leg plan_leg(const Arguments& arguments, int pack, Wish wish, Wide prepared_step) {
    const int split = wish.rank % kLegKinds == kHalves ? 2 : 1;
    Leg leg{};
    leg.steps = wish.steps * split;
    leg.damped = wish.rank % kLegKinds == kDamped;
    for (int i = 0; i < kWidth; ++i) {
      const Record& record = arguments.records[pack * kWidth + i];
      const bool active = wish_of(record, arguments).rank == wish.rank;
      set_element(leg.active, i, active);
      set_element(leg.origin, i, record.origin);
      set_element(leg.position, i, static_cast<double>(record.position * split));
      set_element(leg.step, i, active ? record.step * (split == 2 ? 0.5 : 1.0) : element(prepared_step, i));
    }
    return leg;
  }

  template <class Field>
  GS_FN static void conclude(Field& space, const Arguments& arguments, int pack, Wish wish, Real solved) {
    const int kind = wish.rank % kLegKinds;
    const Real finite = space.is_finite(space.state);
    const StoredValues probe(arguments.probes, pack);

    // The records are read anew, rather than kept in registers through the time loop.
    Real active{};
    Real arrived{};
    for (int i = 0; i < kWidth; ++i) {
      const Record& record = arguments.records[pack * kWidth + i];
      set_element(active, i, wish_of(record, arguments).rank == wish.rank);
      set_element(arrived, i, kind != kHalves && record.position + wish.steps == record.span_steps);
    }
    const Real sound = active * finite * solved;
    const long long snapshot = static_cast<long long>(pack) * arguments.window_count + wish.rank / kLegKinds -
                               arguments.window_first;
    store(space, sound, kind == kHalves ? probe : StoredValues(arguments.states, pack));
    store(space, sound * arrived, StoredValues(arguments.snapshots, snapshot));

    // After the stores, the state's registers are free for this.
    Real size{};
    Real difference{};
    Real unresolved{};
    if (kind == kCompared) {
      size = space.size_of(space.state);
      difference = space.max([&](Point at) GS_INLINE { return fn::abs(space.state(at) - probe(at)); });
      unresolved = space.roughness().unresolved;
    }

    team::leader([&]() GS_INLINE {
      for (int i = 0; i < kWidth; ++i) {
        if (element(active, i) == 0) continue;
        const int run = pack * kWidth + i;
        finish_leg(arguments.records[run], arguments, run, kind, wish.steps,
                   {element(finite, i) != 0, element(solved, i) != 0, element(size, i),
                    element(difference, i), element(unresolved, i)});
      }
    });
  }

  template <class Field>
  GS_FN static void store(Field& space, Real wanted, StoredValues to) {
    if (!any_element(wanted)) return;
    space.each_point([&](Point at) GS_INLINE {
      to(at) = kWidth == 1 ? space.state(at) : fn::ifelse(wanted, space.state(at), to(at));
    });
  }
};

}  // namespace gs
