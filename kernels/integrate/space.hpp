// What generated code sees of a pack of runs, whatever the discretisation: constants, time, the points, and
// sums over them. The generated head defines kFields, the real components of the state; kConstants; and
// kUnrolled.
#pragma once

#include "core/random.hpp"
#include "core/team.hpp"
#include "integrate/arguments.hpp"

namespace gs {

struct Point {
  int lane, slot;
};

// One number for each point; or, two by two, for each mode.
struct Values {
  PerLane<Real[kPerLane]> cells;
  GS_FN Real& operator()(Point at) { return cells[at.lane][at.slot]; }
  GS_FN Real operator()(Point at) const { return cells[at.lane][at.slot]; }
};

// The same in device memory.
class StoredValues {
 public:
  GS_FN StoredValues(void* array, long long number)
      : first_(static_cast<Real*>(array) + number * (kPerLane * kLanes)) {}
  GS_FN Real& operator()(Point at) const { return first_[at.slot * kLanes + at.lane]; }
  GS_FN StoredValues later(int fields) const { return {first_, fields}; }

 private:
  Real* first_;
};

GS_FN StoredValues stored_copy(const Arguments& arguments, Copy copy, int pack, int field = 0) {
  return {arguments.states,
          (static_cast<long long>(copy) * (arguments.runs / kWidth) + pack) * kFields + field};
}

GS_FN StoredValues stored_snapshot(const Arguments& arguments, int pack, int output) {
  return {
      arguments.snapshots,
      (static_cast<long long>(pack) * arguments.window_count + output - arguments.window_first) * kFields};
}

// Around one slot of a state: what the grid fails to resolve, in the field's units, and the level above which
// that shows a kink or a jump.
struct Roughness {
  Real unresolved;
  Real smooth;
};

// Layout gives index(at), the point in a slot; is_point(at), which is false where a slot is left empty; and
// is_state(at), the same for the slots of the state.
template <class Layout>
class Space : public Layout {
 public:
  GS_FN Space(const Arguments& arguments, int pack) : arguments_(arguments), pack_(pack) {}

  // Called before each use, not once, so that constants do not sit in registers while they are not needed.
  GS_FN void load_constants() {
    repeat<kConstants>([&](int n) GS_INLINE {
      const double* row = arguments_.constants + static_cast<long long>(n) * arguments_.runs;
      constants_[n] = reinterpret_cast<const Wide*>(row)[pack_];
    });
  }

  GS_FN Wide constant(int n) const { return constants_[n]; }
  GS_FN StoredValues table(int n) const { return row_of(arguments_.tables, n); }
  GS_FN StoredValues symbol(int n) const { return row_of(arguments_.symbols, n); }

  // The look-ups of DataArray, in the array n.
  GS_FN Wide entry(int n, Wide run, Wide row) const { return look_up<&DataArray::entry>(n, run, row); }
  GS_FN Wide interval(int n, Wide run, Wide query) const {
    return look_up<&DataArray::interval>(n, run, query);
  }
  GS_FN Wide point_value(int n, Wide run, Wide index) const {
    return look_up<&DataArray::point_value>(n, run, index);
  }

  // Empty slots are visited too.
  template <class Visit>
  GS_FN static void each_point(const Visit& visit) {
    team::local([&](int lane) GS_INLINE {
      repeat<kPerLane, kUnrolled>([&](int slot) GS_INLINE { visit(Point{lane, slot}); });
    });
  }

  template <class Visit>
  GS_FN static void each_value(const Visit& visit) {
    each_point([&](Point at) GS_INLINE { repeat<kFields>([&](int field) GS_INLINE { visit(field, at); }); });
  }

  template <class Term>
  GS_FN static Wide sum(const Term& term) {
    return reduce(
        Wide{}, [](Wide a, Wide b) GS_INLINE { return a + b; },
        [&](Point at) GS_INLINE { return as<Wide>(term(at)); });
  }

  template <class Term>
  GS_FN static auto max(const Term& term) {
    using T = decltype(term(Point{}));
    return reduce(
        as<T>(not_a_number()), [](T a, T b) GS_INLINE { return fn::max(a, b); }, term);
  }

  // The index of the first largest term.
  template <class Term>
  GS_FN static Wide index_of_max(const Term& term) {
    PerLane<Wide[kPerLane]> terms;
    const Wide largest =
        max([&](Point at) GS_INLINE { return terms[at.lane][at.slot] = as<Wide>(term(at)); });
    return -max([&](Point at) GS_INLINE {
      return terms[at.lane][at.slot] == largest ? as<Wide>(-Layout::index(at)) : as<Wide>(not_a_number());
    });
  }

  // Of something that is laid out like the state.
  template <class Term>
  GS_FN static Real size_of(const Term& term) {
    return reduce<true>(
        Real{}, [](Real a, Real b) GS_INLINE { return fn::max(a, b); },
        [&](Point at) GS_INLINE { return fn::abs(term(at)); });
  }

  GS_FN static Real is_finite(const Values& values) {
    const Real total = reduce<true>(
        Real{}, [](Real a, Real b) GS_INLINE { return a + b; },
        [&](Point at) GS_INLINE { return values(at) * Scalar(0); });
    return fn::equal(total, Real{});
  }

  Values state[kFields];
  Values forcing[kNoisy ? kFields : 1];
  Wide time{}, step_number{}, step_length{};

 private:
  template <double (DataArray::*Find)(double, double) const>
  GS_FN Wide look_up(int n, Wide run, Wide place) const {
    Wide found{};
    GS_ROLLED
    for (int i = 0; i < kWidth; ++i)
      set_element(found, i, (arguments_.data[n].*Find)(element(run, i), element(place, i)));
    return found;
  }

  GS_FN StoredValues row_of(void* array, long long n) const {
    return {array, n * (arguments_.runs / kWidth) + pack_};
  }

  template <bool OfState = false, class T, class Combine, class Term>
  GS_FN static T reduce(T neutral, const Combine& combine, const Term& term) {
    return team::reduce(combine, [&](int lane) GS_INLINE {
      T result = neutral;
      repeat<kPerLane, kUnrolled>([&](int slot) GS_INLINE {
        const Point at = {lane, slot};
        const T value = term(at);
        result = combine(result, (OfState ? Layout::is_state(at) : Layout::is_point(at)) ? value : neutral);
      });
      return result;
    });
  }

  const Arguments& arguments_;
  int pack_;
  Wide constants_[kConstants];
};

}  // namespace gs
