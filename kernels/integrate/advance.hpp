// The kernel that holds the time loop. It moves a group of runs through a window of outputs, leg by leg,
// until a budget of steps is spent. Between legs a run is wholly in its record and its stored states, so
// neither the budget nor the other runs of the group change a bit of its result.
#pragma once

#include "integrate/errors.hpp"
#include "integrate/itinerary.hpp"
#include "integrate/leg.hpp"

namespace gs {

// With kNoisy, Model::noise gives the force that is held through a step. With kStops, Model::stops gives the
// condition that ends a run. Model::switches gives the kSwitches step functions of time in the equations.
template <class Scheme, class Model, class Steps>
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
      load(space, arguments, pack);
      Walk walk = take(scheme, leg, arguments.records + pack * kWidth);
      if constexpr (kSwitches > 0) walk.flips = count_flips(space, leg, walk.steps);
      conclude(space, arguments, pack, wish.rank, walk);
      budget -= walk.steps > 0 ? walk.steps : 1;
    }
  }

 private:
  static constexpr int kNoLeg = 0x7fffffff;
  static constexpr int kTurns = 3;

  // The runs of a group take legs together: those of the least rank go, and the others wait.
  struct Wish {
    int rank;
    int steps;
  };

  struct Walk {
    int steps;
    Real solved, tripped{};
    Wide flips{};
  };

  GS_FN static int rank_of(const Record& record, const Arguments& arguments) {
    const bool waits =
        record.status != kUnfinished || record.output >= arguments.window_first + arguments.window_count;
    return waits ? kNoLeg : kTurns * record.output + Steps::turn_of(record);
  }

  GS_FN static Wish group_wish(const Arguments& arguments, int pack, int budget) {
    Wish best = {kNoLeg, 0};
    for (int i = 0; i < kWidth; ++i) {
      const Record& record = arguments.records[pack * kWidth + i];
      const Wish wish = {rank_of(record, arguments), record.steps_wanted};
      if (wish.rank < best.rank || (wish.rank == best.rank && wish.steps < best.steps)) best = wish;
    }
    const int rank = team::group_min(best.rank);
    return {rank, team::group_min(best.rank == rank && best.steps < budget ? best.steps : budget)};
  }

  GS_FN static Leg plan_leg(const Arguments& arguments, int pack, Wish wish, Wide prepared_step) {
    Leg leg{};
    leg.steps = wish.steps;
    leg.damped = !kChosenSteps && wish.rank % kTurns == 0;
    for (int i = 0; i < kWidth; ++i) {
      const Record& record = arguments.records[pack * kWidth + i];
      const bool active = rank_of(record, arguments) == wish.rank;
      const bool tries = record.phase == kTrying;
      set_element(leg.active, i, active);
      set_element(leg.origin, i, record.origin);
      set_element(leg.position, i,
                  static_cast<double>(tries ? 2 * record.position + record.trial_position : record.position));
      set_element(leg.step, i,
                  !active || wish.steps == 0 ? element(prepared_step, i)
                  : tries                    ? record.trial_step
                                             : record.step);
    }
    return leg;
  }

  GS_FN static Walk take(Scheme& scheme, Leg leg, const Record* records) {
    if constexpr (!kNoisy && !kStops) {
      return {leg.steps, scheme.advance(leg)};
    } else {
      auto& space = scheme.space;
      Real counts{};  // the two halves of a trial share the noise of one step, and cannot end the run
      for (int i = 0; i < kWidth; ++i) {
        set_element(counts, i, records[i].phase != kTrying);
        set_element(space.step_number, i, static_cast<double>(records[i].steps));
        set_element(space.step_length, i, records[i].step);
      }
      const int steps = leg.steps;
      leg.steps = 1;
      Walk walk = {0, as<Real>(1)};
      GS_ROLLED
      while (walk.steps < steps && !(kStops && team::any(walk.tripped))) {
        if constexpr (kNoisy) {
          space.time = leg.time_after(0);
          space.expose_state();
          Model::noise(space,
                       [&](Point at, int field, Real value) GS_INLINE { space.forcing[field](at) = value; });
          space.step_number += as<Wide>(counts);
        }
        walk.solved *= scheme.advance(leg);
        leg.position += 1;
        ++walk.steps;
        if constexpr (kStops) {
          space.time = leg.time_after(0);
          space.expose_state();
          Model::stops(space, [&](int /*n*/, Wide condition) GS_INLINE {
            walk.tripped = leg.active * counts * as<Real>(fn::less(Wide{}, fn::abs(condition)));
          });
        }
      }
      return walk;
    }
  }

  template <class Field>
  GS_FN static Wide count_flips(Field& space, const Leg& leg, int steps) {
    Wide flips{};
    Wide last[kSwitches > 0 ? kSwitches : 1];
    GS_ROLLED
    for (int n = 0; n <= steps; ++n) {
      space.time = leg.time_after(n);
      Model::switches(space, [&](int which, Wide value) GS_INLINE {
        if (n > 0) flips += fn::less(Wide{}, fn::abs(value - last[which]));
        last[which] = value;
      });
    }
    return flips;
  }

  // The records are read anew, rather than kept in registers through the time loop.
  template <class Field>
  GS_FN static void conclude(Field& space, const Arguments& arguments, int pack, int rank, const Walk& walk) {
    Record* records = arguments.records + pack * kWidth;
    Real finite = as<Real>(1);
    repeat<kFields>([&](int field) GS_INLINE { finite *= space.is_finite(space.state[field]); });
    Real compares{};
    Real young{};
    for (int i = 0; i < kWidth; ++i) {
      set_element(young, i, records[i].steps < Steps::kYoungSteps);
      set_element(compares, i,
                  rank_of(records[i], arguments) == rank && records[i].phase == kCompared &&
                      records[i].steps_wanted == walk.steps);
    }
    Errors errors{};
    if (team::any(compares)) {
      if (any_element(compares)) store(space, compares, stored_copy(arguments, kDraft, pack));
      team::barrier();
      errors = estimate_errors<Field>(arguments, pack, compares * finite * walk.solved, young);
    }

    team::leader([&]() GS_INLINE {
      GS_ROLLED
      for (int i = 0; i < kWidth; ++i) {
        records[i].keep_as = kNoCopy;
        records[i].arrived = false;
        if (rank_of(records[i], arguments) != rank) continue;
        Steps(arguments, pack * kWidth + i)
            .finish(walk.steps, {element(finite, i) != 0, element(walk.solved, i) != 0,
                                 element(walk.tripped, i) != 0, static_cast<int>(element(walk.flips, i)),
                                 element(errors.time, i), element(errors.grid, i)});
      }
    });

    each_copy([&](int i) GS_INLINE { return records[i].keep_as; },
              [&](Copy copy, Real wanted)
                  GS_INLINE { store(space, wanted, stored_copy(arguments, copy, pack)); });
    Real arrived{};
    for (int i = 0; i < kWidth; ++i) set_element(arrived, i, records[i].arrived);
    if (any_element(arrived)) store(space, arrived, stored_snapshot(arguments, pack, rank / kTurns));
  }

  // visit(copy, the runs that name it), for each copy that some run of the pack names.
  template <class Name, class Visit>
  GS_FN static void each_copy(const Name& name, const Visit& visit) {
    repeat<(kWidth == 1 ? 1 : kCopies), false>([&](int turn) GS_INLINE {
      const Copy copy = kWidth == 1 ? name(0) : static_cast<Copy>(turn);
      Real wanted{};
      for (int i = 0; i < kWidth; ++i) set_element(wanted, i, name(i) == copy);
      if (copy != kNoCopy && any_element(wanted)) visit(copy, wanted);
    });
  }

  template <class Field>
  GS_FN static void load(Field& space, const Arguments& arguments, int pack) {
    const auto source = [&](int i) GS_INLINE {
      const Record& record = arguments.records[pack * kWidth + i];
      if (record.phase == kTrying) return record.trial_position > 0 ? kTrial : kAccepted;
      return kChosenSteps && record.position > 0 ? kDraft : kAccepted;
    };
    each_copy(source, [&](Copy copy, Real wanted) GS_INLINE {
      const StoredValues first = stored_copy(arguments, copy, pack);
      space.each_value([&](int field, Point at) GS_INLINE {
        Real& value = space.state[field](at);
        value = kWidth == 1 ? first.later(field)(at) : fn::ifelse(wanted, first.later(field)(at), value);
      });
    });
  }

  template <class Field>
  GS_FN static void store(Field& space, Real wanted, StoredValues first) {
    space.each_value([&](int field, Point at) GS_INLINE {
      Real& value = first.later(field)(at);
      value = kWidth == 1 ? space.state[field](at) : fn::ifelse(wanted, space.state[field](at), value);
    });
  }
};

}  // namespace gs
